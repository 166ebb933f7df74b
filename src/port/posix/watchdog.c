/* The watchdog is a thread, because a test may block or take over any signal. */
#include "port/posix/posix.h"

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
