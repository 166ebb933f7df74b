/* Between libc's times and nanoseconds. */
#ifndef VFAKE_REDIRECT_TIMES_H
#define VFAKE_REDIRECT_TIMES_H

#include <sys/time.h>
#include <time.h>

#include <vfake/clock.h>

static inline bool vf_timespec_is_valid(struct timespec time) {
    return time.tv_nsec >= 0 && time.tv_nsec < VF_SECOND;
}

/* A time that is out of range gives the nearest one that fits. */
static inline int64_t vf_nanoseconds_of(struct timespec time) {
    int64_t whole = 0;
    if (__builtin_mul_overflow((int64_t)time.tv_sec, VF_SECOND, &whole))
        return time.tv_sec > 0 ? INT64_MAX : INT64_MIN;
    return vf_time_add(whole, time.tv_nsec);
}

static inline struct timespec vf_timespec_of(int64_t time) {
    const int64_t rest = time % VF_SECOND;
    return (struct timespec){(time_t)(time / VF_SECOND - (rest < 0)),
                             (long)(rest < 0 ? rest + VF_SECOND : rest)};
}

/* A timeval that is not valid gives a timespec that is not. */
static inline struct timespec vf_timespec_from_timeval(struct timeval time) {
    const bool is_valid = time.tv_usec >= 0 && time.tv_usec < VF_SECOND / VF_MICROSECOND;
    return (struct timespec){time.tv_sec, is_valid ? (long)(time.tv_usec * VF_MICROSECOND) : -1};
}

static inline struct timeval vf_timeval_of(int64_t time) {
    const struct timespec exact = vf_timespec_of(time);
    return (struct timeval){exact.tv_sec, (suseconds_t)(exact.tv_nsec / VF_MICROSECOND)};
}

#endif
