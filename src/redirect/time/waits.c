/* One wait on the redirected clock, from taking a seat to leaving it. Signals are blocked except
 * while the thread is parked, so that a handler never finds a wait half done. */
#include <sys/syscall.h>
#include <unistd.h>

#include "redirect/entry/entry.h"
#include "redirect/time/room.h"
#include "scope/scope.h"

typedef enum vf_wait_end {
    VF_WAIT_SUCCEEDED,
    VF_WAIT_TIMED_OUT,
    VF_WAIT_INTERRUPTED,
    VF_WAIT_HAS_TURN /* Only a sleep ends so. Its thread must now move the clock. */
} vf_wait_end;

/* These are the real times between two looks of a thread that keeps watch. */
static const int64_t first_nap = 20 * VF_MICROSECOND, longest_nap = VF_MILLISECOND,
                     idle_nap = 10 * VF_MILLISECOND;

static vf_clock followed_clock;
static VF_THREAD_LOCAL vf_fake_clock *fake_read_last;
static VF_THREAD_LOCAL vf_wait *parked_wait;
static VF_THREAD_LOCAL bool is_moving_clock;

/* The clock may be a spy in front of a fake. Reading it shows which fake that is. */
static int64_t read_clock(vf_clock clock) {
    fake_read_last = NULL;
    const int64_t now = vf_clock_monotonic(clock);
    vf_fake_clock *fake = fake_read_last;
    if (fake && !vf_known_fake_clock && vf_detail_view_clock(fake).now == now)
        vf_known_fake_clock = fake;
    return now;
}

/* With nobody to wait for, the rule of time is met already. The count of the program's threads
 * leaves out those that libc starts, as for a timer or for asynchronous input. */
static bool is_alone(void) {
    return vf_is_test_thread && vf_program_thread_count == 0 && !vf_kernel_timers_are_set() &&
           !vf_has_child() && !vf_is_guest() && !vf_room_has_strays() &&
           (vf_has_only_threads(1U + vf_monitor_runs) || vf_room_is_vacant());
}

static bool is_on_current_clock(const vf_wait *wait) {
    const vf_clock current = vf_is_guest() ? vf_hosts_clock() : vf_redirection_chosen()->to.clock;
    return vf_clock_equal(current, wait->clock);
}

/* A process ends with its last thread, so the monitor must not outlast the others. The links in
 * /proc/self lead nowhere once the main thread has ended. */
static bool is_left_behind(const vf_wait *wait) {
    return wait->is_monitor && vf_program_thread_count == 0 && vf_is_guest() &&
           readlink("/proc/self/cwd", &(char){0}, 1) < 0 && errno == ENOENT &&
           (!vf_kernel_timers_are_set() || vf_has_only_threads(2));
}

static bool may_go_on(const vf_wait *wait) {
    return is_on_current_clock(wait) && !is_left_behind(wait);
}

/* ---- Signals ---- */

static void block_signals(sigset_t *before) {
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS};
    sigset_t all;
    sigfillset(&all);
    for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++) sigdelset(&all, crashes[i]);
#ifdef __GLIBC__
    pthread_sigmask(SIG_SETMASK, &all, before);
#else
    /* musl would leave out of `before` the signal that it blocks in a timer's thread. */
    vf_real_syscall(SYS_rt_sigprocmask, SIG_BLOCK, (long)&all, (long)before, _NSIG / 8, 0, 0);
#endif
}

static const sigset_t *mask_of(const vf_wait *wait) {
    return wait->signal_mask ? wait->signal_mask : &wait->mask_before;
}

static void let_signals_in(const vf_wait *wait) {
    pthread_sigmask(SIG_SETMASK, mask_of(wait), NULL);
}

static void publish_mask(const vf_wait *wait) {
    uint64_t blocked = 0;
    memcpy(&blocked, mask_of(wait), sizeof blocked);
    wait->seat->admits = ~blocked;
}

static bool was_interrupted(vf_wait *wait) {
    if (!wait->is_interruptible || wait->signals_handled == vf_signals_handled) return false;
    wait->signals_handled = vf_signals_handled;
    struct sigaction action = {0};
    if (wait->restarts) vf_real_sigaction(vf_last_signal, NULL, &action);
    return !(action.sa_flags & SA_RESTART);
}

/* The thread keeps its seat while a handler runs, so that it misses no vf_waits_signal. */
vf_wait *vf_wait_step_out(void) {
    vf_wait *wait = parked_wait;
    parked_wait = NULL;
    if (!wait) return NULL;
    vf_seat_look(wait->seat);
    wait->seat->admits = 0;
    wait->seat->state = VF_SEAT_AWAY;
    return wait;
}

void vf_wait_step_in(vf_wait *wait) {
    if (!wait) return;
    publish_mask(wait);
    wait->seat->state = VF_SEAT_WOKEN;
    parked_wait = wait;
}

static void park(vf_wait *wait, vf_seat *granted, int64_t nap) {
    const sig_atomic_t handled = vf_signals_handled;
    const unsigned depth = vf_own_suspend();
    parked_wait = wait;
    if (!wait->is_monitor) let_signals_in(wait);
    if (granted) vf_seat_call(granted);
    bool is_undisturbed = vf_seat_park(wait->seat, nap);
    if (is_undisturbed && nap != VF_NEVER && vf_monitor_runs && !wait->is_monitor &&
        !vf_seat_is_latest(wait->seat))
        is_undisturbed = vf_seat_park(wait->seat, VF_NEVER);
    if (!wait->is_monitor) block_signals(NULL);
    parked_wait = NULL;
    vf_own_depth = depth;

    /* ThreadSanitizer runs a handler later, so the signal that ended the park is counted here. */
    if (!is_undisturbed && handled == vf_signals_handled && vf_race_checker.acquire)
        vf_signals_handled++;
}

/* ---- Moving the clock ---- */

static bool has_succeeded(vf_wait *wait) {
    return (wait->signalled_at && !wait->seat->listens_at) ||
           (wait->attempt && wait->attempt(wait));
}

typedef struct {
    vf_wait *wait;
    int64_t start, step;
    bool has_begun, has_succeeded;
} clock_move;

/* The provider asks this before it moves, and after each of its timers. */
static bool must_stop_moving(void *context) {
    clock_move *move = context;
    vf_wait *wait = move->wait;
    vf_own_enter();
    const bool is_for_timers =
        wait->is_sleep ? move->step == wait->seat->deadline : move->step == VF_NEVER;
    bool must_stop = is_for_timers && vf_view_fake_clock().next_timer >= move->step;
    if (move->has_begun) {
        if (vf_view_fake_clock().now < move->step) vf_deliver_bytes_in_flight((vf_family){0});
        const bool has_moved =
            vf_known_fake_clock || vf_clock_monotonic(wait->clock) != move->start;
        const bool must_ask_others = has_moved && !is_alone();
        move->has_succeeded = has_succeeded(wait); /* is_alone has let libc's threads finish. */
        must_stop |= move->has_succeeded || wait->signals_handled != vf_signals_handled ||
                     !is_on_current_clock(wait) || must_ask_others;
    }
    move->has_begun = true;
    vf_own_leave();
    return must_stop;
}

/* Moves the clock to the granted step or an earlier timer. Gives whether the wait succeeded. */
static bool move_clock(vf_wait *wait) {
    const vf_clock clock = wait->clock;
    clock_move move = {wait, vf_clock_monotonic(clock), wait->seat->step, false, false};
    wait->seat->state = VF_SEAT_AWAY;
    if (!wait->is_monitor) let_signals_in(wait);
    is_moving_clock = true;
    if (clock.impl->wait_until)
        vf_clock_wait_until(clock, move.step, must_stop_moving, &move);
    else if (move.step != VF_NEVER)
        vf_clock_sleep_until(clock, move.step);
    is_moving_clock = false;
    if (!wait->is_monitor) block_signals(NULL);
    if (wait->is_monitor) vf_kernel_timers_expire(clock);
    vf_room_announce(clock);
    return move.has_succeeded;
}

/* ---- The wait ---- */

static void leave_wait(vf_wait *wait) {
    if (wait->is_held && !wait->is_monitor) vf_detail_count_held_wait(vf_known_fake_clock, false);
    if (wait->seat) vf_seat_leave(wait->seat);
    wait->seat = NULL;
    pthread_sigmask(SIG_SETMASK, &wait->mask_before, NULL);
}

static _Noreturn void fail_in_deadlock(vf_wait *wait, const char *report) {
    vf_stack stack = {0};
    if (!wait->is_monitor) vf_stack_capture(&stack);
    vf_record_failure(
        vf_redirection_chosen()->to.site,
        "deadlock: every thread is blocked, and no deadline or timer can wake one%s\n%s", report,
        vf_stack_text(&stack));
    if (!wait->is_monitor) leave_wait(wait);
    if (wait->mutex) (void)pthread_mutex_trylock(wait->mutex);
    vf_end_test_now();
}

/* Stays parked until there is a reason to look again. `nap` grows from one call to the next. */
static void keep_watch(vf_wait *wait, int64_t *nap) {
    do {
        const vf_decision decision = vf_room_decide(wait->clock, vf_describe_deadlock);
        if (decision.granted == wait->seat) return;
        if (wait->is_monitor && decision.outlook != VF_OTHERS_ACT && !vf_is_guest())
            vf_room_retry_attempts();
        int64_t length = *nap;
        if (decision.outlook == VF_OTHERS_ACT && vf_monitor_runs) length = VF_NEVER;
        if (decision.outlook == VF_NOTHING_IS_DUE && !wait->attempt) length = idle_nap;
        if (wait->is_monitor && length == VF_NEVER) length = longest_nap;
        if (wait->seat->state == VF_SEAT_PARKED || decision.granted)
            park(wait, decision.granted, length);
        *nap = *nap < longest_nap / 2 ? *nap * 2 : longest_nap;
    } while (wait->seat->state == VF_SEAT_PARKED && !wait->attempt && may_go_on(wait));
}

static bool is_turn_of_sleep(const vf_wait *wait) {
    const int64_t deadline = wait->seat->deadline;
    return wait->is_sleep && wait->seat->step == deadline &&
           vf_view_fake_clock().next_timer >= deadline;
}

static bool lengthen_empty_wait(vf_wait *wait) {
    const int64_t length = vf_length_of_empty_wait(wait->clock);
    if (length)
        wait->deadline = (vf_deadline){vf_time_add(vf_clock_monotonic(wait->clock), length), false};
    return length != 0;
}

static vf_wait_end wait_in_seat(vf_wait *wait) {
    bool is_first_look = true;
    for (int64_t nap = first_nap;; is_first_look = false) {
        vf_seat_look(wait->seat);
        vf_test_cancellation();
        if (!may_go_on(wait)) return VF_WAIT_TIMED_OUT;
        if (wait->is_monitor) {
            const int64_t now =
                vf_kernel_timers_are_set() ? vf_clock_monotonic(wait->clock) : VF_NEVER;
            wait->deadline.time = vf_kernel_timers_expire(wait->clock);
            vf_monitor_has_expired_until = now;
        }
        const int64_t deadline = vf_monotonic_deadline(wait->clock, wait->deadline);
        const bool is_late = !wait->is_monitor && deadline != VF_NEVER &&
                             vf_clock_monotonic(wait->clock) >= deadline;
        if (has_succeeded(wait)) return VF_WAIT_SUCCEEDED;
        if (is_late && is_first_look && lengthen_empty_wait(wait)) continue;
        if (is_late) return VF_WAIT_TIMED_OUT;
        if (was_interrupted(wait)) return VF_WAIT_INTERRUPTED;
        if (!vf_seat_settle(wait->seat, deadline)) continue;
        keep_watch(wait, &nap);
        if (wait->seat->state != VF_SEAT_GRANTED) continue;
        if (wait->seat->deadlock) fail_in_deadlock(wait, wait->seat->deadlock);
        if (is_turn_of_sleep(wait)) return VF_WAIT_HAS_TURN;
        if (move_clock(wait)) return VF_WAIT_SUCCEEDED;
        nap = first_nap;
    }
}

static void end_wait(void *context) {
    vf_wait *wait = context;
    leave_wait(wait);
    if (wait->mutex) wait->answer = -pthread_mutex_lock(wait->mutex);
}

static vf_wait_end run_wait(vf_wait *wait) {
    wait->function = vf_function_served;
    wait->signals_handled = vf_signals_handled;
    if (!vf_known_fake_clock && (wait->deadline.time != VF_NEVER || wait->clock.impl->wait_until))
        read_clock(wait->clock);
    wait->is_held = vf_view_fake_clock().holds_this_thread;
    block_signals(&wait->mask_before);
    wait->seat = vf_seat_take(wait);
    publish_mask(wait);
    if (wait->is_held && !wait->is_monitor) vf_detail_count_held_wait(vf_known_fake_clock, true);
    if (wait->mutex && (wait->answer = -pthread_mutex_unlock(wait->mutex))) wait->mutex = NULL;
    volatile vf_wait_end end = VF_WAIT_SUCCEEDED;
    pthread_cleanup_push(end_wait, wait);
    if (!wait->answer && !(wait->begin && wait->begin(wait))) end = wait_in_seat(wait);

    /* If vf_waits_signal has chosen this wait, it must succeed, or that wake-up would be lost. */
    if (wait->signalled_at && !atomic_exchange(&wait->seat->listens_at, NULL))
        end = VF_WAIT_SUCCEEDED;
    pthread_cleanup_pop(true);
    return end;
}

static vf_wait_end vf_wait_run(vf_wait *wait) {
    wait->clock = vf_time_source();
    if (!wait->clock.impl) return VF_WAIT_TIMED_OUT;
    vf_await_due_timers(wait->clock);
    if (wait->attempt && !wait->signalled_at && wait->attempt(wait)) return VF_WAIT_SUCCEEDED;
    return run_wait(wait);
}

vf_reply vf_wait_for_answer(vf_wait *wait, vf_reply on_timeout) {
    const vf_wait_end end = vf_wait_run(wait);
    if (end == VF_WAIT_SUCCEEDED) vf_note_fruitful_wait();
    if (end == VF_WAIT_SUCCEEDED || (wait->mutex && wait->answer)) return wait->answer;
    if (end == VF_WAIT_INTERRUPTED) return -EINTR;
    return wait->deadline.time == VF_NEVER ? VF_PASS : on_timeout;
}

bool vf_waits_for_ever_here(const void *object) {
    vf_last_real_wait = (vf_real_wait){vf_function_served, object};
    return vf_is_test_thread && vf_time_source().impl && !vf_is_guest();
}

void vf_waits_note_exit(pthread_t thread) {
    vf_own_enter();
    if (!vf_waits_signal(vf_address_of_thread(thread), 1) && vf_monitor_runs)
        vf_room_wake_monitor();
    vf_own_leave();
}

/* ---- Sleeping. The provider hears of each sleep once, from the thread that sleeps. ---- */

static int let_provider_sleep(vf_clock clock, bool is_deadline, int64_t time) {
    is_moving_clock = true;
    const int error = is_deadline ? vf_clock_sleep_until(clock, time) : vf_clock_sleep(clock, time);
    is_moving_clock = false;
    return error;
}

/* Sleeps until the deadline, or else for the duration. Gives 0 or a negative errno. */
static int vf_sleep_on(vf_clock clock, const vf_deadline *deadline, int64_t duration) {
    if (deadline ? vf_monotonic_deadline(clock, *deadline) <= vf_clock_monotonic(clock)
                 : !duration) {
        duration = vf_length_of_empty_wait(clock);
        if (duration) deadline = NULL;
    }
    const bool is_simple = is_alone() && vf_view_fake_clock().next_timer == VF_NEVER;
    if (is_simple) vf_deliver_bytes_in_flight((vf_family){0});
    if (is_simple && !deadline) return let_provider_sleep(clock, false, duration);
    const int64_t start = read_clock(clock);
    vf_wait wait = {.deadline =
                        deadline ? *deadline : (vf_deadline){vf_time_add(start, duration), false},
                    .is_interruptible = true,
                    .clock = clock,
                    .is_sleep = true};
    const bool must_wait = !is_simple && !vf_view_fake_clock().holds_this_thread &&
                           (vf_is_guest() || vf_monotonic_deadline(clock, wait.deadline) > start);
    const vf_wait_end end = must_wait ? run_wait(&wait) : VF_WAIT_HAS_TURN;
    if (end != VF_WAIT_HAS_TURN) return end == VF_WAIT_INTERRUPTED ? -EINTR : 0;
    const int error =
        deadline ? let_provider_sleep(clock, true, vf_monotonic_deadline(clock, *deadline))
                 : let_provider_sleep(clock, false, duration - (vf_clock_monotonic(clock) - start));
    if (must_wait) vf_room_announce(clock);
    return error;
}

static vf_reply sleep_for(int clock_id, const struct timespec *time, struct timespec *left) {
    const vf_clock clock = vf_provider_of_clock(clock_id);
    if (!clock.impl || !time) return VF_PASS;
    if (!vf_timespec_is_valid(*time) || time->tv_sec < 0) return -EINVAL;
    const int64_t duration = vf_nanoseconds_of(*time), start = left ? vf_clock_monotonic(clock) : 0;
    const int error = vf_sleep_on(clock, NULL, duration);
    if (error && left) {
        const int64_t slept = vf_clock_monotonic(clock) - start;
        *left = vf_timespec_of(slept < duration ? duration - slept : 0);
    }
    return error;
}

vf_reply vf_serve_clock_nanosleep(int clock, int flags, const struct timespec *time,
                                  struct timespec *left) {
    if (!(flags & TIMER_ABSTIME)) return vf_reply_as_number(sleep_for(clock, time, left));
    vf_deadline deadline;
    const vf_reply error = time ? vf_deadline_at(clock, time, &deadline) : VF_PASS;
    return vf_reply_as_number(error ? error : vf_sleep_on(vf_time_source(), &deadline, 0));
}

vf_reply vf_serve_nanosleep(const struct timespec *time, struct timespec *left) {
    return sleep_for(CLOCK_MONOTONIC, time, left);
}

vf_reply vf_serve_usleep(unsigned microseconds) {
    const struct timespec time = vf_timespec_of(microseconds * VF_MICROSECOND);
    return vf_serve_nanosleep(&time, NULL);
}

vf_reply vf_serve_sleep(unsigned seconds) {
    struct timespec left = {0};
    const struct timespec time = vf_timespec_of(seconds * VF_SECOND);
    return vf_serve_nanosleep(&time, &left) == VF_PASS ? VF_PASS : left.tv_sec;
}

/* ---- The monitor ---- */

static void *vf_run_monitor(void *unused) {
    vf_own_enter();
    vf_origin_bits = VF_BEGAN_REDIRECTED;
    vf_wait wait = {.deadline.time = VF_NEVER, .clock = followed_clock, .is_monitor = true};
    run_wait(&wait);
    if (is_left_behind(&wait)) {
        vf_monitor_runs = false;
        vf_own_leave(); /* The last thread runs the program's exit handlers. */
    }
    return unused;
}

bool vf_monitor_start(void) {
    if (!followed_clock.impl || vf_monitor_runs) return vf_monitor_runs;
    if (atomic_exchange(&vf_monitor_runs, true)) return true;
    vf_own_enter();
    sigset_t before;
    block_signals(&before);
    if (vf_is_guest()) followed_clock = vf_hosts_clock();
    if (vf_lock_depth > 0) vf_lock_is_taken = true; /* A lone thread only counts its locks. */
    vf_monitor_runs = vf_real_pthread_create(&vf_monitor_thread, NULL, vf_run_monitor, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    vf_own_leave();
    return vf_monitor_runs;
}

bool vf_thread_is_unwatched(void) {
    return vf_is_test_thread && followed_clock.impl && !vf_monitor_runs && !vf_is_guest();
}

/* The monitor may be stuck in the callback of a timer. */
static void stop_monitor(void) {
    const struct timespec limit = vf_timespec_of(vf_clock_wall(vf_system_clock()) + VF_SECOND);
    if (vf_monitor_runs && pthread_timedjoin_np(vf_monitor_thread, NULL, &limit) != 0)
        pthread_detach(vf_monitor_thread);
    vf_monitor_runs = false;
}

/* ---- The fake clock's own callers follow the same rule. ---- */

static bool is_paced(const vf_fake_clock *fake) {
    return fake == vf_known_fake_clock && !(is_moving_clock && vf_call_is_own()) && !vf_is_guest();
}

static void note_reading(vf_fake_clock *fake) {
    fake_read_last = fake;
    if (!vf_call_is_own()) vf_note_clock_reading();
}

static void note_change(vf_fake_clock *fake) {
    if (!is_paced(fake)) return;
    vf_own_enter();
    const vf_detail_clock_view view = vf_view_fake_clock();
    if (view.next_timer != VF_NEVER && !view.holds_sleepers && !vf_death_depth())
        vf_monitor_start();
    const vf_clock clock = vf_fake_clock_resource(fake);
    vf_await_due_timers(clock);
    vf_room_announce(clock);
    vf_waits_nudge();
    vf_own_leave();
}

typedef struct {
    bool (*is_over)(void *context);
    void *context;
} callers_question;

static bool ask_caller(vf_wait *wait) {
    const callers_question *question = wait->subject;
    return VF_AS_PROGRAM(question->is_over(question->context));
}

static bool await_turn(vf_fake_clock *fake, int64_t deadline, bool (*is_over)(void *context),
                       void *context) {
    if (!is_paced(fake)) return false;
    unsigned depth = vf_own_depth++;
    const char *served = vf_function_served;
    vf_wait wait = {.deadline.time = deadline,
                    .attempt = is_over ? ask_caller : NULL,
                    .subject = &(callers_question){is_over, context},
                    .clock = followed_clock,
                    .is_sleep = !is_over};
    volatile bool has_ended = false;
    vf_function_served = is_over ? "vf_clock_wait_until" : "vf_clock_sleep";
    pthread_cleanup_push(vf_restore_own_depth, &depth);
    if (is_alone())
        vf_deliver_bytes_in_flight((vf_family){0});
    else
        has_ended = run_wait(&wait) == VF_WAIT_SUCCEEDED;
    pthread_cleanup_pop(true);
    vf_function_served = served;
    return has_ended;
}

/* ---- Beginning and ending ---- */

void vf_time_follow_choice(void) {
    static const vf_detail_clock_pacer pacer = {note_reading, note_change, await_turn};
    const vf_clock clock = vf_redirection_chosen()->to.clock;
    vf_note_channel();
    if (vf_clock_equal(clock, followed_clock)) return;
    if (followed_clock.impl) {
        is_moving_clock = false; /* A timer that failed the test has jumped out of a move. */
        vf_room_close();
        stop_monitor();
        vf_kernel_timers_end();
        vf_clock_reset();
    }
    followed_clock = clock;
    vf_known_fake_clock = clock.impl ? vf_detail_fake_clock_of(clock) : NULL;
    vf_detail_clock_pacer_now = clock.impl ? &pacer : NULL;
    if (!clock.impl) return;
    vf_room_open();
    const vf_detail_clock_view view = vf_view_fake_clock();
    if (vf_program_thread_count > 0 || (view.next_timer != VF_NEVER && !view.holds_sleepers))
        vf_monitor_start();
}

bool vf_clock_before_fork(void) {
    const vf_clock clock = vf_call_is_watched() ? vf_time_source() : (vf_clock){0};
    if (!clock.impl) return false;
    vf_own_enter();
    vf_shown_monotonic(clock); /* Both processes must agree on its head start. */
    vf_room_expect_guest(clock);
    vf_own_leave();
    return true;
}

pid_t vf_clock_after_fork(pid_t child) {
    if (child == 0) vf_room_enter_as_guest();
    if (child > 0 && vf_is_guest()) vf_room_note_stray(child);
    if (child > 0 && !vf_is_guest()) vf_monitor_start();
    return child;
}

static void forget_monitor(void) { vf_monitor_runs = false; }

__attribute__((constructor)) static void prepare_waits_for_fork(void) {
    pthread_atfork(NULL, NULL, forget_monitor);
}
