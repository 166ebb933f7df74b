/* Marks the test library's own calls into libc, so that a mock of malloc, write or any other
 * function, made with the linker's --wrap, neither records nor fails them. Leave before calling
 * user code. */
#ifndef VFAKE_CHECK_OWN_H
#define VFAKE_CHECK_OWN_H

#include "port/own.h"

/* The test library's locks: whatever runs under one is its own. */
static inline void vf_own_lock(vf_lock *lock) {
    vf_own_enter();
    vf_lock_acquire(lock);
}

static inline void vf_own_unlock(vf_lock *lock) {
    vf_lock_release(lock);
    vf_own_leave();
}

#endif
