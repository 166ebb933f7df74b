#include <vfake/fakes/clock.h>
#include <vfake/fakes/random.h>
#include <vfake/test.h>

#include <pthread.h>
#include <stdatomic.h>

VF_SUITE("unit.fakes.clock");

static vf_fake_clock *fake;
static vf_clock ticking;
static const char *fired;

static void start(vf_fake_clock_options options) {
    fake = vf_fake_clock_new(&options);
    ticking = vf_fake_clock_resource(fake);
}

VF_BEFORE_EACH {
    start((vf_fake_clock_options){0});
    fired = "";
}

static void note(void *name) {
    fired = vf_format("%s%s@%d ", fired, (char *)name, (int)vf_clock_monotonic(ticking));
}

VF_TEST(moves_only_when_told_or_slept_on) {
    VF_ASSERT_EQ(vf_clock_wall(ticking), 946684800 * VF_SECOND);
    start((vf_fake_clock_options){.monotonic = 5, .wall = 100});
    vf_fake_clock_advance(fake, 10);
    VF_ASSERT_EQ(vf_clock_sleep(ticking, VF_HOUR), 0);
    VF_ASSERT_EQ(vf_clock_sleep(ticking, -3), 0);
    VF_ASSERT_EQ(vf_clock_monotonic(ticking), 15 + VF_HOUR);
    VF_ASSERT_EQ(vf_clock_wall(ticking), 110 + VF_HOUR);
}

VF_TEST(setting_wall_time_moves_nothing_else) {
    vf_fake_clock_after(fake, 5, note, "a");
    vf_fake_clock_set_wall(fake, INT64_MAX);
    vf_fake_clock_set_wall(fake, -7);
    VF_ASSERT_EQ(vf_clock_monotonic(ticking), 0);
    vf_fake_clock_advance(fake, 4);
    VF_ASSERT_EQ(vf_clock_wall(ticking), -3);
    VF_ASSERT_EQ(fired, "");
}

VF_TEST(time_stops_at_its_limit) {
    vf_fake_clock_every(fake, INT64_MAX - 1, note, "a");
    for (int i = 0; i < 2; i++) vf_fake_clock_advance(fake, INT64_MAX);
    VF_ASSERT_EQ(vf_clock_monotonic(ticking), INT64_MAX);
    VF_ASSERT_EQ(vf_clock_wall(ticking), INT64_MAX);
    VF_ASSERT_EQ(vf_time_add(-2, INT64_MIN), INT64_MIN);
}

VF_TEST(timers_fire_by_time_then_by_age) {
    vf_fake_clock_after(fake, 6, note, "a");
    vf_fake_clock_every(fake, 3, note, "tick");
    vf_fake_clock_after(fake, 6, note, "b");
    vf_fake_clock_after(fake, 0, note, "now");
    vf_fake_clock_after(fake, -1, note, "past");
    VF_ASSERT_EQ(fired, "");
    vf_fake_clock_advance(fake, 0);
    VF_ASSERT_EQ(fired, "now@0 past@0 ");
    vf_clock_sleep(ticking, 8);
    VF_ASSERT_EQ(fired, "now@0 past@0 tick@3 a@6 tick@6 b@6 ");
}

VF_TEST(a_sleep_with_no_time_to_wait_fires_the_timers_that_are_due) {
    vf_fake_clock_after(fake, -1, note, "a");
    vf_fake_clock_after(fake, 1, note, "later");
    VF_ASSERT_EQ(vf_clock_sleep(ticking, 0), 0);
    vf_fake_clock_after(fake, 0, note, "b");
    VF_ASSERT_EQ(vf_clock_sleep_until(ticking, -5), 0);
    VF_ASSERT_EQ(fired, "a@0 b@0 ");
}

VF_TEST(a_cancelled_timer_never_fires) {
    const vf_fake_timer once = vf_fake_clock_after(fake, 1, note, "a"),
                        ticks = vf_fake_clock_every(fake, 2, note, "tick");
    vf_fake_clock_advance(fake, 3);
    VF_ASSERT(!vf_fake_clock_cancel(fake, once));
    VF_ASSERT(vf_fake_clock_cancel(fake, ticks));
    VF_ASSERT(!vf_fake_clock_cancel(fake, ticks));
    VF_ASSERT(!vf_fake_clock_cancel(fake, (vf_fake_timer){0}));
    VF_ASSERT(!vf_fake_clock_cancel(fake, (vf_fake_timer){SIZE_MAX / 2}));
    vf_fake_clock_advance(fake, 10);
    VF_ASSERT_EQ(fired, "a@1 tick@2 ");
}

static void set_timer_and_sleep(void *name) {
    vf_fake_clock_after(fake, 1, note, name);
    vf_clock_sleep(ticking, 20);
}

VF_TEST(a_timer_may_use_the_clock) {
    vf_fake_clock_after(fake, 2, set_timer_and_sleep, "inner");
    vf_fake_clock_after(fake, 9, note, "later");
    vf_fake_clock_advance(fake, 10);
    VF_ASSERT_EQ(fired, "inner@3 later@9 ");
    VF_ASSERT_EQ(vf_clock_monotonic(ticking), 22);
}

static void check_time(void *due) {
    VF_ASSERT_EQ(vf_clock_monotonic(ticking), *(int64_t *)due);
    *(int64_t *)due = -1;
}

VF_TEST(many_timers_each_fire_at_their_time) {
    const vf_random random = vf_fake_random_resource(vf_fake_random_new(NULL));
    int64_t *due = vf_alloc(5000 * sizeof *due);
    for (int i = 0; i < 5000; i++) {
        vf_random_between(random, 0, 1000, &due[i]);
        vf_fake_clock_after(fake, due[i], check_time, &due[i]);
    }
    vf_fake_clock_advance(fake, 1000);
    for (int i = 0; i < 5000; i++) VF_ASSERT_EQ(due[i], -1);
}

VF_TEST(a_failed_sleep_lasts_half_its_time) {
    vf_fake_clock_fail(fake, "sleep");
    VF_ASSERT_EQ(vf_clock_sleep(ticking, 0), 0);
    VF_ASSERT_EQ(vf_clock_sleep_until(ticking, 2), 0);
    VF_ASSERT_EQ(vf_clock_sleep(ticking, 10), -EINTR);
    VF_ASSERT_EQ(vf_clock_monotonic(ticking), 7);
    VF_ASSERT_EQ(vf_clock_sleep_until(ticking, 9), 0);
    VF_ASSERT_EQ(vf_clock_monotonic(ticking), 9);
}

VF_TEST(misuse_panics) {
    VF_ASSERT_PANICS(VF_ERR_INVALID, vf_fake_clock_advance(fake, -1));
    VF_ASSERT_PANICS(VF_ERR_INVALID, vf_fake_clock_every(fake, 0, note, NULL));
    VF_ASSERT_PANICS(VF_ERR_INVALID, vf_fake_clock_after(fake, 1, NULL, NULL));
    VF_ASSERT_PANICS(VF_ERR_INVALID, start((vf_fake_clock_options){.monotonic = -1}));
}

static void *sleep_a_second(void *woken) {
    VF_ASSERT_EQ(vf_clock_sleep(ticking, VF_SECOND), 0);
    ++*(atomic_int *)woken;
    return NULL;
}

VF_TEST(other_threads_move_the_clock_unless_they_are_held, .variants = "free,held") {
    const bool holds = vf_variant()[0] == 'h';
    start((vf_fake_clock_options){.hold_sleepers = holds});
    atomic_int *woken = vf_alloc(sizeof *woken);
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) pthread_create(&threads[i], NULL, sleep_a_second, woken);
    if (holds) {
        VF_ASSERT_EVENTUALLY(vf_fake_clock_sleepers(fake) == 3);
        vf_fake_clock_advance(fake, VF_SECOND - 1);
        VF_ASSERT_EQ(vf_fake_clock_sleepers(fake), 3);
        VF_ASSERT_EQ(atomic_load(woken), 0);
        vf_clock_sleep(ticking, 1);
    }
    for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
    VF_ASSERT_EQ(vf_fake_clock_sleepers(fake), 0);
    VF_ASSERT_EQ(vf_clock_monotonic(ticking), (holds ? 1 : 3) * VF_SECOND);
}
