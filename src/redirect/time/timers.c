/* The kernel's timers, on the redirected clock: alarm, POSIX timers and timerfd. The kernel keeps
 * each real timer disarmed. When one is due, the monitor has it expire at once, so that the kernel
 * delivers whatever the program asked for. */
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <vfake/check/containers.h>

#include "redirect/time/room.h"
#include "scope/scope.h"

typedef enum { ALARM, POSIX_TIMER, TIMERFD } timer_kind;

typedef struct {
    vf_link link;
    timer_kind kind;
    vf_deadline due; /* VF_NEVER while it is disarmed */
    int64_t interval;
    uint64_t count; /* A timerfd's expirations that are unread, or a POSIX timer's overrun. */

    timer_t handle;
    int clock_id;
    struct sigevent event; /* This is as the program gave it. */
    unsigned origin;

    int fd;
    int64_t id;
    bool cancels_on_setting, is_cancelled;
    int64_t wall_lead; /* This is wall time less monotonic time, when it was set. */
} kernel_timer;

typedef struct {
    int64_t now, wall;
} moment;

atomic_bool vf_monitor_runs;
pthread_t vf_monitor_thread;
_Atomic int64_t vf_monitor_has_expired_until;

static vf_link timers = {&timers, &timers};
static vf_link deleted_timers = {&deleted_timers, &deleted_timers};
static atomic_uint armed_count, count_of_kind[TIMERFD + 1];

#define TIMER_AT(position) VF_CONTAINER(kernel_timer, link, position)

/* ---- What all kinds share. Hold the lock, and read the clock before taking it. ---- */

bool vf_kernel_timers_are_set(void) { return armed_count > 0; }

static moment moment_of(vf_clock clock) {
    const int64_t now = vf_clock_monotonic(clock);
    return (moment){now, vf_wall_time(clock)};
}

static kernel_timer *add_timer(kernel_timer wanted) {
    kernel_timer *timer = vf_heap_allocate(sizeof *timer);
    *timer = wanted;
    timer->due.time = VF_NEVER;
    count_of_kind[timer->kind]++;
    vf_list_append(&timers, &timer->link);
    return timer;
}

static void set_due(kernel_timer *timer, vf_deadline due) {
    armed_count += (unsigned)((due.time != VF_NEVER) - (timer->due.time != VF_NEVER));
    timer->due = due;
}

/* The thread of a timer that has just expired may still read its record. */
static void drop_timer(kernel_timer *timer) {
    set_due(timer, (vf_deadline){VF_NEVER, false});
    count_of_kind[timer->kind]--;
    vf_list_remove(&timer->link);
    if (timer->kind == POSIX_TIMER && timer->event.sigev_notify == SIGEV_THREAD && timer->origin)
        vf_list_append(&deleted_timers, &timer->link);
    else
        vf_heap_free(timer);
}

static int64_t time_left(const kernel_timer *timer, moment at) {
    if (timer->due.time == VF_NEVER) return VF_NEVER;
    return vf_time_add(timer->due.time, -(timer->due.is_wall ? at.wall : at.now));
}

/* Gives how often the timer has expired by now, and sets its next time. */
static uint64_t take_expirations(kernel_timer *timer, moment at) {
    const int64_t left = time_left(timer, at);
    if (left > 0) return 0;
    const int64_t missed = timer->interval ? -left / timer->interval : 0;
    vf_deadline next = {VF_NEVER, timer->due.is_wall};
    if (timer->interval)
        next.time = vf_time_add(timer->due.time + missed * timer->interval, timer->interval);
    set_due(timer, next);
    return (uint64_t)missed + 1;
}

static struct itimerspec setting_of(const kernel_timer *timer, moment at) {
    int64_t left = time_left(timer, at);
    if (left <= 0) left = timer->interval ? timer->interval + left % timer->interval : 0;
    return (struct itimerspec){.it_interval = vf_timespec_of(timer->interval),
                               .it_value = vf_timespec_of(left == VF_NEVER ? 0 : left)};
}

static bool is_zero(struct timespec time) { return time.tv_sec == 0 && time.tv_nsec == 0; }

/* Finding the deadline reads the clock, so do it before taking the lock. */
static vf_reply find_due(const struct itimerspec *setting, int absolute_clock, vf_deadline *out) {
    *out = (vf_deadline){VF_NEVER, false};
    if (!setting) return -EFAULT;
    const struct timespec value = setting->it_value, interval = setting->it_interval;
    if (!vf_timespec_is_valid(interval) || interval.tv_sec < 0 || value.tv_sec < 0) return -EINVAL;
    if (is_zero(value)) return 0;
    if (!vf_upward->start_monitor()) return -ENOMEM;
    return absolute_clock < 0 ? vf_deadline_after(&value, out)
                              : vf_deadline_at(absolute_clock, &value, out);
}

static void arm_timer(kernel_timer *timer, vf_deadline due, const struct itimerspec *setting) {
    set_due(timer, due);
    timer->interval = vf_nanoseconds_of(setting->it_interval);
    timer->count = 0;
}

static void wake_monitor(void) {
    vf_monitor_has_expired_until = -1;
    vf_room_wake_monitor();
}

static vf_reply after_setting(vf_clock clock, vf_reply answer) {
    wake_monitor();
    vf_await_due_timers(clock);
    return answer;
}

static const struct itimerspec disarmed, at_once = {.it_value.tv_nsec = 1};

/* ---- alarm and setitimer ---- */

static kernel_timer *find_alarm(void) {
    VF_LIST_EACH(link, &timers)
        if (TIMER_AT(link)->kind == ALARM) return TIMER_AT(link);
    return NULL;
}

static void give_alarm_setting(moment at, struct itimerval *out) {
    const kernel_timer *timer = find_alarm();
    if (!timer || !out) return;
    const struct itimerspec setting = setting_of(timer, at);
    *out = (struct itimerval){.it_interval = vf_timeval_of(timer->interval),
                              .it_value = vf_timeval_of(vf_nanoseconds_of(setting.it_value))};
}

vf_reply vf_serve_setitimer(int which, const struct itimerval *setting, struct itimerval *before) {
    static const struct itimerval none;
    const vf_clock clock = vf_time_source();
    if (!clock.impl && which == ITIMER_REAL) vf_confine_handler(SIGALRM);
    if (!clock.impl || which != ITIMER_REAL) return VF_PASS;
    if (!setting) setting = &none;
    const struct itimerspec exact = {.it_interval = vf_timespec_from_timeval(setting->it_interval),
                                     .it_value = vf_timespec_from_timeval(setting->it_value)};
    vf_deadline due;
    const vf_reply error = find_due(&exact, -1, &due);
    if (error) return error;
    const moment at = moment_of(clock);
    vf_lock_library();
    setitimer(ITIMER_REAL, &none, before);
    give_alarm_setting(at, before);
    kernel_timer *timer = find_alarm();
    arm_timer(timer ? timer : add_timer((kernel_timer){.kind = ALARM}), due, &exact);
    vf_unlock_library();
    return after_setting(clock, 0);
}

vf_reply vf_serve_getitimer(int which, struct itimerval *out) {
    const vf_clock clock = vf_time_source();
    if (!clock.impl || which != ITIMER_REAL) return VF_PASS;
    if (getitimer(ITIMER_REAL, out) != 0) return -errno;
    const moment at = moment_of(clock);
    vf_lock_library();
    give_alarm_setting(at, out);
    vf_unlock_library();
    return 0;
}

void vf_give_alarm_to_kernel(void) {
    struct itimerval left = {0};
    if (vf_kernel_timers_are_set() && vf_serve_setitimer(ITIMER_REAL, NULL, &left) == 0)
        setitimer(ITIMER_REAL, &left, NULL);
}

/* Linux rounds what was left to the nearest second, but not to 0. */
vf_reply vf_serve_alarm(unsigned seconds) {
    struct itimerval before = {0};
    const struct itimerval setting = {.it_value.tv_sec = (time_t)seconds};
    if (vf_serve_setitimer(ITIMER_REAL, &setting, &before) == VF_PASS) return VF_PASS;
    const struct timeval left = before.it_value;
    return left.tv_sec + (left.tv_usec >= 500000 || (left.tv_sec == 0 && left.tv_usec > 0));
}

/* ---- POSIX timers. One may be made before the redirect, so each is noted. ---- */

static kernel_timer *find_posix_timer(timer_t handle) {
    VF_LIST_EACH(link, &timers)
        if (TIMER_AT(link)->kind == POSIX_TIMER && TIMER_AT(link)->handle == handle)
            return TIMER_AT(link);
    return NULL;
}

/* libc starts a timer's thread itself, so this gives it the origin of the timer's maker. */
static void vf_run_timers_thread(union sigval value) {
    vf_lock_library();
    const kernel_timer timer = *(const kernel_timer *)value.sival_ptr;
    vf_unlock_library();
    vf_origin_bits = timer.origin;
    timer.event.sigev_notify_function(timer.event.sigev_value);
}

int vf_pass_timer_create(int clock, struct sigevent *event, void **out) {
    const struct sigevent usual = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGALRM};
    vf_lock_library();
    kernel_timer *timer = add_timer((kernel_timer){.kind = POSIX_TIMER,
                                                   .handle = &timers,
                                                   .clock_id = clock,
                                                   .event = event ? *event : usual,
                                                   .origin = vf_origin_to_pass_on()});
    struct sigevent wrapped = timer->event;
    const bool is_wrapped = wrapped.sigev_notify == SIGEV_THREAD && timer->origin;
    vf_unlock_library();
    if (is_wrapped) {
        wrapped.sigev_notify_function = vf_run_timers_thread;
        wrapped.sigev_value.sival_ptr = timer;
    }
    const int result = vf_real_timer_create(clock, is_wrapped ? &wrapped : event, out);
    vf_lock_library();
    if (result == 0 && !event) timer->event.sigev_value.sival_ptr = *out;
    if (result == 0)
        timer->handle = *out;
    else
        drop_timer(timer);
    vf_unlock_library();
    return result;
}

int vf_pass_timer_delete(void *timer) {
    vf_lock_library();
    kernel_timer *found = find_posix_timer(timer);
    if (found) drop_timer(found);
    vf_unlock_library();
    if (found) wake_monitor();
    return vf_real_timer_delete(timer);
}

/* Gives -1 for a timer that stays real. */
static int clock_of_timer(timer_t handle) {
    vf_lock_library();
    const kernel_timer *timer = find_posix_timer(handle);
    const int id = timer ? timer->clock_id : -1;
    vf_unlock_library();
    return vf_provider_of_clock(id).impl ? id : -1;
}

/* Replaces the real timer's setting, unless the program set that before the redirect. */
static void give_setting(const kernel_timer *timer, moment at, struct itimerspec *out) {
    if (timer && out && (timer->kind == TIMERFD || is_zero(out->it_value)))
        *out = setting_of(timer, at);
}

vf_reply vf_serve_timer_settime(void *timer, int flags, const struct itimerspec *setting,
                                struct itimerspec *before) {
    const int id = clock_of_timer(timer);
    vf_deadline due;
    const vf_reply error =
        id < 0 ? VF_PASS : find_due(setting, flags & TIMER_ABSTIME ? id : -1, &due);
    if (error) return error;
    const struct itimerspec wanted = *setting;
    const vf_clock clock = vf_time_source();
    const moment at = moment_of(clock);
    vf_lock_library();
    kernel_timer *found = find_posix_timer(timer);
    if (found && timer_settime(timer, 0, &disarmed, before) == 0) {
        give_setting(found, at, before);
        arm_timer(found, due, &wanted);
    }
    vf_unlock_library();
    return after_setting(clock, found ? 0 : -EINVAL);
}

vf_reply vf_serve_timer_gettime(void *timer, struct itimerspec *out) {
    if (clock_of_timer(timer) < 0) return VF_PASS;
    const moment at = moment_of(vf_time_source());
    vf_lock_library();
    const vf_reply answer = vf_reply_of(timer_gettime(timer, out));
    if (answer == 0) give_setting(find_posix_timer(timer), at, out);
    vf_unlock_library();
    return answer;
}

vf_reply vf_serve_timer_getoverrun(void *timer) {
    if (clock_of_timer(timer) < 0) return VF_PASS;
    vf_lock_library();
    const kernel_timer *found = find_posix_timer(timer);
    const uint64_t count = found ? found->count : 0;
    vf_unlock_library();
    return count < INT32_MAX ? (vf_reply)count : INT32_MAX;
}

/* In glibc and musl, the handle of a timer that sends a signal is the kernel's id for it. */
static vf_reply overrun_of(uintptr_t kernels_id) {
    return vf_serve_timer_getoverrun(vf_handle_to_pointer(kernels_id));
}

void vf_correct_overrun(siginfo_t *details) {
    vf_restore_signal_code(details);
    if (!details || details->si_code != SI_TIMER) return;
    const vf_reply count = overrun_of((uintptr_t)details->si_timerid);
    if (count > 0) details->si_overrun = (int)count;
}

static vf_reply read_signalfd(int fd, char *buffer, size_t size) {
    struct signalfd_siginfo details;
    if (count_of_kind[POSIX_TIMER] == 0 || size < sizeof details ||
        strcmp(vf_kind_of_descriptor(getpid(), fd).name, "signalfd") != 0)
        return VF_PASS;
    const vf_reply answer = VF_WHILE_BLOCKING(vf_real_read(fd, buffer, size));
    for (vf_reply at = 0; at < answer; at += (vf_reply)sizeof details) {
        memcpy(&details, buffer + at, sizeof details);
        const vf_reply count = details.ssi_code == SI_TIMER ? overrun_of(details.ssi_tid) : 0;
        if (count > 0) details.ssi_overrun = (uint32_t)count;
        memcpy(buffer + at, &details, sizeof details);
    }
    return answer;
}

static void expire_posix_timer(kernel_timer *timer, uint64_t expirations) {
    sigset_t pending;
    sigpending(&pending);
    const bool is_undelivered = timer->event.sigev_notify == SIGEV_SIGNAL &&
                                sigismember(&pending, timer->event.sigev_signo) == 1;
    timer->count = is_undelivered ? timer->count + expirations : expirations - 1;
    if (timer->event.sigev_notify == SIGEV_NONE) return;
    if (timer->event.sigev_notify == SIGEV_SIGNAL && !is_undelivered &&
        vf_signal_main_thread(getpid(), timer->event.sigev_signo, SI_TIMER,
                              timer->event.sigev_value, (int)(uintptr_t)timer->handle))
        return;
    timer_settime(timer->handle, 0, &at_once, NULL);
    for (struct itimerspec left;
         timer_gettime(timer->handle, &left) == 0 && !is_zero(left.it_value);)
        continue;
}

/* ---- timerfd. The real timer's interval holds the record's id, so it follows each dup. ---- */

static const int64_t lowest_id = (1 << 30) * VF_SECOND;

/* A child's ids differ from those of the timers that it inherits. */
static int64_t new_timerfd_id(void) {
    static int64_t count;
    return lowest_id + getpid() * VF_SECOND + ++count;
}

static struct itimerspec with_id(struct itimerspec setting, int64_t id) {
    setting.it_interval = vf_timespec_of(id);
    return setting;
}

static int64_t id_of_timerfd(int fd) {
    struct itimerspec setting = {0};
    timerfd_gettime(fd, &setting);
    const int64_t id = vf_nanoseconds_of(setting.it_interval);
    return id > lowest_id && id < lowest_id + (1 << 23) * VF_SECOND ? id : 0;
}

static kernel_timer *find_timerfd(int fd) {
    const int64_t id = count_of_kind[TIMERFD] > 0 ? id_of_timerfd(fd) : 0;
    VF_LIST_EACH(link, &timers)
        if (id && TIMER_AT(link)->id == id) return TIMER_AT(link);
    return NULL;
}

static bool is_another_file(int fd, void *record) {
    kernel_timer *timer = record;
    if (id_of_timerfd(fd) != timer->id) return true;
    timer->fd = fd;
    return false;
}

static bool is_still_open(kernel_timer *timer) {
    return !is_another_file(timer->fd, timer) ||
           !vf_each_descriptor(getpid(), is_another_file, timer);
}

typedef struct {
    int64_t id;
    pid_t process;
    int borrowed;
} heir_search;

static bool is_not_inherited(int fd, void *context) {
    heir_search *search = context;
    if (strcmp(vf_kind_of_descriptor(search->process, fd).name, "timerfd") != 0) return true;
    const int borrowed = vf_borrow_descriptor(search->process, fd);
    if (id_of_timerfd(borrowed) == search->id) return search->borrowed = borrowed, false;
    vf_give_back_descriptor(search->process, borrowed);
    return true;
}

static vf_number_visitor is_no_heir;

static bool has_no_heir(int thread, void *context) {
    return vf_each_child(((heir_search *)context)->process, thread, is_no_heir, context);
}

static bool is_no_heir(int process, void *context) {
    heir_search *parents = context, search = {parents->id, process, -1};
    if (process != getpid()) vf_each_descriptor(process, is_not_inherited, &search);
    if (search.borrowed < 0) vf_each_thread(process, has_no_heir, &search);
    parents->borrowed = search.borrowed;
    return search.borrowed < 0;
}

/* Gives a new descriptor for a timer that only a descendant still has open, or -1. */
static int borrow_from_heir(const kernel_timer *timer) {
    heir_search search = {.id = timer->id, .borrowed = -1};
    if (vf_has_child()) is_no_heir(getpid(), &search);
    return search.borrowed;
}

/* Only /proc tells a timerfd's clock. */
static int clock_of_timerfd(int fd) {
    static const char key[] = "\nclockid:";
    char facts[256];
    vf_read_proc(getpid(), "fdinfo/%d", fd, facts, sizeof facts);
    const char *line = strstr(facts, key);
    return line ? (int)strtol(line + strlen(key), NULL, 10) : CLOCK_MONOTONIC;
}

static int known_clock_of_timerfd(int fd) {
    vf_lock_library();
    const kernel_timer *timer = find_timerfd(fd);
    const int id = timer ? timer->clock_id : -1;
    vf_unlock_library();
    return id >= 0 ? id : clock_of_timerfd(fd);
}

vf_reply vf_serve_timerfd_settime(int fd, int flags, const struct itimerspec *setting,
                                  struct itimerspec *before) {
    const vf_clock clock = vf_time_source();
    if (!clock.impl) return VF_PASS;
    if (flags & ~(TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET)) return -EINVAL;
    const int id = known_clock_of_timerfd(fd);
    vf_deadline due;
    vf_reply answer = find_due(setting, flags & TFD_TIMER_ABSTIME ? id : -1, &due);
    if (answer) return answer;
    const struct itimerspec wanted = *setting;
    const moment at = moment_of(clock);
    vf_lock_library();
    kernel_timer *timer = find_timerfd(fd);
    const int64_t timer_id = timer ? timer->id : new_timerfd_id();
    const struct itimerspec real = with_id(disarmed, timer_id);
    if ((answer = vf_reply_of(timerfd_settime(fd, 0, &real, before))) == 0) {
        give_setting(timer, at, before);
        if (!timer)
            timer = add_timer((kernel_timer){.kind = TIMERFD, .clock_id = id, .id = timer_id});
        arm_timer(timer, due, &wanted);
        timer->fd = fd;
        timer->cancels_on_setting = due.is_wall && (flags & TFD_TIMER_CANCEL_ON_SET);
        timer->is_cancelled = false;
        timer->wall_lead = at.wall - at.now;
    }
    vf_unlock_library();
    return after_setting(clock, answer);
}

vf_reply vf_serve_timerfd_gettime(int fd, struct itimerspec *out) {
    const vf_clock clock = vf_time_source();
    if (!clock.impl) return VF_PASS;
    const moment at = moment_of(clock);
    vf_lock_library();
    const vf_reply answer = vf_reply_of(timerfd_gettime(fd, out));
    if (answer == 0) give_setting(find_timerfd(fd), at, out);
    vf_unlock_library();
    return answer;
}

/* The real read of a timerfd waits if it must, and leaves it not ready. Only its count is replaced.
 */
vf_reply vf_read_expirations(int fd, void *buffer, size_t size) {
    if (count_of_kind[TIMERFD] == 0 || !id_of_timerfd(fd)) return read_signalfd(fd, buffer, size);
    const vf_clock clock = vf_time_source();
    const vf_reply answer = vf_reply_of(read(fd, buffer, size));
    if (answer < 0 || !vf_clock_equal(clock, vf_time_source())) return answer;
    const moment at = moment_of(clock);
    vf_lock_library();
    kernel_timer *timer = find_timerfd(fd);
    const bool is_cancelled = timer && timer->is_cancelled;
    if (timer) {
        const uint64_t count = timer->count + take_expirations(timer, at);
        if (count > 0) memcpy(buffer, &count, sizeof count);
        timer->count = timer->is_cancelled = 0;
        if (timer->due.time == VF_NEVER) timerfd_settime(fd, 0, &disarmed, NULL), drop_timer(timer);
    }
    vf_unlock_library();
    wake_monitor();
    return is_cancelled ? -ECANCELED : answer;
}

static bool is_unread(const kernel_timer *timer) {
    return timer->kind == TIMERFD && (timer->count > 0 || timer->is_cancelled) &&
           poll(&(struct pollfd){timer->fd, POLLIN, 0}, 1, 0) > 0 &&
           id_of_timerfd(timer->fd) == timer->id;
}

static bool has_seen_setting(const kernel_timer *timer, moment at) {
    return timer->cancels_on_setting && llabs(at.wall - at.now - timer->wall_lead) > VF_MILLISECOND;
}

static void expire_timerfd(kernel_timer *timer, uint64_t expirations, moment at) {
    const bool is_here = is_still_open(timer);
    const int fd = is_here ? timer->fd : borrow_from_heir(timer);
    if (fd < 0) {
        drop_timer(timer);
        return;
    }
    timer->count = expirations;
    timer->is_cancelled = has_seen_setting(timer, at);
    timer->wall_lead = at.wall - at.now;
    const struct itimerspec real = with_id(at_once, timer->id);
    if (timerfd_settime(fd, 0, &real, NULL) == 0)
        for (struct itimerspec left; timerfd_gettime(fd, &left) == 0 && left.it_value.tv_sec == 0;)
            continue;
    if (!is_here) close(fd);
}

/* ---- Setting the time, which can make timers due ---- */

/* Code that has outlived its redirect must not set the machine's clock. */
vf_reply vf_serve_clock_settime(int clock, const struct timespec *time) {
    const vf_clock provider = vf_time_source();
    if (!provider.impl) return vf_origin_now() & VF_BEGAN_REDIRECTED ? -EPERM : VF_PASS;
    if (!time) return -EFAULT;
    if (clock != CLOCK_REALTIME || !vf_timespec_is_valid(*time) || time->tv_sec < 0) return -EINVAL;
    vf_fake_clock *fake = vf_detail_fake_clock_of(provider);
    if (fake) {
        vf_fake_clock_set_wall(fake, vf_nanoseconds_of(*time));
    } else {
        vf_set_wall_time(provider, vf_nanoseconds_of(*time));
        vf_await_due_timers(provider);
        vf_waits_nudge();
    }
    return 0;
}

vf_reply vf_serve_settimeofday(const struct timeval *time, const void *zone) {
    (void)zone;
    if (!time) return vf_time_source().impl ? 0 : VF_PASS;
    const struct timespec exact = vf_timespec_from_timeval(*time);
    return vf_serve_clock_settime(CLOCK_REALTIME, &exact);
}

/* ---- For the monitor ---- */

/* As in the kernel, a timerfd does not run again until it has been read. */
static int64_t next_time_of(const kernel_timer *timer, moment at) {
    const int64_t left = has_seen_setting(timer, at) ? 0 : time_left(timer, at);
    return left == VF_NEVER || is_unread(timer) ? VF_NEVER : vf_time_add(at.now, left);
}

static int64_t next_due(vf_clock clock) {
    if (!vf_kernel_timers_are_set()) return VF_NEVER;
    const moment at = moment_of(clock);
    int64_t next = VF_NEVER;
    vf_lock_library();
    VF_LIST_EACH(link, &timers) {
        const int64_t due = next_time_of(TIMER_AT(link), at);
        if (due < next) next = due;
    }
    vf_unlock_library();
    return next;
}

int64_t vf_kernel_timers_expire(vf_clock clock) {
    if (!vf_kernel_timers_are_set()) return VF_NEVER;
    const moment at = moment_of(clock);
    bool any = false;
    vf_lock_library();
    for (vf_link *link = timers.next, *next; link != &timers; link = next) {
        next = link->next;
        kernel_timer *timer = TIMER_AT(link);
        if (next_time_of(timer, at) > at.now) continue;
        const uint64_t expirations = take_expirations(timer, at);
        if (timer->kind == ALARM &&
            !vf_signal_main_thread(getpid(), SIGALRM, SI_USER, (union sigval){0}, 0))
            vf_real_kill(getpid(), SIGALRM);
        if (timer->kind == POSIX_TIMER) expire_posix_timer(timer, expirations);
        if (timer->kind == TIMERFD) expire_timerfd(timer, expirations, at);
        any = true;
    }
    vf_unlock_library();
    if (any) vf_waits_nudge();
    return next_due(clock);
}

/* The monitor sends the timers' signals, since it can handle none of them itself. */
void vf_await_due_timers(vf_clock clock) {
    if (!vf_kernel_timers_are_set() || !vf_monitor_runs ||
        pthread_equal(vf_monitor_thread, pthread_self()))
        return;
    const int64_t now = vf_clock_monotonic(clock);
    if (next_due(clock) > now) return;
    wake_monitor();
    const int64_t limit = vf_real_now() + VF_SECOND;
    for (bool is_done = false; !is_done;) {
        is_done = vf_monitor_has_expired_until >= now || vf_real_now() > limit;
        VF_AS_PROGRAM(sched_yield());
    }
}

bool vf_real_timer_is_armed(void) {
    struct itimerval alarm_left = {0};
    getitimer(ITIMER_REAL, &alarm_left);
    bool is_armed = timerisset(&alarm_left.it_value);
    vf_lock_library();
    VF_LIST_EACH(link, &timers) {
        struct itimerspec left = {0};
        if (TIMER_AT(link)->kind == POSIX_TIMER && TIMER_AT(link)->handle != &timers)
            timer_gettime(TIMER_AT(link)->handle, &left);
        is_armed |= !is_zero(left.it_value);
    }
    vf_unlock_library();
    return is_armed;
}

bool vf_is_real_armed_timerfd(int fd) {
    struct itimerspec left = {0};
    return !id_of_timerfd(fd) && timerfd_gettime(fd, &left) == 0 && !is_zero(left.it_value);
}

void vf_kernel_timers_end(void) {
    vf_lock_library();
    for (vf_link *link = timers.next, *next; link != &timers; link = next) {
        next = link->next;
        kernel_timer *timer = TIMER_AT(link);
        arm_timer(timer, (vf_deadline){VF_NEVER, false}, &disarmed);
        if (timer->kind == TIMERFD && id_of_timerfd(timer->fd) == timer->id)
            timerfd_settime(timer->fd, 0, &disarmed, NULL);
        if (timer->kind != POSIX_TIMER) drop_timer(timer);
    }
    vf_unlock_library();
}

/* A child inherits no timer, and its parent goes on driving each timerfd. */
static void forget_timers(void) {
    while (!vf_list_is_empty(&timers)) drop_timer(TIMER_AT(timers.next));
}

__attribute__((constructor)) static void prepare_timers_for_fork(void) {
    pthread_atfork(NULL, NULL, forget_timers);
}
