/* Threads: waiting, waking and the watchdog. */
#include "port/posix/optional.h"
#include "port/posix/posix.h"

enum { YIELDS = 16, NAP_NANOSECONDS = 50000, NAPS_IN_A_POLL = 10 };

static pthread_mutex_t wake_mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t woken = PTHREAD_COND_INITIALIZER;
static atomic_uint wake_count;

void vf_thread_back_off(unsigned attempt) {
    const int saved_errno = errno;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    if (attempt < YIELDS)
        sched_yield();
    else
        nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    pthread_setcancelstate(cancel_state, &cancel_state);
    errno = saved_errno;
}

static void unlock_wake_mutex(void *own_depth) {
    pthread_mutex_unlock(&wake_mutex);
    vf_own_depth = *(const unsigned *)own_depth;
}

static void wait_for_wake(unsigned wakes) {
    unsigned own_depth = vf_own_depth;
    pthread_mutex_lock(&wake_mutex);
    pthread_cleanup_push(unlock_wake_mutex, &own_depth);
    while (wake_count == wakes) pthread_cond_wait(&woken, &wake_mutex);
    pthread_cleanup_pop(1);
}

void vf_thread_block(unsigned wakes, void (*on_cancel)(void *context), void *context) {
    pthread_cleanup_push(on_cancel, context);
    wait_for_wake(wakes);
    pthread_cleanup_pop(0);
}

static bool ask_or_pause(bool (*ask)(void *question), void *question) {
    if (ask(question)) return true;
    for (int nap = 0; nap < NAPS_IN_A_POLL; nap++) vf_thread_back_off(YIELDS);
    vf_thread_test_cancel();
    return false;
}

bool vf_thread_poll(bool (*ask)(void *question), void *question, void (*on_cancel)(void *context),
                    void *context) {
    volatile bool answer = false;
    pthread_cleanup_push(on_cancel, context);
    answer = ask_or_pause(ask, question);
    pthread_cleanup_pop(0);
    return answer;
}

unsigned vf_threads_wakes(void) { return wake_count; }

void vf_threads_wake(void) {
    pthread_mutex_lock(&wake_mutex);
    wake_count++;
    pthread_cond_broadcast(&woken);
    pthread_mutex_unlock(&wake_mutex);
}

/* The call does not count as vfake's own, because a cancelled thread goes on to run the user's
 * clean-up. */
void vf_thread_test_cancel(void) { pthread_testcancel(); }

void vf_around_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void)) {
    pthread_atfork(before, in_parent, in_child);
}

/* The threads that were blocked do not exist in a child. */
static void forget_blocked_threads(void) {
    wake_mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    woken = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
}

VF_MAY_BE_MISSING void __tsan_acquire(void *lock), __tsan_release(void *lock);

__attribute__((constructor)) static void prepare_threads(void) {
    vf_race_checker =
        (struct vf_race_checker){VF_OPTIONAL(__tsan_acquire), VF_OPTIONAL(__tsan_release)};
    vf_around_fork(NULL, NULL, forget_blocked_threads);
}

/* ---- The watchdog, which is a thread because a test may block or take over any signal ---- */

enum { WATCHDOG_TICK = 20000000 };

static struct {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    pthread_t thread;
    bool runs, has_begun;
    void (*tick)(void);
} watchdog = {.mutex = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

static void *keep_watch(void *unused) {
    pthread_mutex_lock(&watchdog.mutex);
    watchdog.has_begun = true;
    pthread_cond_broadcast(&watchdog.changed);
    while (watchdog.runs) {
        struct timespec due;
        clock_gettime(CLOCK_REALTIME, &due);
        due.tv_sec += (due.tv_nsec + WATCHDOG_TICK) / VF_BILLION;
        due.tv_nsec = (due.tv_nsec + WATCHDOG_TICK) % VF_BILLION;
        pthread_cond_timedwait(&watchdog.changed, &watchdog.mutex, &due);
        watchdog.tick();
    }
    pthread_mutex_unlock(&watchdog.mutex);
    return unused;
}

/* A thread that is starting may hold a sanitizer's lock, and a test that forked then would leave
 * its child waiting for ever. So this returns only once the thread has begun. */
void vf_watchdog_start(void (*tick)(void)) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_mutex_lock(&watchdog.mutex);
    watchdog.tick = tick;
    watchdog.has_begun = false;
    watchdog.runs = pthread_create(&watchdog.thread, NULL, keep_watch, NULL) == 0;
    while (watchdog.runs && !watchdog.has_begun)
        pthread_cond_wait(&watchdog.changed, &watchdog.mutex);
    pthread_mutex_unlock(&watchdog.mutex);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void vf_watchdog_stop(void) {
    pthread_mutex_lock(&watchdog.mutex);
    const bool ran = watchdog.runs;
    watchdog.runs = false;
    pthread_cond_broadcast(&watchdog.changed);
    pthread_mutex_unlock(&watchdog.mutex);
    if (ran) pthread_join(watchdog.thread, NULL);
}
