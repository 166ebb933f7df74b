/* Moving the fake clock, and its timers. */
#include "clock.h"

#include <vfake/check/death.h>
#include <vfake/check/lock.h>
#include <vfake/check/scope.h>

static void set_times(void *context, const void *times, size_t size) {
    vf_fake_clock *fake = context;
    vf_fakes_lock();
    fake->times = *(const clock_times *)times;
    vf_waiters_wake(&fake->sleepers, fake->times.now);
    vf_death_log(fake->born, set_times, fake, times, size);
    vf_fakes_unlock();
}

/* A timer or another thread may have gone past that time already. */
static void show_time(vf_fake_clock *fake, int64_t time) {
    if (time <= fake->times.now) return;
    const clock_times times = {time, vf_time_add(fake->times.wall, time - fake->times.now)};
    set_times(fake, &times, sizeof times);
}

/* A timer that fired in a death test's child must not fire again. One that the child set ended with
 * the child, as its context may have. */
static void drop_fired_timer(void *context, const void *bytes, size_t size) {
    (void)size;
    vf_fake_clock *fake = context;
    clock_timer timer = *(const clock_timer *)bytes;
    vf_fakes_lock();
    if (vf_timers_is_pending(&fake->timers, timer.id))
        vf_timers_take(&fake->timers, timer.due, &timer);
    vf_fakes_unlock();
}

void vf_fake_clock_run_until(vf_fake_clock *fake, int64_t until) {
    for (clock_timer timer; vf_timers_take(&fake->timers, until, &timer);) {
        vf_death_log(fake->born, drop_fired_timer, fake, &timer, sizeof timer);
        show_time(fake, timer.due);
        vf_fakes_unlock();
        vf_call_out(timer.function, timer.context);
        vf_fakes_lock();
    }
    show_time(fake, until);
}

void vf_fake_clock_advance(vf_fake_clock *fake, int64_t duration) {
    if (duration < 0)
        vf_panic(VF_ERR_INVALID, "vf_fake_clock_advance by a negative duration: only wall time can "
                                 "go back, with vf_fake_clock_set_wall");
    vf_fakes_lock();
    vf_fake_clock_run_until(fake, vf_time_add(fake->times.now, duration));
    vf_fakes_unlock();
    vf_fake_clock_tell_pacer(fake);
}

void vf_fake_clock_set_wall(vf_fake_clock *fake, int64_t wall) {
    vf_fakes_lock();
    set_times(fake, &(clock_times){fake->times.now, wall}, sizeof(clock_times));
    vf_fakes_unlock();
    vf_fake_clock_tell_pacer(fake);
}

static vf_fake_timer set_timer(vf_fake_clock *fake, int64_t delay, clock_timer timer) {
    if (!timer.function) vf_panic(VF_ERR_INVALID, "a fake clock's timer was given a null function");
    vf_fakes_lock();
    timer.due = vf_time_add(fake->times.now, delay > 0 ? delay : 0);
    const size_t id = vf_timers_add(&fake->timers, timer);
    vf_fakes_unlock();
    vf_fake_clock_tell_pacer(fake);
    return (vf_fake_timer){id};
}

vf_fake_timer vf_fake_clock_after(vf_fake_clock *fake, int64_t delay,
                                  void (*function)(void *context), void *context) {
    return set_timer(fake, delay, (clock_timer){.function = function, .context = context});
}

vf_fake_timer vf_fake_clock_every(vf_fake_clock *fake, int64_t period,
                                  void (*function)(void *context), void *context) {
    if (period <= 0) vf_panic(VF_ERR_INVALID, "vf_fake_clock_every needs a positive period");
    return set_timer(fake, period,
                     (clock_timer){.period = period, .function = function, .context = context});
}

static void cancel_timer_again(void *fake, const void *timer, size_t size) {
    (void)size;
    vf_fake_clock_cancel(fake, *(const vf_fake_timer *)timer);
}

bool vf_fake_clock_cancel(vf_fake_clock *fake, vf_fake_timer timer) {
    vf_fakes_lock();
    const bool was_pending = vf_timers_cancel(&fake->timers, timer.id);
    vf_death_log(fake->born, cancel_timer_again, fake, &timer, sizeof timer);
    vf_fakes_unlock();
    return was_pending;
}
