#include "core/locks.h"

#include <stddef.h>

#define FOUR_LOCKS VF_LOCK_INIT, VF_LOCK_INIT, VF_LOCK_INIT, VF_LOCK_INIT

/* The stride keeps the locks of successive factories out of each other's cache lines. */
enum { FACTORY_LOCKS = 16, LOCK_STRIDE = 5 };

static vf_lock core_locks[FACTORY_LOCKS + 1] = {FOUR_LOCKS, FOUR_LOCKS, FOUR_LOCKS, FOUR_LOCKS,
                                                VF_LOCK_INIT};

vf_lock *vf_global_lock(void) { return &core_locks[FACTORY_LOCKS]; }

vf_lock *vf_next_factory_lock(void) {
    static size_t latest;
    vf_lock_acquire(vf_global_lock());
    const size_t index = latest = (latest + LOCK_STRIDE) % FACTORY_LOCKS;
    vf_lock_release(vf_global_lock());
    return &core_locks[index];
}

static void acquire_core_locks(void) {
    for (size_t i = 0; i <= FACTORY_LOCKS; i++) vf_lock_acquire(&core_locks[i]);
}

static void release_core_locks(void) {
    for (size_t i = 0; i <= FACTORY_LOCKS; i++) vf_lock_release(&core_locks[i]);
}

/* A fork takes the locks of later registrations first. Code that holds a lock of its own may call
 * the core, so the core registers as early as it can. */
__attribute__((constructor(101))) static void hold_core_locks_across_fork(void) {
    vf_core_around_fork(acquire_core_locks, release_core_locks);
}
