/* The one lock that the test library and all fakes share, and a way to wait under it. C11 and
 * C++17.
 *
 * The lock is recursive, so a fake that holds it may call another fake, vf_fault or
 * vf_record_failure. A forked child never inherits it from another thread. While you hold it, do
 * not call the code under test, start a thread, assert or panic. */
#ifndef VFAKE_CHECK_LOCK_H
#define VFAKE_CHECK_LOCK_H

#include <vfake/detail/macros.h>

VF_DETAIL_BEGIN_C

void vf_fakes_lock(void);
void vf_fakes_unlock(void);

/* Gives the lock up until some thread calls vf_fakes_wake, and then takes it again. Call it with
 * the lock held, in a loop that tests what you wait for.
 *
 * It is a cancellation point. A thread that is cancelled here calls on_cancel(context) with the
 * lock held, unless that is NULL, and then gives the lock up for good. Where there are no threads
 * it does the same, and panics. */
void vf_fakes_wait(void (*on_cancel)(void *context), void *context);

/* Wakes every thread that is in vf_fakes_wait. Call it with the lock held. */
void vf_fakes_wake(void);

/* A cancellation point, for a faked call that is one even when it need not wait. Call it without
 * the lock. */
void vf_fakes_test_cancel(void);

VF_DETAIL_END_C

#endif
