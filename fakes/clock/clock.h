/* The fake clock's insides. */
#ifndef VFAKE_FAKES_CLOCK_CLOCK_H
#define VFAKE_FAKES_CLOCK_CLOCK_H

#include <vfake/detail/clock_pacer.h>

#include "../waiters.h"
#include "timers.h"

typedef struct {
    int64_t now, wall;
} clock_times;

struct vf_fake_clock {
    vf_clock_impl impl;
    vf_failures failures;
    unsigned born;
    const void *free_thread; /* With .hold_sleepers, only this thread is not held. */
    clock_times times;
    fake_waiters sleepers;
    size_t held_by_pacer;
    clock_timers timers;
};

/* Moves the clock on to that time, and fires the timers on the way. Hold the lock. */
void vf_fake_clock_run_until(vf_fake_clock *fake, int64_t until);

/* Follows each move of the clock and each new timer. Hold no lock. */
void vf_fake_clock_tell_pacer(vf_fake_clock *fake);

#endif
