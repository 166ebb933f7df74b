/* The fake clock's timers, in the order they will fire. A zeroed vf_timers is empty. */
#ifndef VFAKE_FAKES_CLOCK_TIMERS_H
#define VFAKE_FAKES_CLOCK_TIMERS_H

#include <stdbool.h>

#include "check/containers.h"

typedef struct vf_timer {
    int64_t due;
    int64_t period; /* 0 fires once */
    void (*function)(void *context);
    void *context;
    bool *sleeper; /* instead of a function: the flag of a held thread */
    size_t id;     /* set by vf_timers_add */
} vf_timer;

typedef struct vf_timers {
    VF_ARRAY(vf_timer) heap;
    VF_ARRAY(bool) is_pending; /* by id, less one */
} vf_timers;

/* Returns its id, which is never 0. */
size_t vf_timers_add(vf_timers *timers, vf_timer timer);
bool vf_timers_cancel(vf_timers *timers, size_t id);

/* Takes the first timer, if it is due by then. A periodic one is set again. */
bool vf_timers_take(vf_timers *timers, int64_t by, vf_timer *timer);

void vf_timers_free(vf_timers *timers);

#endif
