/* The watchdog is a thread, because a test may block or take over any signal. */
#include "port/posix/posix.h"

enum { WATCHDOG_TICK = 20000000 };

static struct {
    pthread_mutex_t mutex;
    pthread_cond_t stopped;
    pthread_t thread;
    bool runs;
    void (*tick)(void);
} watchdog = {.mutex = PTHREAD_MUTEX_INITIALIZER, .stopped = PTHREAD_COND_INITIALIZER};

static void *keep_watch(void *unused) {
    pthread_mutex_lock(&watchdog.mutex);
    while (watchdog.runs) {
        struct timespec due;
        clock_gettime(CLOCK_REALTIME, &due);
        due.tv_sec += (due.tv_nsec + WATCHDOG_TICK) / VF_BILLION;
        due.tv_nsec = (due.tv_nsec + WATCHDOG_TICK) % VF_BILLION;
        pthread_cond_timedwait(&watchdog.stopped, &watchdog.mutex, &due);
        watchdog.tick();
    }
    pthread_mutex_unlock(&watchdog.mutex);
    return unused;
}

void vf_watchdog_start(void (*tick)(void)) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_mutex_lock(&watchdog.mutex);
    watchdog.tick = tick;
    watchdog.runs = pthread_create(&watchdog.thread, NULL, keep_watch, NULL) == 0;
    pthread_mutex_unlock(&watchdog.mutex);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void vf_watchdog_stop(void) {
    pthread_mutex_lock(&watchdog.mutex);
    const bool ran = watchdog.runs;
    watchdog.runs = false;
    pthread_cond_broadcast(&watchdog.stopped);
    pthread_mutex_unlock(&watchdog.mutex);
    if (ran) pthread_join(watchdog.thread, NULL);
}
