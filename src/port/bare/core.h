#ifndef VFAKE_PORT_BARE_CORE_H
#define VFAKE_PORT_BARE_CORE_H

#include <malloc.h>
#include <stdarg.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

#include <vfake/bare.h>

#define VF_SINGLE_THREADED true
#define VF_READS_CODE 0
#define VF_SMALL_MEMORY 1
#define VF_THREAD_LOCAL

__attribute__((weak)) __typeof__(vf_rtos_lock) vf_rtos_lock, vf_rtos_unlock;

#define vf_scheduler_lock() (vf_rtos_lock ? vf_rtos_lock() : (void)0)
#define vf_scheduler_unlock() (vf_rtos_unlock ? vf_rtos_unlock() : (void)0)

/* Every lock is the RTOS's one lock. */
typedef struct vf_lock {
    char unused;
} vf_lock;

#define VF_LOCK_INIT \
    { 0 }

static inline void vf_lock_acquire(vf_lock *lock) {
    (void)lock;
    vf_scheduler_lock();
}

static inline void vf_lock_release(vf_lock *lock) {
    (void)lock;
    vf_scheduler_unlock();
}

static inline void vf_core_around_fork(void (*before)(void), void (*after)(void)) {
    (void)before;
    (void)after;
}

static inline void *vf_allocate_aligned(size_t size, size_t alignment) {
    return memalign(alignment, size);
}

/* Going through stdio would cost 3 KB of flash. */
static inline void vf_write_error(const char *text) { write(STDERR_FILENO, text, strlen(text)); }

/* These have C11's formats, which newlib is often built without, but for %a, %n and wide text. */
int vf_snprintf(char *out, size_t size, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
int vf_vsnprintf(char *out, size_t size, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

#endif
