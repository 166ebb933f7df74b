/* What the core needs from the platform: locks and per-thread variables. */
#ifndef VFAKE_CORE_PLATFORM_H
#define VFAKE_CORE_PLATFORM_H

#include <pthread.h>
#include <stdbool.h>

#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#define VF_SINGLE_THREADED __libc_single_threaded
#else
#define VF_SINGLE_THREADED false
#endif

#define VF_THREAD_LOCAL _Thread_local

/* Costs nothing until the process has a second thread, so never start one while holding it. */
typedef struct vf_lock {
    pthread_mutex_t mutex;
    bool taken;
} vf_lock;

#define VF_LOCK_INIT \
    { .mutex = PTHREAD_MUTEX_INITIALIZER }

static inline void vf_lock_acquire(vf_lock *lock) {
    if (VF_SINGLE_THREADED) return;
    pthread_mutex_lock(&lock->mutex);
    lock->taken = true;
}

static inline void vf_lock_release(vf_lock *lock) {
    if (!lock->taken) return;
    lock->taken = false;
    pthread_mutex_unlock(&lock->mutex);
}

#endif
