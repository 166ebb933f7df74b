/* Other forms of the listed functions of time, which libc builds by calls that stay inside it.
 * glibc and musl both build C11's threads on the types of pthreads. */
#include <sys/time.h>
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
VF_ALIAS(int, cnd_signal, (pthread_cond_t *condition), as_thread_status(vf_entry_pthread_cond_signal(condition)));
VF_ALIAS(int, cnd_broadcast, (pthread_cond_t *condition), as_thread_status(vf_entry_pthread_cond_broadcast(condition)));
VF_WATCHED_ALIAS(int, cnd_wait, (pthread_cond_t *condition, pthread_mutex_t *mutex), (condition, mutex),
             as_thread_status(vf_entry_pthread_cond_wait(condition, mutex)));
TIMED_ALIAS(cnd_timedwait, (pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *deadline),
             (condition, mutex, deadline),
             as_thread_status(vf_entry_pthread_cond_timedwait(condition, mutex, deadline)));
TIMED_ALIAS(mtx_timedlock, (pthread_mutex_t *mutex, const struct timespec *deadline), (mutex, deadline),
             as_thread_status(vf_entry_pthread_mutex_timedlock(mutex, deadline)));

VF_WATCHED_ALIAS(int, sigwaitinfo, (const void *wanted, void *details), (wanted, details),
             vf_entry_sigtimedwait(wanted, details, NULL));

// clang-format on

static unsigned vf_alias_ualarm(unsigned first, unsigned interval) {
    struct itimerval setting = {{0, (suseconds_t)interval}, {0, (suseconds_t)first}}, before;
    if (vf_entry_setitimer(ITIMER_REAL, &setting, &before) != 0) return (unsigned)-1;
    return (unsigned)(before.it_value.tv_sec * 1000000 + before.it_value.tv_usec);
}
VF_EXPORT("ualarm", vf_alias_ualarm);

/* This is struct timeb, whose header is on its way out. */
typedef struct {
    long seconds;
    unsigned short milliseconds;
    short zone, is_summer;
} coarse_time;

static int vf_alias_ftime(coarse_time *out) {
    struct timespec now;
    vf_entry_clock_gettime(CLOCK_REALTIME, &now);
    *out = (coarse_time){(long)now.tv_sec, (unsigned short)(now.tv_nsec / VF_MILLISECOND), 0, 0};
    return 0;
}
VF_EXPORT("ftime", vf_alias_ftime);
