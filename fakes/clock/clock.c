#include <vfake/check/scope.h>
#include <vfake/fakes/clock.h>

#include "../wake.h"
#include "check/own.h"
#include "timers.h"

enum { CLOCK_SLEEP, CLOCK_SLEEP_UNTIL };
static const vf_operation clock_operations[] = {{"clock.sleep", EINTR, false},
                                                {"clock.sleep_until", EINTR, false}};

struct vf_fake_clock {
    vf_clock_impl impl;
    vf_failures failures;
    const char *free_thread; /* the one that is not held; NULL if none is */
    vf_lock lock;
    int64_t now, wall;
    size_t sleepers;
    vf_timers timers;
};

/* Its address tells threads apart. */
static VF_THREAD_LOCAL char this_clock_thread;

static int64_t read_time(vf_fake_clock *fake, const int64_t *time) {
    vf_own_lock(&fake->lock);
    const int64_t value = *time;
    vf_own_unlock(&fake->lock);
    return value;
}

static int64_t fake_monotonic(vf_clock self) {
    vf_fake_clock *fake = VF_PROVIDER(vf_fake_clock, self);
    return read_time(fake, &fake->now);
}

static int64_t fake_wall(vf_clock self) {
    vf_fake_clock *fake = VF_PROVIDER(vf_fake_clock, self);
    return read_time(fake, &fake->wall);
}

/* A timer or another thread may have gone past that time already. */
static void show_time(vf_fake_clock *fake, int64_t time) {
    if (time <= fake->now) return;
    fake->wall = vf_time_add(fake->wall, time - fake->now);
    fake->now = time;
}

static void advance_and_unlock(vf_fake_clock *fake, int64_t until) {
    for (vf_timer timer; vf_timers_take(&fake->timers, until, &timer);) {
        show_time(fake, timer.due);
        if (timer.sleeper) {
            fake->sleepers--;
            vf_wake(timer.sleeper);
            continue;
        }
        vf_own_unlock(&fake->lock);
        timer.function(timer.context);
        vf_own_lock(&fake->lock);
    }
    show_time(fake, until);
    vf_own_unlock(&fake->lock);
}

static int sleep_on_fake(vf_clock self, size_t operation, int64_t time) {
    vf_fake_clock *fake = VF_PROVIDER(vf_fake_clock, self);
    vf_own_lock(&fake->lock);
    int64_t deadline = operation == CLOCK_SLEEP ? vf_time_add(fake->now, time) : time;
    if (deadline <= fake->now) {
        vf_own_unlock(&fake->lock);
        return 0;
    }
    const int error = vf_failures_check(&fake->failures, operation);
    if (error) deadline -= (deadline - fake->now) / 2;
    if (!fake->free_thread || fake->free_thread == &this_clock_thread) {
        advance_and_unlock(fake, deadline);
        return error;
    }
    bool is_woken = false;
    vf_timers_add(&fake->timers, (vf_timer){.due = deadline, .sleeper = &is_woken});
    fake->sleepers++;
    vf_own_unlock(&fake->lock);
    vf_wait_for_wake(&is_woken);
    return error;
}

static int fake_sleep(vf_clock self, int64_t duration) {
    return sleep_on_fake(self, CLOCK_SLEEP, duration);
}

static int fake_sleep_until(vf_clock self, int64_t deadline) {
    return sleep_on_fake(self, CLOCK_SLEEP_UNTIL, deadline);
}

static void tear_down_clock(void *context) {
    vf_fake_clock *fake = context;
    vf_own_lock(&fake->lock);
    const size_t sleepers = fake->sleepers;
    vf_timers_free(&fake->timers);
    vf_own_unlock(&fake->lock);
    if (sleepers > 0 && !vf_test_cut_short())
        vf_record_failure(NULL,
                          "threads still asleep on a fake clock when the test ended: %zu\n"
                          "    advance the clock past their sleeps, and join them",
                          sleepers);
}

vf_fake_clock *vf_fake_clock_new(const vf_fake_clock_options *options) {
    const vf_fake_clock_options chosen = options ? *options : (vf_fake_clock_options){0};
    if (chosen.monotonic < 0)
        vf_panic(VF_ERR_INVALID, "vf_fake_clock_new: .monotonic can't be negative");
    vf_fake_clock *fake = VF_NEW(vf_fake_clock,
                                 .impl = {.monotonic = fake_monotonic,
                                          .wall = fake_wall,
                                          .sleep = fake_sleep,
                                          .sleep_until = fake_sleep_until},
                                 .failures = VF_FAILURES(clock_operations),
                                 .free_thread = chosen.hold_sleepers ? &this_clock_thread : NULL,
                                 .lock = VF_LOCK_INIT, .now = chosen.monotonic,
                                 .wall = chosen.wall ? chosen.wall : 946684800 * VF_SECOND);
    vf_at_teardown(tear_down_clock, fake);
    return fake;
}

vf_clock vf_fake_clock_resource(vf_fake_clock *fake) {
    return vf_clock_create_custom(0, &fake->impl);
}

vf_failures *vf_fake_clock_failures(vf_fake_clock *fake) { return &fake->failures; }

void vf_fake_clock_advance(vf_fake_clock *fake, int64_t duration) {
    if (duration < 0)
        vf_panic(VF_ERR_INVALID, "vf_fake_clock_advance by a negative duration: only wall time can "
                                 "go back, with vf_fake_clock_set_wall");
    vf_own_lock(&fake->lock);
    advance_and_unlock(fake, vf_time_add(fake->now, duration));
}

void vf_fake_clock_set_wall(vf_fake_clock *fake, int64_t wall) {
    vf_own_lock(&fake->lock);
    fake->wall = wall;
    vf_own_unlock(&fake->lock);
}

size_t vf_fake_clock_sleepers(vf_fake_clock *fake) {
    vf_own_lock(&fake->lock);
    const size_t sleepers = fake->sleepers;
    vf_own_unlock(&fake->lock);
    return sleepers;
}

static vf_fake_timer set_timer(vf_fake_clock *fake, int64_t delay, vf_timer timer) {
    if (!timer.function) vf_panic(VF_ERR_INVALID, "a fake clock's timer was given a null function");
    vf_own_lock(&fake->lock);
    timer.due = vf_time_add(fake->now, delay > 0 ? delay : 0);
    const size_t id = vf_timers_add(&fake->timers, timer);
    vf_own_unlock(&fake->lock);
    return (vf_fake_timer){id};
}

vf_fake_timer vf_fake_clock_after(vf_fake_clock *fake, int64_t delay,
                                  void (*function)(void *context), void *context) {
    return set_timer(fake, delay, (vf_timer){.function = function, .context = context});
}

vf_fake_timer vf_fake_clock_every(vf_fake_clock *fake, int64_t period,
                                  void (*function)(void *context), void *context) {
    if (period <= 0) vf_panic(VF_ERR_INVALID, "vf_fake_clock_every needs a positive period");
    return set_timer(fake, period,
                     (vf_timer){.period = period, .function = function, .context = context});
}

bool vf_fake_clock_cancel(vf_fake_clock *fake, vf_fake_timer timer) {
    vf_own_lock(&fake->lock);
    const bool was_pending = vf_timers_cancel(&fake->timers, timer.id);
    vf_own_unlock(&fake->lock);
    return was_pending;
}
