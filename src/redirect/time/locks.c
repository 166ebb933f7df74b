/* Timed waits on condition variables, mutexes and semaphores. */
#include "check/lock.h"
#include "redirect/time/waits.h"

/* Gives what the attempt answered, or -ETIMEDOUT. */
static vf_reply wait_on_object(vf_timed_wait wait, int clock, const struct timespec *deadline) {
    const vf_reply error = vf_deadline_at(clock, deadline, &wait.clock, &wait.deadline);
    if (error) return error;
    return vf_wait_timed(&wait) || wait.answer ? wait.answer : -ETIMEDOUT;
}

static bool was_signalled(vf_timed_wait *wait) {
    vf_lock_library();
    const bool is_signalled = wait->is_signalled;
    vf_unlock_library();
    return is_signalled;
}

/* No function tells a condition variable's clock, and it may have been made before the redirect. */
static int clock_of(const pthread_cond_t *condition) {
#ifdef __GLIBC__
    enum { MONOTONIC_BIT = 2 };
    return __atomic_load_n(&condition->__data.__wrefs, __ATOMIC_RELAXED) & MONOTONIC_BIT
               ? CLOCK_MONOTONIC
               : CLOCK_REALTIME;
#else
    return condition->__u.__i[4];
#endif
}

vf_reply vf_serve_pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                         int clock, const struct timespec *deadline) {
    const vf_timed_wait wait = {.attempt = was_signalled, .subject = condition, .mutex = mutex};
    return vf_reply_as_number(wait_on_object(wait, clock, deadline));
}

vf_reply vf_serve_pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                         const struct timespec *deadline) {
    return vf_serve_pthread_cond_clockwait(condition, mutex, clock_of(condition), deadline);
}

/* The real call follows, for the threads that wait with no deadline. POSIX lets one signal wake
 * more than one thread. */
vf_reply vf_serve_pthread_cond_signal(pthread_cond_t *condition) {
    vf_waits_signal(condition, false);
    return VF_PASS;
}

vf_reply vf_serve_pthread_cond_broadcast(pthread_cond_t *condition) {
    vf_waits_signal(condition, true);
    return VF_PASS;
}

static bool took_mutex(vf_timed_wait *wait) {
    const int error = pthread_mutex_trylock(wait->subject);
    wait->answer = error == EBUSY ? 0 : -error;
    return error != EBUSY;
}

vf_reply vf_serve_pthread_mutex_clocklock(pthread_mutex_t *mutex, int clock,
                                          const struct timespec *deadline) {
    const vf_timed_wait wait = {.attempt = took_mutex, .subject = mutex};
    return vf_reply_as_number(wait_on_object(wait, clock, deadline));
}

vf_reply vf_serve_pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *deadline) {
    return vf_serve_pthread_mutex_clocklock(mutex, CLOCK_REALTIME, deadline);
}

static bool took_semaphore(vf_timed_wait *wait) { return sem_trywait(wait->subject) == 0; }

vf_reply vf_serve_sem_clockwait(sem_t *semaphore, int clock, const struct timespec *deadline) {
    return wait_on_object((vf_timed_wait){.attempt = took_semaphore, .subject = semaphore}, clock,
                          deadline);
}

vf_reply vf_serve_sem_timedwait(sem_t *semaphore, const struct timespec *deadline) {
    return vf_serve_sem_clockwait(semaphore, CLOCK_REALTIME, deadline);
}
