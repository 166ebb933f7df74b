/* The fake clock's methods, and its beginning and end. */
#include "clock.h"

#include <vfake/check/death.h>
#include <vfake/check/lock.h>
#include <vfake/check/scope.h>

_Atomic(const vf_detail_clock_pacer *) vf_detail_clock_pacer_now;

enum { CLOCK_SLEEP, CLOCK_SLEEP_UNTIL };
static const vf_operation clock_operations[] = {{"clock.sleep", EINTR, false},
                                                {"clock.sleep_until", EINTR, false}};

static clock_times read_times(vf_clock self) {
    const vf_fake_clock *fake = VF_PROVIDER(vf_fake_clock, self);
    vf_fakes_lock();
    const clock_times times = fake->times;
    vf_fakes_unlock();
    return times;
}

static int64_t fake_monotonic(vf_clock self) {
    const vf_detail_clock_pacer *pacer = vf_detail_clock_pacer_now;
    if (pacer) pacer->was_read(VF_PROVIDER(vf_fake_clock, self));
    return read_times(self).now;
}

static int64_t fake_wall(vf_clock self) { return read_times(self).wall; }

static bool holds_this_thread(const vf_fake_clock *fake) {
    return fake->free_thread && fake->free_thread != vf_fakes_thread();
}

static int sleep_on_fake(vf_clock self, size_t operation, int64_t time) {
    vf_fake_clock *fake = VF_PROVIDER(vf_fake_clock, self);
    const vf_detail_clock_pacer *pacer = vf_detail_clock_pacer_now;
    vf_fakes_test_cancel();
    int64_t deadline = operation == CLOCK_SLEEP ? vf_time_add(read_times(self).now, time) : time;
    if (pacer && !holds_this_thread(fake)) pacer->await_turn(fake, deadline, NULL, NULL);
    vf_fakes_lock();
    const int64_t start = fake->times.now;
    if (deadline < start) deadline = start;
    const int error = deadline > start ? vf_failures_check(&fake->failures, operation) : 0;
    if (error) deadline -= (deadline - start) / 2;
    vf_fake_clock_run_until(fake, holds_this_thread(fake) ? start : deadline);
    if (deadline > fake->times.now) vf_waiters_wait(&fake->sleepers, deadline);
    vf_fakes_unlock();
    vf_fake_clock_tell_pacer(fake);
    return error;
}

static int fake_sleep(vf_clock self, int64_t duration) {
    return sleep_on_fake(self, CLOCK_SLEEP, duration);
}

static int fake_sleep_until(vf_clock self, int64_t deadline) {
    return sleep_on_fake(self, CLOCK_SLEEP_UNTIL, deadline);
}

/* Time stops at each timer, since a timer may bring what the caller waits for. */
static int fake_wait_until(vf_clock self, int64_t deadline, bool (*is_over)(void *context),
                           void *context) {
    vf_fake_clock *fake = VF_PROVIDER(vf_fake_clock, self);
    const vf_detail_clock_pacer *pacer = vf_detail_clock_pacer_now;
    if (pacer && pacer->await_turn(fake, deadline, is_over, context)) return 0;
    for (;;) {
        vf_fakes_test_cancel();
        const bool is_last_chance = fake_monotonic(self) >= deadline;
        if (is_over(context)) return 0;
        if (is_last_chance) return -ETIMEDOUT;
        bool has_ended = false;
        vf_fakes_lock();
        if (!holds_this_thread(fake))
            vf_fake_clock_run_until(fake, vf_timers_next_due(&fake->timers, deadline));
        else if (deadline > fake->times.now)
            has_ended = vf_waiters_poll(&fake->sleepers, deadline, is_over, context);
        vf_fakes_unlock();
        vf_fake_clock_tell_pacer(fake);
        if (has_ended) return 0;
    }
}

static void tear_down_clock(void *context) {
    vf_fake_clock *fake = context;
    vf_fakes_lock();
    const size_t sleepers = vf_waiters_abandon(&fake->sleepers);
    vf_timers_free(&fake->timers);
    vf_fakes_unlock();
    if (sleepers > 0)
        vf_report_unmet(VF_UNMET_RELEASE, NULL,
                        "threads still asleep on a fake clock when the test ended: %zu\n"
                        "    advance the clock past their sleeps, or cancel them, and join them",
                        sleepers);
}

vf_fake_clock *vf_fake_clock_new(const vf_fake_clock_options *options) {
    const vf_fake_clock_options chosen = options ? *options : (vf_fake_clock_options){0};
    if (chosen.monotonic < 0)
        vf_panic(VF_ERR_INVALID, "vf_fake_clock_new: .monotonic can't be negative");
    vf_fake_clock *fake =
        VF_NEW(vf_fake_clock,
               .impl = {.monotonic = fake_monotonic,
                        .wall = fake_wall,
                        .sleep = fake_sleep,
                        .sleep_until = fake_sleep_until,
                        .wait_until = fake_wait_until},
               .failures = VF_FAILURES(clock_operations), .born = vf_death_depth(),
               .free_thread = chosen.hold_sleepers ? vf_fakes_thread() : NULL,
               .times = {chosen.monotonic, chosen.wall ? chosen.wall : 946684800 * VF_SECOND});
    vf_list_init(&fake->sleepers.list);
    vf_at_teardown(tear_down_clock, fake);
    return fake;
}

vf_clock vf_fake_clock_resource(vf_fake_clock *fake) {
    return vf_clock_create_custom(0, &fake->impl);
}

vf_failures *vf_fake_clock_failures(vf_fake_clock *fake) { return &fake->failures; }

size_t vf_fake_clock_sleepers(vf_fake_clock *fake) {
    vf_fakes_lock();
    const size_t sleepers = fake->sleepers.count + fake->held_by_pacer;
    vf_fakes_unlock();
    return sleepers;
}

/* ---- For the pacer ---- */

vf_fake_clock *vf_detail_fake_clock_of(vf_clock clock) {
    return clock.impl->sleep == fake_sleep ? VF_PROVIDER(vf_fake_clock, clock) : NULL;
}

vf_detail_clock_view vf_detail_view_clock(vf_fake_clock *fake) {
    vf_fakes_lock();
    const vf_detail_clock_view view = {.now = fake->times.now,
                                       .next_timer = vf_timers_next_due(&fake->timers, INT64_MAX),
                                       .next_sleeper = vf_waiters_next_due(&fake->sleepers),
                                       .holds_sleepers = fake->free_thread != NULL,
                                       .holds_this_thread = holds_this_thread(fake)};
    vf_fakes_unlock();
    return view;
}

void vf_detail_count_held_wait(vf_fake_clock *fake, bool begins) {
    vf_fakes_lock();
    fake->held_by_pacer = begins ? fake->held_by_pacer + 1 : fake->held_by_pacer - 1;
    vf_fakes_unlock();
}

void vf_fake_clock_tell_pacer(vf_fake_clock *fake) {
    const vf_detail_clock_pacer *pacer = vf_detail_clock_pacer_now;
    if (pacer) pacer->has_changed(fake);
}
