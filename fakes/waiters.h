/* The threads that wait in one fake. Hold the fakes' lock for every call. */
#ifndef VFAKE_FAKES_WAITERS_H
#define VFAKE_FAKES_WAITERS_H

#include <vfake/check/containers.h>

typedef struct {
    vf_link list; /* Start it with vf_list_init. */
    size_t count;
} fake_waiters;

/* Blocks until vf_waiters_wake is given a time of `due` or later. It is a cancellation point. */
void vf_waiters_wait(fake_waiters *waiters, int64_t due);

/* The same, but it also ends as soon as is_over(context) is true. Returns whether it was. */
bool vf_waiters_poll(fake_waiters *waiters, int64_t due, bool (*is_over)(void *context),
                     void *context);

void vf_waiters_wake(fake_waiters *waiters, int64_t time);

/* The earliest `due` of all, or INT64_MAX. */
int64_t vf_waiters_next_due(const fake_waiters *waiters);

/* For teardown: the threads never wake, and never touch the fake again. Returns their number. */
size_t vf_waiters_abandon(fake_waiters *waiters);

#endif
