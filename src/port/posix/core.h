#ifndef VFAKE_PORT_POSIX_CORE_H
#define VFAKE_PORT_POSIX_CORE_H

#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* Defining VF_POSIX_ONLY builds for Linux as for any other POSIX system. */
#if defined(__linux__) && !defined(VF_POSIX_ONLY)
#define VF_LINUX_EXTRAS 1
#else
#define VF_LINUX_EXTRAS 0
#endif

#if VF_LINUX_EXTRAS && __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#define VF_SINGLE_THREADED __libc_single_threaded
#else
#define VF_SINGLE_THREADED false
#endif

/* Opens a file only to name it. Without Linux's flag, that needs the right to read the file. */
#if VF_LINUX_EXTRAS
#define VF_OPEN_TO_LOCATE O_PATH
#else
#define VF_OPEN_TO_LOCATE (O_RDONLY | O_NONBLOCK)
#endif

/* Gives the length of the path of an open file, or a negative errno. `size` is at least 1024. */
int vf_os_descriptor_path(int descriptor, char *path, size_t size);

#ifdef __APPLE__
#define st_atim st_atimespec
#define st_mtim st_mtimespec
#endif

#define VF_READS_CODE VF_LINUX_EXTRAS
#define VF_SMALL_MEMORY 0
#define VF_THREAD_LOCAL _Thread_local

/* The lock costs nothing until the process has a second thread, so never start one while holding
 * it. */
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

#define vf_scheduler_lock() ((void)0)
#define vf_scheduler_unlock() ((void)0)

static inline void vf_core_around_fork(void (*enter)(void), void (*leave)(void)) {
    pthread_atfork(enter, leave, leave);
}

/* The block can go to realloc and free. */
static inline void *vf_allocate_aligned(size_t size, size_t alignment) {
    void *block = NULL;
    const int error = posix_memalign(&block, alignment, size);
    if (error) errno = error;
    return error ? NULL : block;
}

static inline void vf_write_error(const char *text) { fputs(text, stderr); }

#define vf_vsnprintf vsnprintf

#endif
