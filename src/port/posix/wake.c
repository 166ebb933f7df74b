#include "../../../fakes/wake.h"

#include <pthread.h>

#include "check/own.h"

static pthread_mutex_t wake_mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t someone_woken = PTHREAD_COND_INITIALIZER;

void vf_wait_for_wake(const bool *flag) {
    int cancel_state; /* a cancelled waiter would leave its fake a dangling flag */
    vf_own_enter();
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_mutex_lock(&wake_mutex);
    while (!*flag) pthread_cond_wait(&someone_woken, &wake_mutex);
    pthread_mutex_unlock(&wake_mutex);
    pthread_setcancelstate(cancel_state, NULL);
    vf_own_leave();
}

void vf_wake(bool *flag) {
    vf_own_enter();
    pthread_mutex_lock(&wake_mutex);
    *flag = true;
    pthread_cond_broadcast(&someone_woken);
    pthread_mutex_unlock(&wake_mutex);
    vf_own_leave();
}
