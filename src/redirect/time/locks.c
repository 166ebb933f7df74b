/* Waits on condition variables, locks, semaphores, futexes, threads, signals and message queues. */
#include <limits.h>
#include <mqueue.h>

#include "redirect/time/time.h"

static const struct timespec long_ago;

/* Gives what the attempt answered, or -ETIMEDOUT. A NULL deadline is none. */
static vf_reply wait_until(vf_wait wait, int clock, const struct timespec *deadline) {
    if (!deadline && !vf_waits_for_ever_here(wait.object)) return VF_PASS;
    const vf_reply error = vf_deadline_at(clock, deadline, &wait.deadline);
    return error ? error : vf_wait_for_answer(&wait, -ETIMEDOUT);
}

/* For an attempt whose function gives an errno, of which one means that it must be tried again. */
static bool has_ended_with(vf_wait *wait, int error, int try_again) {
    wait->answer = error == try_again ? 0 : -error;
    return error != try_again;
}

/* The same, for one that gives -1 and sets errno. */
static bool has_returned(vf_wait *wait, int64_t result, int try_again) {
    wait->answer = vf_reply_of(result);
    const bool has_ended = wait->answer != -try_again;
    if (!has_ended) wait->answer = 0;
    return has_ended;
}

/* ---- Condition variables. No function tells their attributes, and they may have been made before
 * the redirect. ---- */

#ifdef __GLIBC__
static bool has_attribute(const pthread_cond_t *condition, unsigned bit) {
    return __atomic_load_n(&condition->__data.__wrefs, __ATOMIC_RELAXED) & bit;
}

static bool is_shared(const pthread_cond_t *condition) { return has_attribute(condition, 1); }

static int clock_of(const pthread_cond_t *condition) {
    return has_attribute(condition, 2) ? CLOCK_MONOTONIC : CLOCK_REALTIME;
}
#else
static bool is_shared(const pthread_cond_t *condition) { return condition->__u.__p[0] != NULL; }

static int clock_of(const pthread_cond_t *condition) { return condition->__u.__i[4]; }
#endif

vf_reply vf_serve_pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                         int clock, const struct timespec *deadline) {
    if (is_shared(condition) && !deadline) return VF_PASS;
    if (is_shared(condition) && vf_time_source().impl && vf_has_child())
        return -vf_refuse_call("another process's signal to a condition variable can't be seen on "
                               "the redirected clock; use a semaphore or a pipe");
    const vf_wait wait = {.signalled_at = condition, .mutex = mutex, .object = condition};
    return vf_reply_as_number(wait_until(wait, clock, deadline));
}

vf_reply vf_serve_pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                         const struct timespec *deadline) {
    return vf_serve_pthread_cond_clockwait(condition, mutex, clock_of(condition), deadline);
}

vf_reply vf_serve_pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex) {
    return vf_serve_pthread_cond_timedwait(condition, mutex, NULL);
}

/* The real call follows, for the threads that wait in libc. POSIX lets one signal wake more than
 * one thread. */
int vf_pass_pthread_cond_signal(pthread_cond_t *condition) {
    vf_waits_signal(condition, 1);
    return vf_real_pthread_cond_signal(condition);
}

int vf_pass_pthread_cond_broadcast(pthread_cond_t *condition) {
    vf_waits_signal(condition, INT_MAX);
    return vf_real_pthread_cond_broadcast(condition);
}

/* ---- Locks. Unlike a try, a timed call tells the lock's owner that it would deadlock. ---- */

static bool prefers_writers(const pthread_rwlock_t *lock) {
#ifdef __GLIBC__
    return lock->__data.__flags == PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP;
#else
    return (void)lock, false;
#endif
}

bool vf_writer_goes_first(const pthread_rwlock_t *lock) {
    return prefers_writers(lock) && vf_waits_listen_at(lock);
}

static bool writers_have_gone(vf_wait *wait) { return !vf_writer_goes_first(wait->subject); }

void vf_await_timed_writers(pthread_rwlock_t *lock) {
    vf_wait_for_answer(&(vf_wait){.deadline.time = VF_NEVER,
                                  .attempt = writers_have_gone,
                                  .subject = lock,
                                  .object = lock},
                       0);
}

static bool took_mutex(vf_wait *wait) {
    return has_ended_with(wait, pthread_mutex_timedlock(wait->subject, &long_ago), ETIMEDOUT);
}

static bool took_read_lock(vf_wait *wait) {
    return writers_have_gone(wait) &&
           has_ended_with(wait, pthread_rwlock_timedrdlock(wait->subject, &long_ago), ETIMEDOUT);
}

static bool took_write_lock(vf_wait *wait) {
    return has_ended_with(wait, pthread_rwlock_timedwrlock(wait->subject, &long_ago), ETIMEDOUT);
}

/* Nothing signals a writer. It listens at the lock so that readers can find it. */
static vf_reply take_lock(bool (*took)(vf_wait *), void *lock, int clock,
                          const struct timespec *deadline) {
    const bool goes_first = took == took_write_lock && prefers_writers(lock);
    const vf_wait wait = {
        .attempt = took, .subject = lock, .signalled_at = goes_first ? lock : NULL, .object = lock};
    return vf_reply_as_number(wait_until(wait, clock, deadline));
}

vf_reply vf_serve_pthread_mutex_clocklock(pthread_mutex_t *mutex, int clock,
                                          const struct timespec *deadline) {
    return take_lock(took_mutex, mutex, clock, deadline);
}

vf_reply vf_serve_pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *deadline) {
    return take_lock(took_mutex, mutex, CLOCK_REALTIME, deadline);
}

vf_reply vf_serve_pthread_rwlock_clockrdlock(void *lock, int clock,
                                             const struct timespec *deadline) {
    return take_lock(took_read_lock, lock, clock, deadline);
}

vf_reply vf_serve_pthread_rwlock_timedrdlock(void *lock, const struct timespec *deadline) {
    return take_lock(took_read_lock, lock, CLOCK_REALTIME, deadline);
}

vf_reply vf_serve_pthread_rwlock_clockwrlock(void *lock, int clock,
                                             const struct timespec *deadline) {
    return take_lock(took_write_lock, lock, clock, deadline);
}

vf_reply vf_serve_pthread_rwlock_timedwrlock(void *lock, const struct timespec *deadline) {
    return take_lock(took_write_lock, lock, CLOCK_REALTIME, deadline);
}

/* ---- Semaphores ---- */

static bool took_semaphore(vf_wait *wait) {
    return has_returned(wait, sem_trywait(wait->subject), EAGAIN);
}

vf_reply vf_serve_sem_clockwait(sem_t *semaphore, int clock, const struct timespec *deadline) {
    const vf_wait wait = {.attempt = took_semaphore,
                          .subject = semaphore,
                          .is_interruptible = true,
                          .restarts = !deadline,
                          .object = semaphore};
    return wait_until(wait, clock, deadline);
}

vf_reply vf_serve_sem_timedwait(sem_t *semaphore, const struct timespec *deadline) {
    return vf_serve_sem_clockwait(semaphore, CLOCK_REALTIME, deadline);
}

vf_reply vf_serve_sem_wait(sem_t *semaphore) { return vf_serve_sem_timedwait(semaphore, NULL); }

/* ---- Futexes ---- */

enum { FUTEX_COMMAND = 0x7F, FUTEX_ON_WALL_CLOCK = 256 };

typedef enum {
    WAIT_FOR = 0,
    WAKE = 1,
    REQUEUE = 3,
    COMPARE_AND_REQUEUE = 4,
    WAKE_WITH_OPERATION = 5,
    LOCK_INHERITING = 6,
    WAIT_UNTIL = 9,
    WAKE_SOME = 10,
    WAIT_FOR_REQUEUE = 11,
    LOCK_INHERITING_ON_CLOCK = 13
} futex_command;

/* A futex's word is watched too, since its waker may call from assembly or from another process. */
static bool word_has_changed(vf_wait *wait) {
    return __atomic_load_n((const uint32_t *)wait->object, __ATOMIC_RELAXED) !=
           *(const uint32_t *)wait->subject;
}

static bool word_had_changed(vf_wait *wait) {
    const bool had_changed = word_has_changed(wait);
    wait->answer = had_changed ? -EAGAIN : 0;
    return had_changed;
}

vf_reply vf_serve_futex(const uint32_t *word, int operation, uint32_t value,
                        const struct timespec *time) {
    const int command = operation & FUTEX_COMMAND;
    if (command != WAIT_FOR && command != WAIT_UNTIL)
        return time && vf_time_source().impl
                   ? vf_refuse_call("this kind of futex can't wait on the redirected clock")
                   : VF_PASS;
    if (!word || (!time && !vf_waits_for_ever_here(word))) return VF_PASS;
    vf_wait wait = {.attempt = word_has_changed,
                    .subject = &value,
                    .signalled_at = word,
                    .begin = word_had_changed,
                    .is_interruptible = true,
                    .restarts = !time,
                    .object = word};
    const int clock = operation & FUTEX_ON_WALL_CLOCK ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    const vf_reply error = command == WAIT_FOR ? vf_deadline_after(time, &wait.deadline)
                                               : vf_deadline_at(clock, time, &wait.deadline);
    VF_HOLD_CANCELLATION;
    return error ? error : vf_wait_for_answer(&wait, -ETIMEDOUT);
}

bool vf_futex_may_wait(int operation) {
    const int command = operation & FUTEX_COMMAND;
    return command == WAIT_FOR || command == WAIT_UNTIL || command == LOCK_INHERITING ||
           command == WAIT_FOR_REQUEUE || command == LOCK_INHERITING_ON_CLOCK;
}

/* A wait that should move to another futex wakes instead, which its caller must allow for. */
int vf_futex_wake(const uint32_t *word, int operation, uint32_t count) {
    const int command = operation & FUTEX_COMMAND;
    if (command == REQUEUE || command == COMPARE_AND_REQUEUE || command == WAKE_SOME)
        return vf_waits_signal(word, INT_MAX);
    const bool wakes = word && (command == WAKE || command == WAKE_WITH_OPERATION);
    return wakes ? vf_waits_signal(word, count > INT_MAX ? INT_MAX : (int)count) : 0;
}

/* ---- Threads ---- */

typedef struct {
    pthread_t thread;
    void **result;
} join_call;

static bool joined(vf_wait *wait) {
    const join_call *call = wait->subject;
    return has_ended_with(wait, pthread_timedjoin_np(call->thread, call->result, &long_ago),
                          ETIMEDOUT);
}

vf_reply vf_serve_pthread_clockjoin_np(pthread_t thread, void **result, int clock,
                                       const struct timespec *deadline) {
    const vf_wait wait = {.attempt = joined, .subject = &(join_call){thread, result}};
    return vf_reply_as_number(wait_until(wait, clock, deadline));
}

vf_reply vf_serve_pthread_timedjoin_np(pthread_t thread, void **result,
                                       const struct timespec *deadline) {
    return vf_serve_pthread_clockjoin_np(thread, result, CLOCK_REALTIME, deadline);
}

static bool has_returned_already(vf_wait *wait) {
    wait->awaited_thread = vf_id_of_thread(*(const pthread_t *)wait->subject);
    return wait->awaited_thread == 0;
}

/* A join waits here until the thread's function has returned, and libc then does the joining. */
vf_reply vf_serve_pthread_join(pthread_t thread, void **result) {
    (void)result;
    const vf_wait wait = {.subject = &thread,
                          .signalled_at = vf_address_of_thread(thread),
                          .begin = has_returned_already};
    if (!pthread_equal(thread, pthread_self())) wait_until(wait, CLOCK_MONOTONIC, NULL);
    return VF_PASS;
}

/* ---- Signals ---- */

vf_reply vf_serve_sigsuspend(const void *mask) {
    return wait_until((vf_wait){.is_interruptible = true, .signal_mask = mask}, CLOCK_MONOTONIC,
                      NULL);
}

vf_reply vf_serve_pause(void) { return vf_serve_sigsuspend(NULL); }

typedef struct {
    const sigset_t *wanted;
    siginfo_t *details;
} signal_call;

static bool took_signal(vf_wait *wait) {
    const signal_call *call = wait->subject;
    const bool has_ended =
        has_returned(wait, sigtimedwait(call->wanted, call->details, &long_ago), EAGAIN);
    if (wait->answer > 0) vf_correct_overrun(call->details);
    return has_ended;
}

vf_reply vf_serve_sigtimedwait(const void *wanted, void *details, const struct timespec *timeout) {
    if (!vf_time_source().impl) return VF_PASS;
    if (!timeout && !vf_waits_for_ever_here(NULL)) {
        const vf_reply number = VF_WHILE_BLOCKING(vf_real_sigtimedwait(wanted, details, NULL));
        if (number > 0) vf_correct_overrun(details);
        return number;
    }
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    sigorset(&mask, &mask, wanted);
    vf_wait wait = {.attempt = took_signal,
                    .subject = &(signal_call){wanted, details},
                    .is_interruptible = true,
                    .signal_mask = &mask};
    const vf_reply error = vf_deadline_after(timeout, &wait.deadline);
    return error ? error : vf_wait_for_answer(&wait, -EAGAIN);
}

/* ---- Message queues ---- */

typedef struct {
    const char *sent;
    char *received;
    size_t size;
    unsigned sent_priority, *received_priority;
} queue_call;

static bool moved_message(vf_wait *wait) {
    const queue_call *call = wait->subject;
    const int queue = wait->descriptors->fd;
    return has_returned(
        wait,
        call->sent ? mq_timedsend(queue, call->sent, call->size, call->sent_priority, &long_ago)
                   : mq_timedreceive(queue, call->received, call->size, call->received_priority,
                                     &long_ago),
        ETIMEDOUT);
}

static vf_reply move_message(int queue, queue_call call, const struct timespec *deadline) {
    const vf_wait wait = {.attempt = moved_message,
                          .subject = &call,
                          .is_interruptible = true,
                          .restarts = true,
                          .descriptors = &(struct pollfd){.fd = queue},
                          .descriptor_count = 1};
    return wait_until(wait, CLOCK_REALTIME, deadline);
}

vf_reply vf_serve_mq_timedsend(int queue, const char *buffer, size_t size, unsigned priority,
                               const struct timespec *deadline) {
    return move_message(
        queue, (queue_call){.sent = buffer, .size = size, .sent_priority = priority}, deadline);
}

vf_reply vf_serve_mq_timedreceive(int queue, char *buffer, size_t size, unsigned *priority,
                                  const struct timespec *deadline) {
    return move_message(
        queue, (queue_call){.received = buffer, .size = size, .received_priority = priority},
        deadline);
}
