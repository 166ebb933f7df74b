/* The fake clock's timers, in the order they will fire. A zeroed clock_timers is empty. */
#ifndef VFAKE_FAKES_CLOCK_TIMERS_H
#define VFAKE_FAKES_CLOCK_TIMERS_H

#include <stdbool.h>

#include <vfake/check/containers.h>

typedef struct {
    int64_t due;
    int64_t period; /* With 0 it fires once. */
    void (*function)(void *context);
    void *context;
    size_t id; /* set by vf_timers_add */
} clock_timer;

typedef struct {
    VF_ARRAY(clock_timer) heap;
    VF_ARRAY(bool) is_pending; /* by id, less one */
} clock_timers;

/* Returns its id, which is never 0. */
size_t vf_timers_add(clock_timers *timers, clock_timer timer);
bool vf_timers_is_pending(const clock_timers *timers, size_t id);
bool vf_timers_cancel(clock_timers *timers, size_t id);

/* When the first timer is due, or `latest` if that is sooner. */
int64_t vf_timers_next_due(clock_timers *timers, int64_t latest);

/* Takes the first timer, if it is due by then. A periodic one is set again. */
bool vf_timers_take(clock_timers *timers, int64_t by, clock_timer *timer);

void vf_timers_free(clock_timers *timers);

#endif
