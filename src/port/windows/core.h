/* This header does without <windows.h>, whose macros would reach every source. */
#ifndef VFAKE_PORT_WINDOWS_CORE_H
#define VFAKE_PORT_WINDOWS_CORE_H

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>

#define VF_SINGLE_THREADED false
#define VF_READS_CODE 0
#define VF_SMALL_MEMORY 0
#define VF_THREAD_LOCAL _Thread_local

typedef struct vf_lock {
    void *state; /* This is an SRWLOCK. */
} vf_lock;

#define VF_LOCK_INIT \
    { NULL }

void vf_lock_acquire(vf_lock *lock);
void vf_lock_release(vf_lock *lock);

#define vf_scheduler_lock() ((void)0)
#define vf_scheduler_unlock() ((void)0)

static inline void vf_core_around_fork(void (*enter)(void), void (*leave)(void)) {
    (void)enter;
    (void)leave;
}

/* Windows has no aligned block that free can take. */
static inline void *vf_allocate_aligned(size_t size, size_t alignment) {
    (void)size;
    (void)alignment;
    errno = ENOMEM;
    return NULL;
}

static inline void vf_write_error(const char *text) { fputs(text, stderr); }

#define vf_vsnprintf vsnprintf

#endif
