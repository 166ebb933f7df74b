/* The one lock that the test library and all fakes share, and a way to wait under it. C11 and
 * C++17.
 *
 * The lock is recursive, so a fake that holds it may call another fake, vf_fault or
 * vf_record_failure. A forked child never inherits it from another thread. While you hold it, do
 * not call the code under test, start a thread, assert or panic. */
#ifndef VFAKE_CHECK_LOCK_H
#define VFAKE_CHECK_LOCK_H

#include <stdbool.h>

#include <vfake/detail/macros.h>

VF_DETAIL_BEGIN_C

/* Unlocking what this thread has not locked panics with VF_ERR_INVALID. A test that ends with the
 * lock held fails. */
void vf_fakes_lock(void);
void vf_fakes_unlock(void);

/* Gives the lock up until some thread calls vf_fakes_wake, and then takes it again. Call it with
 * the lock held, in a loop that tests what you wait for.
 *
 * It is a cancellation point. A thread that is cancelled here calls on_cancel(context) with the
 * lock held, unless that is NULL, and then gives the lock up for good. Where there are no threads
 * it does the same, and panics. */
void vf_fakes_wait(void (*on_cancel)(void *context), void *context);

/* For an event that no thread announces. It gives the lock up, calls ask(question), and pauses for
 * about a real millisecond if the answer is false. Then it takes the lock again and returns the
 * answer. A thread that is cancelled meanwhile is treated as in vf_fakes_wait. */
bool vf_fakes_poll(bool (*ask)(void *question), void *question, void (*on_cancel)(void *context),
                   void *context);

/* Wakes every thread that is in vf_fakes_wait. Call it with the lock held. */
void vf_fakes_wake(void);

/* A cancellation point, for a faked call that is one even when it need not wait. Call it without
 * the lock. */
void vf_fakes_test_cancel(void);

/* A value that tells this thread from every other that is running. */
const void *vf_fakes_thread(void);

/* True if libc says that the process has never had a second thread, so a wait could never end. */
bool vf_fakes_is_alone(void);

VF_DETAIL_END_C

#endif
