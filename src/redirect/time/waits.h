/* Waiting for something until a deadline on the redirected clock. */
#ifndef VFAKE_REDIRECT_WAITS_H
#define VFAKE_REDIRECT_WAITS_H

#include <vfake/containers/list.h>

#include "redirect/redirect.h"
#include "redirect/time/times.h"

typedef struct vf_timed_wait vf_timed_wait;

struct vf_timed_wait {
    vf_clock clock;
    int64_t deadline; /* monotonic */

    /* Tries once, without blocking, and gives whether the wait is over. It may set `answer`. */
    bool (*attempt)(vf_timed_wait *self);
    void *subject;
    vf_reply answer;

    /* For a condition variable, which is then the subject. The mutex is unlocked for the wait. */
    pthread_mutex_t *mutex;
    bool is_signalled;

    /* The rest belongs to waits.c. */
    vf_link link;
    pid_t thread;
    int64_t step, real_limit;
    uint64_t looked_at;
};

/* Gives whether an attempt succeeded in time. It is a cancellation point. */
bool vf_wait_timed(vf_timed_wait *wait);

/* Ends the oldest wait on that condition variable, or all of them. */
void vf_waits_signal(const pthread_cond_t *condition, bool all);

/* Times every wait out, and returns when none uses the test's clock any more. */
void vf_waits_end(void);

/* The redirected clock and the monotonic deadline, for a time on one of libc's clocks. Gives 0,
 * -EINVAL, or VF_PASS if that clock is real. */
vf_reply vf_deadline_at(int clock_id, const struct timespec *time, vf_clock *clock, int64_t *out);

/* Whether a thread of this process, for which `is_excused` is false, could be running. */
bool vf_any_thread_runs(bool (*is_excused)(pid_t thread));

#endif
