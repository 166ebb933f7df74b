/* The lock of <vfake/check/lock.h>, inline. It costs a counter while the process has one thread,
 * and one atomic exchange after that. */
#ifndef VFAKE_CHECK_LOCK_INTERNAL_H
#define VFAKE_CHECK_LOCK_INTERNAL_H

#include <vfake/check/lock.h>

#include <stdatomic.h>

#include "port/port.h"

/* How many times this thread holds the lock. A signal handler that finds it above 0 has interrupted
 * the library, whose state may be half changed. */
extern VF_THREAD_LOCAL unsigned vf_lock_depth;

extern atomic_bool vf_lock_is_taken;

/* How many threads wait for the lock. They may nap, but they are not blocked. */
extern atomic_uint vf_lock_contenders;

void vf_lock_contend(void);
_Noreturn void vf_refuse_unlock(void);

static inline void vf_lock_library(void) {
    vf_scheduler_lock();
    const bool is_outermost = vf_lock_depth++ == 0;
    atomic_signal_fence(memory_order_seq_cst);
    if (VF_SINGLE_THREADED || !is_outermost) return;
    if (atomic_exchange_explicit(&vf_lock_is_taken, true, memory_order_acquire)) vf_lock_contend();
    if (vf_race_checker.acquire) vf_race_checker.acquire(&vf_lock_is_taken);
}

static inline void vf_unlock_library(void) {
    if (vf_lock_depth == 0) vf_refuse_unlock();
    const unsigned depth = vf_lock_depth - 1;
    if (!VF_SINGLE_THREADED && depth == 0 && vf_race_checker.release)
        vf_race_checker.release(&vf_lock_is_taken);
    if (depth == 0) atomic_store_explicit(&vf_lock_is_taken, false, memory_order_release);
    atomic_signal_fence(memory_order_seq_cst);
    vf_lock_depth = depth;
    vf_scheduler_unlock();
}

#endif
