/* Waiting, on a clock that only naps and the pump move. */
#include <time.h>

#include "support/watch.h"

VF_SUITE("unit.check.waiting");

enum { MICROSECOND = 1000, MILLISECOND = 1000000, SECOND = 1000000000 };

/* While it is stopped, only naps and the pump move the clock. */
static _Thread_local struct watched_clock {
    bool stopped;
    int64_t now, naps, first_nap, longest_nap;
} watched_clock;

/* With 64-bit times on a 32-bit system, glibc gives these functions other names. */
#if defined(__USE_TIME_BITS64) && defined(__GLIBC__)
#define __real_clock_gettime __real___clock_gettime64
#define __wrap_clock_gettime __wrap___clock_gettime64
#define __real_nanosleep __real___nanosleep64
#define __wrap_nanosleep __wrap___nanosleep64
#endif

#define WRAP(type, name, ...)        \
    type __real_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__)

WRAP(int, clock_gettime, clockid_t clock, struct timespec *now) {
    if (!watched_clock.stopped) return __real_clock_gettime(clock, now);
    *now = (struct timespec){.tv_sec = (time_t)(watched_clock.now / SECOND),
                             .tv_nsec = (long)(watched_clock.now % SECOND)};
    return 0;
}

WRAP(int, nanosleep, const struct timespec *span, struct timespec *left) {
    if (!watched_clock.stopped) return __real_nanosleep(span, left);
    const int64_t nap = (int64_t)span->tv_sec * SECOND + span->tv_nsec;
    if (watched_clock.naps++ == 0) watched_clock.first_nap = nap;
    if (nap > watched_clock.longest_nap) watched_clock.longest_nap = nap;
    watched_clock.now += nap;
    return 0;
}

static vf_wait_options options;
static int64_t tick_length, ticks, looks, ticks_needed;

static void pump(void *unused) {
    (void)unused;
    ticks++;
    watched_clock.now += tick_length;
}

static void waits(void) {
    watched_clock = (struct watched_clock){.stopped = true, .now = SECOND};
    ticks = looks = 0;
    VF_ASSERT_EVENTUALLY((looks++, ticks >= ticks_needed), .pump = pump, .timeout = options.timeout,
                         .min_ticks = options.min_ticks, .min_time = options.min_time);
}

static const char *wait_for(int64_t needed, int64_t length, vf_wait_options given, vf_scope scope) {
    ticks_needed = needed;
    tick_length = length;
    options = given;
    const char *report = outcome_in(scope, waits)->report;
    watched_clock.stopped = false;
    return report;
}

VF_TEST(gives_up_after_five_seconds_by_default) {
    VF_ASSERT_CONTAINS(wait_for(99, SECOND, (vf_wait_options){0}, (vf_scope){0}), "after 5 s;");
    VF_ASSERT_EQ(ticks, 5);
}

VF_TEST(the_timeout_counts_from_the_least_time) {
    const vf_wait_options given = {.min_time = 3, .timeout = 2};
    VF_ASSERT_CONTAINS(wait_for(99, SECOND, given, (vf_scope){0}), "after 2 s;");
    VF_ASSERT_EQ(ticks, 5);
    VF_ASSERT_EQ(looks, 3);
}

VF_TEST(never_times_out_under_a_debugger) {
    VF_ASSERT_EQ(wait_for(99, SECOND, (vf_wait_options){0}, (vf_scope){.debugging = true}), "");
}

VF_TEST(ends_when_the_test_is_cancelled) {
    static const atomic_bool yes = true, no = false;
    const vf_scope two_seconds = {.cancel_at = 3 * (int64_t)SECOND + 1, .interrupted = &no};
    VF_ASSERT_CONTAINS(wait_for(99, SECOND, (vf_wait_options){0}, two_seconds), "nearly up");
    VF_ASSERT_EQ(ticks, 2);
    VF_ASSERT_CONTAINS(
        wait_for(0, SECOND, (vf_wait_options){.min_ticks = 9}, (vf_scope){.interrupted = &yes}),
        "interrupted");
    VF_ASSERT_EQ(ticks, 0);
}

VF_TEST(naps_after_a_hundred_ticks_for_a_hundredth_of_the_wait_up_to_a_millisecond) {
    VF_ASSERT_EQ(wait_for(1100, MICROSECOND, (vf_wait_options){0}, (vf_scope){0}), "");
    VF_ASSERT_EQ(watched_clock.naps, 1000);
    VF_ASSERT_EQ(watched_clock.first_nap, MICROSECOND);
    VF_ASSERT_EQ(watched_clock.longest_nap, MILLISECOND);
}

VF_TEST(the_least_ticks_come_with_no_naps) {
    VF_ASSERT_EQ(wait_for(201, 1, (vf_wait_options){.min_ticks = 200}, (vf_scope){0}), "");
    VF_ASSERT_EQ(watched_clock.naps, 1);
}

static void wait_with_a_second_value(void) { VF_ASSERT_EVENTUALLY(1, 2); }

VF_TEST(an_option_with_no_name_is_refused) {
    VF_ASSERT_CONTAINS(outcome_of(wait_with_a_second_value)->report, "each option needs a name");
}
