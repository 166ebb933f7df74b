/* Reading the time, and sleeping. The clocks that count a process's or a thread's work stay real.
 */
#include "redirect/time/waits.h"

static bool is_wall_clock(int id) {
    return id == CLOCK_REALTIME || id == CLOCK_REALTIME_COARSE || id == CLOCK_TAI;
}

/* Gives a zeroed clock for one that stays real. */
static vf_clock provider_of(int id) {
    const bool is_covered = is_wall_clock(id) || id == CLOCK_MONOTONIC || id == CLOCK_BOOTTIME ||
                            id == CLOCK_MONOTONIC_RAW || id == CLOCK_MONOTONIC_COARSE;
    return is_covered ? vf_redirected()->to.clock : (vf_clock){0};
}

vf_reply vf_serve_clock_gettime(int clock, struct timespec *out) {
    const vf_clock provider = provider_of(clock);
    if (!provider.impl) return VF_PASS;
    *out = vf_timespec_of((is_wall_clock(clock) ? vf_clock_wall : vf_clock_monotonic)(provider));
    return 0;
}

vf_reply vf_serve_time(int64_t *out) {
    struct timespec now;
    if (vf_serve_clock_gettime(CLOCK_REALTIME, &now) == VF_PASS) return VF_PASS;
    if (out) *out = now.tv_sec;
    return now.tv_sec;
}

vf_reply vf_serve_gettimeofday(struct timeval *out, void *zone) {
    const vf_clock provider = provider_of(CLOCK_REALTIME);
    if (!provider.impl) return VF_PASS;
    if (zone) *(struct timezone *)zone = (struct timezone){0};
    if (out) *out = vf_timeval_of(vf_clock_wall(provider));
    return 0;
}

vf_reply vf_serve_timespec_get(struct timespec *out, int base) {
    return base != TIME_UTC || vf_serve_clock_gettime(CLOCK_REALTIME, out) ? VF_PASS : base;
}

vf_reply vf_deadline_at(int clock_id, const struct timespec *time, vf_clock *clock, int64_t *out) {
    *clock = provider_of(clock_id);
    if (!clock->impl || !time) return VF_PASS;
    if (!vf_timespec_is_valid(*time)) return -EINVAL;
    *out = vf_nanoseconds_of(*time);
    if (is_wall_clock(clock_id))
        *out = vf_time_add(vf_time_add(*out, -vf_clock_wall(*clock)), vf_clock_monotonic(*clock));
    return 0;
}

/* A cancelled thread's clean-up handlers are the user's code. */
static void leave_sleep(void *unused) {
    (void)unused;
    vf_lift_mark();
}

static int sleep_on(vf_clock clock, bool is_deadline, int64_t time) {
    volatile int error = 0;
    pthread_cleanup_push(leave_sleep, NULL);
    error = is_deadline ? vf_clock_sleep_until(clock, time) : vf_clock_sleep(clock, time);
    pthread_cleanup_pop(false);
    return error;
}

static vf_reply sleep_for(int clock_id, const struct timespec *time, struct timespec *left) {
    const vf_clock clock = provider_of(clock_id);
    if (!clock.impl || !time) return VF_PASS;
    if (!vf_timespec_is_valid(*time) || time->tv_sec < 0) return -EINVAL;
    const int64_t duration = vf_nanoseconds_of(*time), start = left ? vf_clock_monotonic(clock) : 0;
    const int error = sleep_on(clock, false, duration);
    if (error && left) {
        const int64_t slept = vf_clock_monotonic(clock) - start;
        *left = vf_timespec_of(slept < duration ? duration - slept : 0);
    }
    return error;
}

vf_reply vf_serve_clock_nanosleep(int clock, int flags, const struct timespec *time,
                                  struct timespec *left) {
    if (!(flags & TIMER_ABSTIME)) return vf_reply_as_number(sleep_for(clock, time, left));
    vf_clock provider;
    int64_t deadline = 0;
    const vf_reply error = vf_deadline_at(clock, time, &provider, &deadline);
    return vf_reply_as_number(error ? error : sleep_on(provider, true, deadline));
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
