/* Calls of libc that wait, or that deal in threads and signals, and that the spy has no member for.
 */
#include <aio.h>
#include <threads.h>

#include "redirect/entry/entry.h"
#include "redirect/time/time.h"
#include "scope/scope.h"

const char vf_has_wait_aliases;

/* ---- C11's threads. The spy sees each call as pthread's. ---- */

/* glibc and musl both keep a C11 thread's result as a pointer, and its handle as a pthread_t. */
static int vf_alias_thrd_create(pthread_t *out, int (*function)(void *), void *argument) {
    vf_c11_function_to_start = (vf_any_function)function;
    const int error = vf_entry_pthread_create(
        out, NULL, (vf_detail_thread_function)vf_c11_function_to_start, argument);
    vf_c11_function_to_start = NULL;
    return error == 0 ? thrd_success : error == ENOMEM ? thrd_nomem : thrd_error;
}
VF_EXPORT("thrd_create", vf_alias_thrd_create);

static int vf_alias_thrd_join(pthread_t thread, int *out) {
    void *result = NULL;
    if (vf_entry_pthread_join(thread, &result) != 0) return thrd_error;
    if (out) *out = (int)(intptr_t)result;
    return thrd_success;
}
VF_EXPORT("thrd_join", vf_alias_thrd_join);

/* ---- The other forms of signal differ in their flags. The spy sees each as signal. ---- */

static vf_detail_signal_handler set_handler(int number, vf_detail_signal_handler handler,
                                            int flags) {
    vf_flags_of_signal = flags;
    const vf_detail_signal_handler before = vf_entry_signal(number, handler);
    vf_flags_of_signal = SA_RESTART;
    return before;
}

static vf_detail_signal_handler vf_alias_sigset(int number, vf_detail_signal_handler handler) {
    struct sigaction before = {.sa_handler = SIG_ERR};
    sigset_t only, blocked;
    if (sigemptyset(&only) != 0 || sigaddset(&only, number) != 0) return SIG_ERR;
    if (handler == SIG_HOLD)
        vf_pass_sigaction(number, NULL, &before);
    else
        before.sa_handler = set_handler(number, handler, 0);
    if (before.sa_handler == SIG_ERR) return SIG_ERR;
    sigprocmask(handler == SIG_HOLD ? SIG_BLOCK : SIG_UNBLOCK, &only, &blocked);
    return sigismember(&blocked, number) ? SIG_HOLD : before.sa_handler;
}
VF_EXPORT("sigset", vf_alias_sigset);

VF_ALIAS(int, sigignore, (int number), set_handler(number, SIG_IGN, 0) == SIG_ERR ? -1 : 0);
VF_ALIAS(vf_detail_signal_handler, bsd_signal, (int number, vf_detail_signal_handler handler),
         vf_entry_signal(number, handler));

#ifdef __GLIBC__
/* Code that asks for plain C11 calls `signal` by this name. */
VF_ALIAS(vf_detail_signal_handler, __sysv_signal, (int number, vf_detail_signal_handler handler),
         set_handler(number, handler, (int)(SA_RESETHAND | SA_NODEFER)));
VF_EXPORT("sysv_signal", vf_alias___sysv_signal);
VF_EXPORT("ssignal", vf_alias_bsd_signal);
VF_ALIAS(int, __sigaction, (int number, const struct sigaction *action, struct sigaction *before),
         vf_entry_sigaction(number, action, before));
#endif

VF_ALIAS(int, killpg, (pid_t group, int number),
         group < 0 ? (errno = EINVAL, -1) : vf_entry_kill(-group, number));

/* ---- A lone thread that blocks inside libc has nobody to report its deadlock. So the monitor
 * starts when such a thread finds a lock taken. ---- */

/* ThreadSanitizer learns no order of locks from an attempt that can't block. */
static bool needs_monitor_to_block(void) {
    return atomic_load_explicit(&vf_test_redirects, memory_order_relaxed) && !vf_call_is_own() &&
           !vf_race_checker.acquire && vf_thread_is_unwatched();
}

static bool calls_are_on_the_clock(void) { return vf_call_is_watched() && vf_time_source().impl; }

static bool must_yield_to_writer(const pthread_rwlock_t *lock) {
    return atomic_load_explicit(&vf_test_redirects, memory_order_relaxed) &&
           vf_writer_goes_first(lock) && calls_are_on_the_clock();
}

static void yield_to_writers(pthread_rwlock_t *lock) {
    if (!must_yield_to_writer(lock)) return;
    const vf_served_call call = vf_begin_serving("pthread_rwlock_rdlock", VF_NOT_CANCELLED);
    vf_await_timed_writers(lock);
    vf_end_serving(0, call, 0);
}

/* The name is weak, so that a function mock of it still links. */
#define WATCHED_LOCK(name, type, attempt, is_taken, first)    \
    VF_ORIGINAL(name, #name);                                 \
    static int vf_alias_##name(__typeof__(type) *lock) {      \
        first;                                                \
        if (needs_monitor_to_block()) {                       \
            const int result = attempt;                       \
            if (result != (is_taken)) return result;          \
            vf_monitor_start();                               \
        }                                                     \
        return VF_CALL_ORIGINAL(name, vf_alias_##name)(lock); \
    }                                                         \
    VF_EXPORT(#name, vf_alias_##name) __attribute__((weak))

WATCHED_LOCK(pthread_mutex_lock, pthread_mutex_t, pthread_mutex_trylock(lock), EBUSY, );
WATCHED_LOCK(pthread_rwlock_wrlock, pthread_rwlock_t, pthread_rwlock_trywrlock(lock), EBUSY, );
WATCHED_LOCK(pthread_rwlock_rdlock, pthread_rwlock_t, pthread_rwlock_tryrdlock(lock), EBUSY,
             yield_to_writers(lock));
WATCHED_LOCK(pthread_barrier_wait, pthread_barrier_t, EBUSY, EBUSY, );
WATCHED_LOCK(mtx_lock, mtx_t, mtx_trylock(lock), thrd_busy, );

VF_ORIGINAL(pthread_rwlock_tryrdlock, "pthread_rwlock_tryrdlock");
static int vf_alias_pthread_rwlock_tryrdlock(pthread_rwlock_t *lock) {
    if (must_yield_to_writer(lock)) return EBUSY;
    return VF_CALL_ORIGINAL(pthread_rwlock_tryrdlock, vf_alias_pthread_rwlock_tryrdlock)(lock);
}
VF_EXPORT("pthread_rwlock_tryrdlock", vf_alias_pthread_rwlock_tryrdlock) __attribute__((weak));

/* ---- Asynchronous input and output ---- */

typedef struct {
    const struct aiocb *const *requests;
    int count;
} request_list;

static bool a_request_has_ended(vf_wait *wait) {
    const request_list *list = wait->subject;
    bool has_request = false;
    for (int i = 0; i < list->count; i++) {
        if (list->requests[i] && aio_error(list->requests[i]) != EINPROGRESS) return true;
        has_request |= list->requests[i] != NULL;
    }
    return !has_request;
}

static int await_requests(request_list list, const struct timespec *timeout) {
    unsigned depth = vf_own_depth;
    vf_wait wait = {.attempt = a_request_has_ended, .subject = &list, .is_interruptible = true};
    const vf_served_call call = vf_begin_serving("aio_suspend", VF_CANCELLED_THROUGHOUT);
    volatile vf_reply answer = vf_deadline_after(timeout, &wait.deadline);
    pthread_cleanup_push(vf_restore_own_depth, &depth);
    if (answer == 0) answer = vf_wait_for_answer(&wait, -EAGAIN);
    pthread_cleanup_pop(false);
    return (int)vf_end_serving(answer == VF_PASS ? -EAGAIN : answer, call, -1);
}

/* ---- Several messages in one call. Each is served as one message is. ---- */

static bool batches_are_served(void) {
    return vf_call_is_watched() &&
           (vf_time_source().impl || vf_files_are_redirected() || vf_spy_here());
}

static int send_batch(int fd, struct mmsghdr *batch, unsigned count, int flags) {
    for (unsigned sent = 0; sent < count; sent++) {
        const struct msghdr *message = &batch[sent].msg_hdr;
        const ssize_t size = vf_entry_sendmsg(fd, message, flags);
        if (size < 0) return sent ? (int)sent : -1;
        batch[sent].msg_len = (unsigned)size;
        size_t whole = 0;
        for (size_t i = 0; i < (size_t)message->msg_iovlen; i++)
            whole += message->msg_iov[i].iov_len;
        if ((size_t)size < whole) return (int)sent + 1;
    }
    return (int)count;
}

static int64_t time_on_the_clock(void) {
    struct timespec now = {0};
    vf_route_clock_gettime(CLOCK_MONOTONIC, &now);
    return vf_nanoseconds_of(now);
}

/* Linux looks at the timeout only after each message, and leaves the rest of it there. */
static int receive_batch(int fd, struct mmsghdr *batch, unsigned count, int flags,
                         struct timespec *timeout) {
    if (timeout && (!vf_timespec_is_valid(*timeout) || timeout->tv_sec < 0))
        return errno = EINVAL, -1;
    const int64_t end = timeout ? vf_time_add(time_on_the_clock(), vf_nanoseconds_of(*timeout)) : 0;
    for (unsigned received = 0; received < count; received++) {
        const int no_wait = received && (flags & MSG_WAITFORONE) ? MSG_DONTWAIT : 0;
        const ssize_t size =
            vf_entry_recvmsg(fd, &batch[received].msg_hdr, (flags & ~MSG_WAITFORONE) | no_wait);
        if (size < 0) return received ? (int)received : -1;
        batch[received].msg_len = (unsigned)size;
        if (!timeout) continue;
        const int64_t left = end - time_on_the_clock();
        *timeout = vf_timespec_of(left > 0 ? left : 0);
        if (left <= 0) return (int)received + 1;
    }
    return (int)count;
}

// clang-format off

#define SUSPEND(name, time_type, time) \
    VF_ALIAS_IF(int, name, (const struct aiocb *const *requests, int count, const time_type *timeout), (requests, count, timeout), \
                 timeout && calls_are_on_the_clock(), await_requests((request_list){requests, count}, time))
#define RECEIVE(name, time_type, time) \
    VF_ALIAS_IF(int, name, (int fd, struct mmsghdr *batch, unsigned count, int flags, time_type *timeout), (fd, batch, count, flags, timeout), \
                 batch && batches_are_served(), receive_batch(fd, batch, count, flags, time))
#define SEND(name) \
    VF_ALIAS_IF(int, name, (int fd, struct mmsghdr *batch, unsigned count, int flags), (fd, batch, count, flags), \
                 batch && batches_are_served(), send_batch(fd, batch, count, flags))

SEND(sendmmsg);
#if VF_HAS_NARROW_OFFSETS
#define WIDENED (timeout ? &(struct timespec){.tv_sec = timeout[0], .tv_nsec = timeout[1]} : NULL)
SUSPEND(__aio_suspend_time64, struct timespec, timeout); SUSPEND(aio_suspend, long, WIDENED); SUSPEND(aio_suspend64, long, WIDENED);
RECEIVE(__recvmmsg64, struct timespec, timeout); RECEIVE(recvmmsg, long, WIDENED);
SEND(__sendmmsg64);
#else
SUSPEND(aio_suspend, struct timespec, timeout); VF_EXPORT("aio_suspend64", vf_alias_aio_suspend);
RECEIVE(recvmmsg, struct timespec, timeout);
#endif

// clang-format on
