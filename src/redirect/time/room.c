#include "redirect/time/room.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "redirect/entry/entry.h"
#include "scope/scope.h"

enum { MOST_SEATS = 16384, MOST_STRAYS = 1024 };

/* These are real times. */
static const int64_t patience_with_busy_threads = VF_SECOND;
static const int64_t patience_with_ticking_children = 5 * VF_SECOND;
static const int64_t time_to_wake = 50 * VF_MILLISECOND;
static const int64_t time_before_deadlock = 50 * VF_MILLISECOND, time_before_hint = VF_SECOND / 2;

typedef struct {
    pid_t host;
    atomic_uint openings;
    atomic_bool has_guests;
    _Atomic int64_t now, wall;
    atomic_uint stray_count;
    _Atomic pid_t strays[MOST_STRAYS];    /* These are the children of guests. */
    atomic_uint launches, ended_launches; /* While these differ, there may be orphans. */

    atomic_uint changes; /* This grows whenever a seat stops being parked. */
    atomic_uint round;   /* This grows whenever the program's code may have run. */
    _Atomic(const vf_seat *) latest;
    atomic_uint seats_used;
    vf_seat seats[MOST_SEATS];
} waiting_room;

static _Atomic(waiting_room *) room;
static _Atomic pid_t test_thread;
_Atomic(vf_fake_clock *) vf_known_fake_clock;

#define EACH_SEAT(seat, hall) \
    for (vf_seat *seat = (hall)->seats; seat < (hall)->seats + (hall)->seats_used; seat++)

static void raise_to(atomic_uint *count, unsigned least) {
    for (unsigned seen = *count; seen < least;)
        if (atomic_compare_exchange_weak(count, &seen, least)) break;
}

/* ---- Hosts and guests ---- */

typedef struct {
    pid_t process;
    unsigned opening, death_depth;
} guest_pass;

static guest_pass guest;

/* A forked child has its copy of the variable at the same address, until it executes a program. */
static bool shares_clock(pid_t process) {
    guest_pass theirs;
    return vf_read_memory(process, (uintptr_t)&guest, &theirs, sizeof theirs) &&
           theirs.process == process && theirs.opening == room->openings;
}

/* A death assertion's child moves its own copy of the clock, and the test replays that. */
bool vf_is_guest(void) {
    return guest.process && guest.death_depth == vf_death_depth() && guest.process == getpid();
}

/* A child that is not a guest must not use its parent's room. */
static waiting_room *room_in_use(void) {
    waiting_room *found = room;
    return found && (found->host == getpid() || vf_is_guest()) ? found : NULL;
}

static waiting_room *room_to_use(void) {
    waiting_room *hall = room_in_use();
    if (hall) return hall;
    vf_lock_library();
    if (!(hall = room_in_use())) {
        hall = vf_shared_new(sizeof *hall);
        hall->host = getpid();
        room = hall;
    }
    vf_unlock_library();
    return hall;
}

static int64_t hosts_monotonic(vf_clock self) { return (void)self, room->now; }

static int64_t hosts_wall(vf_clock self) { return (void)self, room->wall; }

vf_clock vf_hosts_clock(void) {
    static const vf_clock_impl impl = {.monotonic = hosts_monotonic, .wall = hosts_wall};
    return guest.opening == room->openings ? vf_clock_create_custom(0, &impl) : (vf_clock){0};
}

vf_detail_clock_view vf_view_fake_clock(void) {
    vf_fake_clock *fake = vf_is_guest() ? NULL : vf_known_fake_clock;
    return fake ? vf_detail_view_clock(fake)
                : (vf_detail_clock_view){.next_timer = VF_NEVER, .next_sleeper = VF_NEVER};
}

void vf_room_expect_guest(vf_clock clock) {
    room_to_use()->has_guests = true;
    if (!vf_is_guest()) guest.opening = room->openings, vf_room_announce(clock);
    guest.death_depth = vf_death_depth();
}

void vf_room_enter_as_guest(void) { guest.process = getpid(); }

void vf_room_note_stray(pid_t process) {
    for (unsigned at = 0; at < MOST_STRAYS; at++) {
        if (!atomic_compare_exchange_strong(&room->strays[at], &(pid_t){0}, process)) continue;
        raise_to(&room->stray_count, at + 1);
        return;
    }
}

static bool may_have_orphans(void) { return room->launches != room->ended_launches; }

bool vf_room_has_strays(void) { return room && (room->stray_count > 0 || may_have_orphans()); }

/* The tag joins the number of the opening to the host's id, which has 22 bits at most. */
static uint32_t family_tag(const waiting_room *hall) {
    return 1U << 30 | (hall->openings & 0xFF) << 22 | (uint32_t)hall->host;
}

void vf_room_expect_orphans(void) {
    waiting_room *hall = room_to_use();
    vf_tag_descendants(family_tag(hall));
    hall->launches++;
}

/* ---- Seats ---- */

enum { FUTEX_WAITING, FUTEX_WAKING };

static long use_futex(vf_seat *seat, int operation, int value, const long *timeout) {
    return vf_real_syscall(SYS_futex, (long)&seat->state, operation, value, (long)timeout, 0, 0);
}

void vf_seat_call(vf_seat *seat) { use_futex(seat, FUTEX_WAKING, 1, NULL); }

static bool change_state(vf_seat *seat, vf_seat_state from, vf_seat_state to) {
    return atomic_compare_exchange_strong(&seat->state, &from, to);
}

static void wake_seat(vf_seat *seat) {
    if (change_state(seat, VF_SEAT_LOOKING, VF_SEAT_WOKEN)) return;
    room->changes++;
    if (change_state(seat, VF_SEAT_PARKED, VF_SEAT_WOKEN)) vf_seat_call(seat);
}

static bool is_abandoned(const waiting_room *hall, const vf_seat *seat) {
    const pid_t process = seat->process;
    return process && process != hall->host && vf_real_kill(process, 0) != 0 && errno == ESRCH;
}

static vf_seat *find_free_seat(waiting_room *hall) {
    for (unsigned at = 0; at < MOST_SEATS; at++) {
        vf_seat *seat = &hall->seats[at];
        if (seat->state != VF_SEAT_FREE || !change_state(seat, VF_SEAT_FREE, VF_SEAT_LOOKING))
            continue;
        raise_to(&hall->seats_used, at + 1);
        return seat;
    }
    vf_record_failure(vf_redirection_chosen()->to.site,
                      "more than %d threads wait on the redirected clock at once", MOST_SEATS);
    vf_end_test_now();
}

vf_seat *vf_seat_take(const vf_wait *wait) {
    waiting_room *hall = room_to_use();
    vf_seat *seat = find_free_seat(hall);
    seat->process = vf_is_guest() ? guest.process : hall->host;
    seat->thread = vf_thread_id();
    seat->has_attempt = wait->attempt != NULL;
    seat->is_held = wait->is_held;
    seat->is_monitor = wait->is_monitor;
    seat->wait = wait;
    seat->real_arrival = vf_real_now();
    seat->listens_at = wait->signalled_at;
    hall->round++;
    hall->latest = seat;
    return seat;
}

void vf_seat_leave(vf_seat *seat) {
    room->changes++;
    room->round++;
    seat->listens_at = NULL;
    seat->admits = 0;
    seat->process = seat->thread = 0;
    seat->state = VF_SEAT_FREE;
}

void vf_seat_look(vf_seat *seat) {
    seat->state = VF_SEAT_LOOKING;
    room->changes++;
    seat->looked_in = room->round;
}

bool vf_seat_settle(vf_seat *seat, int64_t deadline) {
    if (seat->is_monitor && seat->deadline != deadline) seat->real_arrival = vf_real_now();
    seat->deadline = deadline;
    return change_state(seat, VF_SEAT_LOOKING, VF_SEAT_PARKED);
}

bool vf_seat_park(vf_seat *seat, int64_t patience) {
    const long timeout[2] = {0, (long)patience};
    return use_futex(seat, FUTEX_WAITING, VF_SEAT_PARKED, patience == VF_NEVER ? NULL : timeout) ==
               0 ||
           errno != EINTR;
}

bool vf_seat_is_latest(const vf_seat *seat) { return room->latest == seat; }

/* ---- Waking ---- */

int vf_waits_signal(const void *address, int most) {
    waiting_room *hall = room;
    int count = 0;
    if (!hall) return 0;
    EACH_SEAT(seat, hall) {
        const void *expected = address;
        if (count >= most || seat->listens_at != address || seat->process != getpid() ||
            !atomic_compare_exchange_strong(&seat->listens_at, &expected, NULL))
            continue;
        wake_seat(seat);
        count++;
    }
    return count;
}

bool vf_waits_listen_at(const void *address) {
    waiting_room *hall = room_in_use();
    if (!hall) return false;
    EACH_SEAT(seat, hall)
    if (seat->listens_at == address && seat->process == getpid()) return true;
    return false;
}

void vf_waits_nudge(void) {
    waiting_room *hall = room_in_use();
    if (!hall) return;
    const int saved_errno = errno;
    hall->round++;
    EACH_SEAT(seat, hall) wake_seat(seat);
    errno = saved_errno;
}

void vf_room_retry_attempts(void) {
    EACH_SEAT(seat, room)
    if (seat->has_attempt && seat->state == VF_SEAT_PARKED) wake_seat(seat);
}

void vf_room_wake_monitor(void) {
    waiting_room *hall = room_in_use();
    if (!hall) return;
    EACH_SEAT(seat, hall)
    if (seat->is_monitor && seat->process == getpid()) wake_seat(seat);
}

static _Atomic int64_t real_time_of_move;

/* A seat that is not parked is woken too, since its thread may have read the time before the move.
 */
void vf_room_announce(vf_clock clock) {
    waiting_room *hall = room_in_use();
    if (!hall || vf_is_guest()) return;
    const int64_t now = vf_clock_monotonic(clock);
    if (hall->has_guests) hall->wall = vf_clock_wall(clock);
    for (int64_t before = hall->now; before < now;)
        if (atomic_compare_exchange_weak(&hall->now, &before, now))
            real_time_of_move = vf_real_now();
    hall->round++;
    EACH_SEAT(seat, hall)
    if (seat->state != VF_SEAT_PARKED || seat->deadline <= now) wake_seat(seat);
}

/* ---- Signals for a whole process ---- */

static char mark_of_kill;

static uint64_t signals_after(const char *status, const char *key) {
    const char *line = strstr(status, key);
    return line ? strtoull(line + strlen(key), NULL, 16) : 0;
}

static uint64_t admitted_by_wait_of(waiting_room *hall, pid_t thread) {
    uint64_t admitted = 0;
    EACH_SEAT(seat, hall)
    if (seat->thread == thread) admitted |= seat->admits;
    return admitted;
}

/* The thread may begin or end a wait while its status is read. */
static bool main_thread_handles(waiting_room *hall, pid_t process, int number) {
    char status[4096];
    uint64_t admitted = admitted_by_wait_of(hall, process);
    vf_read_proc(process, "status", 0, status, sizeof status);
    admitted |= admitted_by_wait_of(hall, process) | ~signals_after(status, "\nSigBlk:");
    return !strstr(status, "\nState:\tZ") &&
           (admitted & signals_after(status, "\nSigCgt:")) >> (number - 1) & 1;
}

bool vf_signal_main_thread(pid_t process, int number, int code, union sigval value, int timer_id) {
    waiting_room *hall = room_in_use();
    if (!hall || process <= 0 || number < 1 || number > 64 || process == vf_thread_id() ||
        (process == getpid() && vf_program_thread_count == 0))
        return false;
    siginfo_t details = {.si_signo = number, .si_code = code == SI_USER ? SI_QUEUE : code};
    details.si_value = code == SI_USER ? (union sigval){.sival_ptr = &mark_of_kill} : value;
    if (code == SI_TIMER)
        details.si_timerid = timer_id;
    else
        details.si_pid = getpid(), details.si_uid = getuid();
    VF_HOLD_CANCELLATION;
    const int saved_errno = errno;
    vf_own_enter();
    const bool is_for_main = (process == hall->host || shares_clock(process)) &&
                             main_thread_handles(hall, process, number);
    vf_own_leave();
    const bool is_sent = is_for_main && vf_real_syscall(SYS_rt_tgsigqueueinfo, process, process,
                                                        number, (long)&details, 0, 0) == 0;
    errno = saved_errno;
    return is_sent;
}

void vf_restore_signal_code(siginfo_t *details) {
    if (details && details->si_code == SI_QUEUE && details->si_value.sival_ptr == &mark_of_kill)
        details->si_code = SI_USER;
}

/* ---- The rule ---- */

/* Only the thread that is deciding uses this. */
static struct {
    unsigned quiet_round;
    uint64_t work, childrens_work;
    int64_t real_busy_since, real_quiet_since;
    int64_t children_blocked_at, children_really_blocked_at, real_timeout_seen_at;
    bool children_tick, has_explained, has_hinted;
} past;

static atomic_bool is_deciding;

typedef struct {
    bool is_settled;
    unsigned parked_here;
    vf_seat *first; /* This has the earliest deadline. */
    vf_seat *mover; /* This is the first of those that can move the clock. */
} seating;

/* The monitor goes first at an equal deadline, as the kernel's timers do, and otherwise last. */
static bool goes_before(const vf_seat *seat, const vf_seat *other) {
    if (!other || seat->deadline != other->deadline)
        return !other || seat->deadline < other->deadline;
    return seat->deadline == VF_NEVER ? other->is_monitor : seat->is_monitor;
}

static seating survey_seats(waiting_room *hall) {
    seating found = {.is_settled = true};
    EACH_SEAT(seat, hall) {
        if (seat->state != VF_SEAT_FREE && is_abandoned(hall, seat)) vf_seat_leave(seat);
        const vf_seat_state state = seat->state;
        const bool is_here = seat->process == hall->host;
        if (state != VF_SEAT_PARKED) {
            found.is_settled &= state == VF_SEAT_FREE || state == VF_SEAT_AWAY || !is_here;
            continue;
        }
        found.parked_here += is_here;
        if (goes_before(seat, found.first)) found.first = seat;
        if (is_here && !seat->is_held && goes_before(seat, found.mover)) found.mover = seat;
    }
    return found;
}

static vf_seat *parked_seat_of(pid_t thread) {
    EACH_SEAT(seat, room)
    if (seat->thread == thread && seat->state == VF_SEAT_PARKED) return seat;
    return NULL;
}

static bool is_parked(pid_t thread) { return parked_seat_of(thread) != NULL; }

static vf_census take_census(unsigned parked_here) {
    return vf_take_census((vf_census_scope){is_parked, shares_clock, parked_here, room->strays,
                                            room->stray_count,
                                            may_have_orphans() ? family_tag(room) : 0});
}

bool vf_room_is_vacant(void) {
    const waiting_room *hall = room_to_use();
    if (!vf_await_other_threads(is_parked)) return false;
    for (const vf_seat *seat = hall->seats; seat < hall->seats + hall->seats_used; seat++)
        if (seat->state != VF_SEAT_FREE && !seat->is_monitor && seat->thread != vf_thread_id())
            return false;
    return true;
}

static const vf_wait *wait_of(pid_t thread) {
    const vf_seat *seat = parked_seat_of(thread);
    return seat ? seat->wait : NULL;
}

static vf_decision grant(vf_seat *seat, int64_t step, const char *deadlock) {
    seat->deadlock = deadlock;
    seat->step = step;
    room->changes++;
    room->latest = NULL;
    if (!change_state(seat, VF_SEAT_PARKED, VF_SEAT_GRANTED))
        return (vf_decision){.outlook = VF_SOMETHING_RUNS};
    return (vf_decision){.outlook = VF_OTHERS_ACT, .granted = seat};
}

static void explain_real_speed(int64_t real_since, const char *reason) {
    if (vf_real_now() - real_since < 3 * VF_SECOND || past.has_explained) return;
    past.has_explained = true;
    fprintf(stderr, "vfake: the redirected clock is running at real speed, because %s\n", reason);
}

/* A thread that never blocks would stop the clock for good. So after a while, a deadline passes
 * once its wait has lasted that long in real time. */
static vf_decision decide_while_busy(seating seats, int64_t now, int64_t step) {
    const int64_t real_now = vf_real_now();
    if (!past.real_busy_since) past.real_busy_since = real_now;
    if (step == VF_NEVER || real_now - past.real_busy_since < patience_with_busy_threads)
        return (vf_decision){.outlook = VF_SOMETHING_RUNS};
    const int64_t arrival = seats.first->real_arrival, move = real_time_of_move;
    const int64_t waited = real_now - (arrival > move ? arrival : move);
    if (waited >= step - now) return grant(seats.mover, step, NULL);
    explain_real_speed(real_now - waited, "a thread or a child process has not blocked");
    return (vf_decision){.outlook = VF_SOMETHING_RUNS};
}

/* A child that is not a guest sleeps on the real clock. The redirected clock does not pass the
 * moment at which it would wake, unless it has been seen to wake again and again. */
static bool must_wait_for_child(const vf_census *census, vf_clock clock, int64_t step) {
    if (census->childrens_work != past.childrens_work) past.real_timeout_seen_at = 0;
    if (census->childs_timeout == VF_NEVER) return false;
    /* A child can block while the census reads it, and then only the next one sees its timeout. */
    const bool is_new_wait = !past.real_timeout_seen_at;
    past.real_timeout_seen_at = vf_real_now();
    if (is_new_wait) {
        past.children_blocked_at = vf_clock_monotonic(clock);
        past.children_really_blocked_at = vf_real_now();
        past.children_tick |= past.real_busy_since &&
                              vf_real_now() - past.real_busy_since > patience_with_ticking_children;
    }
    return !past.children_tick &&
           vf_time_add(past.children_blocked_at, census->childs_timeout) <= step;
}

/* A real timer shows as disarmed a moment before its child wakes. */
static bool child_is_about_to_wake(const vf_census *census) {
    return census->childs_timeout == VF_NEVER && past.real_timeout_seen_at &&
           vf_real_now() - past.real_timeout_seen_at < time_to_wake;
}

/* While a child sleeps on the real clock, the redirected clock keeps pace with that. */
static vf_decision follow_child(seating seats, vf_clock clock, int64_t step) {
    const int64_t real_now = vf_real_now();
    const int64_t due =
        vf_time_add(past.children_blocked_at, real_now - past.children_really_blocked_at);
    if (!past.real_busy_since) past.real_busy_since = real_now;
    explain_real_speed(past.children_really_blocked_at,
                       "another program, or a thread that began to wait before the redirect, is "
                       "waiting on the real clock");
    if (due - vf_clock_monotonic(clock) < VF_MILLISECOND)
        return (vf_decision){.outlook = VF_SOMETHING_RUNS};
    return grant(seats.mover, due < step ? due : step, NULL);
}

/* Wakes the waits that have not looked since everything else blocked, and gives whether there were
 * any. A child may have signalled any thread. */
static bool ask_again(const vf_census *census) {
    const bool children_ran = census->childrens_work != past.childrens_work;
    const bool has_news =
        room->round != past.quiet_round || census->work != past.work || children_ran;
    if (has_news) {
        past.quiet_round = ++room->round;
        past.real_quiet_since = vf_real_now();
    }
    bool has_asked = false;
    EACH_SEAT(seat, room) {
        if (seat->state != VF_SEAT_PARKED) continue;
        if (!children_ran && (!seat->has_attempt || seat->looked_in == past.quiet_round)) continue;
        wake_seat(seat);
        has_asked = true;
    }
    return has_asked;
}

static bool all_share_clock(vf_family family) {
    for (size_t i = 0; i < family.count; i++)
        if (!shares_clock(family.children[i])) return false;
    return true;
}

/* Linux does not tell whether another program has set an alarm, so with such a child the report is
 * only a hint. The test's own thread can leave a deadlock. Any other must end the process. */
static vf_decision decide_with_nothing_due(const vf_census *census, vf_seat *any_seat,
                                           vf_deadlock_finder *describe_deadlock) {
    static const vf_decision go_on_waiting = {.outlook = VF_NOTHING_IS_DUE};
    const int64_t quiet_for = vf_real_now() - past.real_quiet_since;
    if (census->childs_timeout != VF_NEVER || quiet_for < time_before_deadlock)
        return go_on_waiting;
    const bool is_certain = all_share_clock(census->family);
    if (!is_certain && (past.has_hinted || quiet_for < time_before_hint)) return go_on_waiting;
    past.real_quiet_since = vf_real_now();
    const unsigned changes = room->changes;
    const char *report = describe_deadlock(test_thread, wait_of, census->family);
    if (!report || changes != room->changes) return go_on_waiting;
    const vf_census again = take_census(0);
    if (again.is_busy || again.work != census->work ||
        again.childrens_work != census->childrens_work)
        return go_on_waiting;
    vf_seat *tests_seat = parked_seat_of(test_thread);
    if (is_certain) return grant(tests_seat ? tests_seat : any_seat, VF_NEVER, report);
    past.has_hinted = true;
    fprintf(stderr, "vfake: this is a deadlock, unless another program has set an alarm%s\n",
            report);
    return go_on_waiting;
}

/* ZeroMQ reads the clock again only after half a million of the processor's cycles. It would miss a
 * move that came sooner, and wait all over again. */
__attribute__((weak)) void zmq_version(int *major, int *minor, int *patch);

static bool would_miss_a_move(void) {
    return zmq_version && vf_real_now() - past.real_quiet_since < VF_MILLISECOND;
}

static vf_decision decide(vf_clock clock, waiting_room *hall,
                          vf_deadlock_finder *describe_deadlock) {
    static const vf_decision ask_later = {.outlook = VF_SOMETHING_RUNS};
    for (;;) {
        const unsigned changes = hall->changes, launches = hall->launches;
        const seating seats = survey_seats(hall);
        if (!seats.first) return ask_later;
        const bool is_fake = vf_known_fake_clock != NULL;
        const vf_detail_clock_view view = vf_view_fake_clock();
        const int64_t deadline = seats.first->deadline;
        const int64_t now = is_fake || deadline == VF_NEVER ? view.now : vf_clock_monotonic(clock);
        if (deadline <= now || (hall->has_guests && now > hall->now))
            return vf_room_announce(clock), ask_later;

        const bool can_move =
            seats.mover && !(view.holds_sleepers && seats.mover->deadline == VF_NEVER);
        const int64_t step = !can_move                      ? VF_NEVER
                             : deadline < view.next_sleeper ? deadline
                                                            : view.next_sleeper;
        const bool has_timer = can_move && view.next_timer != VF_NEVER;
        if (step == VF_NEVER && !has_timer) {
            past.real_busy_since = 0;
            if (vf_real_now() - seats.first->real_arrival < time_before_deadlock / 2)
                return (vf_decision){.outlook = VF_NOTHING_IS_DUE};
        }

        if (!seats.is_settled) return decide_while_busy(seats, now, step);
        const vf_census census = take_census(seats.parked_here);
        if (census.is_busy || changes != hall->changes) return decide_while_busy(seats, now, step);
        const bool waits_for_child =
            must_wait_for_child(&census, clock, step < view.next_timer ? step : view.next_timer);
        const bool is_confirmed =
            census.work == past.work && census.childrens_work == past.childrens_work;
        const bool may_have_woken = (!is_confirmed || hall->round != past.quiet_round) &&
                                    vf_deliver_bytes_in_flight(census.family);
        const bool has_asked = ask_again(&census);
        past.work = census.work, past.childrens_work = census.childrens_work;
        if (waits_for_child && (has_asked || !can_move || census.has_real_timeout))
            return decide_while_busy(seats, now, step);
        if (has_asked) return ask_later;
        if (!is_confirmed || may_have_woken) continue;
        if (census.family.count == 0) hall->ended_launches = launches;
        if (waits_for_child) return follow_child(seats, clock, step);
        if (child_is_about_to_wake(&census) || would_miss_a_move()) return ask_later;

        /* A test that waits in real time, as VF_ASSERT_EVENTUALLY does, advances its own timers. */
        past.real_busy_since = 0;
        if (step != VF_NEVER || (has_timer && !census.has_real_timeout))
            return grant(seats.mover, step, NULL);
        return has_timer ? ask_later
                         : decide_with_nothing_due(&census, seats.first, describe_deadlock);
    }
}

vf_decision vf_room_decide(vf_clock clock, vf_deadlock_finder *describe_deadlock) {
    if (vf_is_guest() || atomic_exchange(&is_deciding, true))
        return (vf_decision){.outlook = VF_SOMETHING_RUNS};
    VF_HOLD_CANCELLATION;
    const vf_decision decision = decide(clock, room, describe_deadlock);
    is_deciding = false;
    return decision;
}

/* ---- Opening and closing ---- */

void vf_room_open(void) {
    test_thread = vf_thread_id();
    guest.process = 0;
}

/* The thread that closes the room has a seat only if it jumped out of a wait. */
void vf_room_close(void) {
    waiting_room *hall = room_in_use();
    if (!hall || vf_is_guest()) return;
    hall->openings++;
    vf_waits_nudge();
    const int64_t limit = vf_real_now() + patience_with_busy_threads;
    EACH_SEAT(seat, hall) {
        if (seat->thread == vf_thread_id()) vf_seat_leave(seat);
        for (pid_t thread; (thread = seat->thread) && seat->process == hall->host; sched_yield())
            if (seat->state == VF_SEAT_AWAY &&
                (vf_real_now() > limit || vf_thread_is_blocked(thread)))
                break;
    }
    hall->has_guests = is_deciding = false;
    hall->now = 0;
    hall->ended_launches = hall->launches;
    while (hall->stray_count > 0) hall->strays[--hall->stray_count] = 0;
    memset(&past, 0, sizeof past);
}

static void forget_decision(void) {
    is_deciding = false;
    test_thread = vf_thread_id();
}

__attribute__((constructor)) static void prepare_room_for_fork(void) {
    pthread_atfork(NULL, NULL, forget_decision);
}
