/* Waiting, on a clock that only naps and the pump move. */
#include "check/host.h"
#include "watch.h"

VF_SUITE("unit.check.waiting");

enum { MICROSECOND = 1000, MILLISECOND = 1000000, SECOND = 1000000000 };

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
    return outcome_in(scope, waits)->report;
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

static void reads_the_clock(void) {
    watched_clock = (struct watched_clock){.stopped = true};
    const int64_t start = vf_now();
    VF_ASSERT_GT(start, 0);
    vf_sleep(SECOND + 2);
    VF_ASSERT_EQ(vf_now() - start, SECOND + 2);
}

VF_TEST(the_clock_counts_nanoseconds_and_is_never_zero) { assert_passes(reads_the_clock); }
