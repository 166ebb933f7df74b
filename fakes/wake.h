/* Blocking inside a fake. The flag is on the waiter's stack, so a thread that is never woken never
 * touches its fake again. */
#ifndef VFAKE_FAKES_WAKE_H
#define VFAKE_FAKES_WAKE_H

#include <stdbool.h>

/* Returns once vf_wake has set the flag. Hold no lock. */
void vf_wait_for_wake(const bool *flag);

/* A lock may be held. */
void vf_wake(bool *flag);

#endif
