#include "check/lock.h"

typedef struct {
    void (*on_cancel)(void *context);
    void *context;
} lock_waiter;

VF_THREAD_LOCAL unsigned vf_lock_depth;
atomic_bool vf_lock_is_taken;

static unsigned waiter_count;

void vf_lock_contend(void) {
    unsigned attempt = 0;
    do vf_thread_back_off(attempt++);
    while (atomic_exchange_explicit(&vf_lock_is_taken, true, memory_order_acquire));
}

void vf_fakes_lock(void) { vf_lock_library(); }

void vf_fakes_unlock(void) { vf_unlock_library(); }

static void cancel_waiter(void *context) {
    const lock_waiter *waiter = context;
    vf_lock_library();
    waiter_count--;
    if (waiter->on_cancel) waiter->on_cancel(waiter->context);
    vf_unlock_library();
}

void vf_fakes_wait(void (*on_cancel)(void *context), void *context) {
    const unsigned depth = vf_lock_depth, wakes = vf_threads_wakes();
    waiter_count++;
    vf_lock_depth = 1;
    vf_unlock_library();
    vf_thread_block(wakes, cancel_waiter, &(lock_waiter){on_cancel, context});
    vf_lock_library();
    vf_lock_depth = depth;
    waiter_count--;
}

void vf_fakes_wake(void) {
    if (waiter_count) vf_threads_wake();
}

void vf_fakes_test_cancel(void) { vf_thread_test_cancel(); }

__attribute__((constructor)) static void hold_lock_across_fork(void) {
    vf_around_fork(vf_fakes_lock, vf_fakes_unlock, vf_fakes_unlock);
}
