/* What the core needs from the platform: locks, per-thread variables and formatting. There are two
 * platforms, Linux and bare metal; their code is in the folders named posix and bare. */
#ifndef VFAKE_CORE_PLATFORM_H
#define VFAKE_CORE_PLATFORM_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

#ifdef __unix__

#include <pthread.h>

#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#define VF_SINGLE_THREADED __libc_single_threaded
#else
#define VF_SINGLE_THREADED false
#endif

#define VF_BARE_METAL false
#define VF_THREAD_LOCAL _Thread_local

/* A 64-bit value that another process reads as it changes. */
#define VF_SHARED_64 _Alignas(8) _Atomic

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

/* Calls `after` in both the parent and the child. */
static inline void vf_core_around_fork(void (*before)(void), void (*after)(void)) {
    pthread_atfork(before, after, after);
}

static inline void vf_write_error(const char *text) { fputs(text, stderr); }

#define vf_vsnprintf vsnprintf

#else

#include <string.h>
#include <unistd.h>

#define VF_SINGLE_THREADED true
#define VF_BARE_METAL true
#define VF_THREAD_LOCAL
#define VF_SHARED_64

typedef struct vf_lock {
    bool taken;
} vf_lock;

#define VF_LOCK_INIT \
    { false }

static inline void vf_lock_acquire(vf_lock *lock) { (void)lock; }

static inline void vf_lock_release(vf_lock *lock) { (void)lock; }

static inline void vf_core_around_fork(void (*before)(void), void (*after)(void)) {
    (void)before;
    (void)after;
}

/* Going through stdio would cost 3 KB of flash. */
static inline void vf_write_error(const char *text) { write(STDERR_FILENO, text, strlen(text)); }

/* vsnprintf, with the length modifiers z, t and j, which newlib is often built without. */
int vf_vsnprintf(char *out, size_t size, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

#endif

#endif
