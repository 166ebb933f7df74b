/* A clock that moves only when told, or when slept on. C11 and C++17.
 *
 * It is freed when the test ends. Any thread may call these. */
#ifndef VFAKE_FAKES_CLOCK_H
#define VFAKE_FAKES_CLOCK_H

#include <vfake/clock.h>
#include <vfake/fakes/failure.h>

VF_DETAIL_BEGIN_C

typedef struct vf_fake_clock vf_fake_clock;

typedef struct vf_fake_clock_options {
    int64_t monotonic; /* where it starts; not negative */
    int64_t wall;      /* 0 stands for 2000-01-01 00:00 UTC. */

    /* A sleep on any thread but the one that made the clock waits until the clock is advanced to
     * its end. A thread still asleep when the test ends fails the test, and never wakes.
     * vf_clock_wait_until is held alike, and asks about every real millisecond. */
    bool hold_sleepers;
} vf_fake_clock_options;

/* `options` may be NULL, and is copied. */
vf_fake_clock *vf_fake_clock_new(const vf_fake_clock_options *options);
vf_clock vf_fake_clock_resource(vf_fake_clock *fake);

/* Moves both times on, firing the timers and waking the sleepers that fall due on the way. Panics
 * with VF_ERR_INVALID on a negative duration. */
void vf_fake_clock_advance(vf_fake_clock *fake, int64_t duration);

/* Moves wall time alone, either way. No timer fires and no sleeper wakes. */
void vf_fake_clock_set_wall(vf_fake_clock *fake, int64_t wall);

/* How many threads are held. Wait for this before advancing, or a sleep may start too late. */
size_t vf_fake_clock_sleepers(vf_fake_clock *fake);

/* ---- Timers ---- */

/* A zeroed one is no timer. */
typedef struct vf_fake_timer {
    size_t id;
} vf_fake_timer;

/* Calls function(context) once after the delay, or after every period, which must be positive.
 * Timers fire by time, then in the order they were made, on the thread that moves the clock. The
 * clock then shows their time and no lock is held, so they may use it. A timer with a delay of 0 or
 * less fires at the next advance or sleep, even one of 0. */
vf_fake_timer vf_fake_clock_after(vf_fake_clock *fake, int64_t delay,
                                  void (*function)(void *context), void *context);
vf_fake_timer vf_fake_clock_every(vf_fake_clock *fake, int64_t period,
                                  void (*function)(void *context), void *context);

/* Whether this clock's timer had yet to fire; it now never will. */
bool vf_fake_clock_cancel(vf_fake_clock *fake, vf_fake_timer timer);

/* ---- Failures ---- */

/* vf_fake_clock_fail(fake, "sleep", options of vf_failure...)
 *
 * The operations are clock.sleep and clock.sleep_until, with EINTR. A failed sleep lasts half its
 * time, so a loop that resumes it always ends. One that has no time to wait can't fail, and
 * neither can vf_clock_wait_until. */
#define vf_fake_clock_fail(fake, ...) VF_PLAN_FAILURE(vf_fake_clock_failures(fake), __VA_ARGS__)
vf_failures *vf_fake_clock_failures(vf_fake_clock *fake);

VF_DETAIL_END_C

#endif
