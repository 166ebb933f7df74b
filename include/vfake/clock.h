/* Time, as a resource: give a library a vf_clock, and its tests need not wait. C11 and C++17. */
#ifndef VFAKE_CLOCK_H
#define VFAKE_CLOCK_H

#include <vfake/detail/platform.h>
#include <vfake/resource.h>

VF_DETAIL_BEGIN_C

/* Times and durations are int64_t nanoseconds, which span 292 years each way. */
#define VF_MICROSECOND INT64_C(1000)
#define VF_MILLISECOND INT64_C(1000000)
#define VF_SECOND INT64_C(1000000000)
#define VF_MINUTE (60 * VF_SECOND)
#define VF_HOUR (60 * VF_MINUTE)

/* monotonic    Time since an arbitrary start. It is never negative and never goes back.
 * wall         Time since 1970-01-01 00:00 UTC. It may jump either way.
 * sleep        Waits at least that long.
 * sleep_until  Waits until monotonic time has reached the deadline.
 * wait_until   Gives 0 as soon as is_over(context) is true. It gives -ETIMEDOUT if that is still
 *              false once the deadline has come. is_over may block, and is called with no lock
 *              held. A provider may leave this method out.
 *
 * A sleep gives 0, or -EINTR if a signal handler ended it early; to resume, use sleep_until. A past
 * deadline, or a duration of 0 or less, gives 0 at once. Each wait is a cancellation point.
 * Providers are safe from several threads. */
#define VF_CLOCK_METHODS                                                      \
    (int64_t, monotonic), (int64_t, wall), (int, sleep, (int64_t, duration)), \
        (int, sleep_until, (int64_t, deadline)),                              \
        (int, wait_until, (int64_t, deadline), (bool (*)(void *), is_over), (void *, context))
VF_RESOURCE(vf_clock, VF_CLOCK_METHODS);

/* CLOCK_MONOTONIC and CLOCK_REALTIME. Its wait_until asks every millisecond. It needs no
 * disposing. */
vf_clock vf_system_clock(void) VF_DETAIL_NEEDS_OS;

/* time + duration, held to the range of int64_t, so that a timeout of INT64_MAX means never. */
VF_DETAIL_INLINE int64_t vf_time_add(int64_t time, int64_t duration) {
    if (duration > 0) return time > INT64_MAX - duration ? INT64_MAX : time + duration;
    return time < INT64_MIN - duration ? INT64_MIN : time + duration;
}

VF_DETAIL_END_C

#endif
