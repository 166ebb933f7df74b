/* C11's threads. glibc and musl both build them on the types of pthreads, by calls that stay inside
 * libc. */
#include <threads.h>

#include "redirect/entry/aliases.h"

const char vf_has_thread_aliases;

static int as_thread_status(int error) {
    return error == 0 ? thrd_success : error == ETIMEDOUT ? thrd_timedout : thrd_error;
}

static int as_sleep_status(int error) { return error == 0 ? 0 : error == EINTR ? -1 : -2; }

// clang-format off

#if VF_HAS_NARROW_OFFSETS
#define TIMED_ALIAS(name, ...) VF_WATCHED_ALIAS(int, __##name##64, __VA_ARGS__)
#else
#define TIMED_ALIAS(name, ...) VF_WATCHED_ALIAS(int, name, __VA_ARGS__)
#endif

TIMED_ALIAS(thrd_sleep, (const struct timespec *time, struct timespec *left), (time, left),
             as_sleep_status(vf_entry_clock_nanosleep(CLOCK_REALTIME, 0, time, left)));
VF_WATCHED_ALIAS(int, cnd_signal, (pthread_cond_t *condition), (condition),
             as_thread_status(vf_entry_pthread_cond_signal(condition)));
VF_WATCHED_ALIAS(int, cnd_broadcast, (pthread_cond_t *condition), (condition),
             as_thread_status(vf_entry_pthread_cond_broadcast(condition)));
TIMED_ALIAS(cnd_timedwait, (pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *deadline),
             (condition, mutex, deadline),
             as_thread_status(vf_entry_pthread_cond_timedwait(condition, mutex, deadline)));
TIMED_ALIAS(mtx_timedlock, (pthread_mutex_t *mutex, const struct timespec *deadline), (mutex, deadline),
             as_thread_status(vf_entry_pthread_mutex_timedlock(mutex, deadline)));

// clang-format on
