#include "scope/scope.h"

#include <vfake/resource.h>

typedef struct {
    void (*on_cancel)(void *context);
    void *context;
} lock_waiter;

VF_THREAD_LOCAL unsigned vf_lock_depth;
atomic_bool vf_lock_is_taken;
atomic_uint vf_lock_contenders;

static unsigned waiter_count;

extern inline void vf_lock_library(void), vf_unlock_library(void);

void vf_lock_contend(void) {
    unsigned attempt = 0;
    atomic_fetch_add_explicit(&vf_lock_contenders, 1, memory_order_relaxed);
    do vf_thread_back_off(attempt++);
    while (atomic_exchange_explicit(&vf_lock_is_taken, true, memory_order_acquire));
    atomic_fetch_sub_explicit(&vf_lock_contenders, 1, memory_order_relaxed);
}

/* The count would wrap round, and this thread would never take the lock again. */
void vf_refuse_unlock(void) {
    vf_panic(VF_ERR_INVALID, "vf_fakes_unlock has no vf_fakes_lock to undo");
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

/* Returns how many times the lock was held, for retake_lock. */
static unsigned give_up_lock(void) {
    const unsigned depth = vf_lock_depth;
    vf_lock_depth = 1;
    vf_unlock_library();
    return depth;
}

static void retake_lock(unsigned depth) {
    vf_lock_library();
    vf_lock_depth = depth;
}

void vf_fakes_wait(void (*on_cancel)(void *context), void *context) {
    const unsigned wakes = vf_threads_wakes();
    waiter_count++;
    const unsigned depth = give_up_lock();
    vf_thread_block(wakes, cancel_waiter, &(lock_waiter){on_cancel, context});
    retake_lock(depth);
    waiter_count--;
}

bool vf_fakes_poll(bool (*ask)(void *question), void *question, void (*on_cancel)(void *context),
                   void *context) {
    waiter_count++;
    const unsigned depth = give_up_lock();
    const bool answer =
        vf_thread_poll(ask, question, cancel_waiter, &(lock_waiter){on_cancel, context});
    retake_lock(depth);
    waiter_count--;
    return answer;
}

const void *vf_fakes_thread(void) { return &vf_lock_depth; }

bool vf_fakes_is_alone(void) { return VF_SINGLE_THREADED; }

void vf_fakes_wake(void) {
    if (waiter_count) vf_threads_wake();
}

void vf_fakes_test_cancel(void) { vf_thread_test_cancel(); }

#if VF_DETAIL_HAS_FORK
static void unlock_in_child(void) {
    vf_lock_contenders = 0;
    vf_unlock_library();
}

__attribute__((constructor)) static void hold_lock_across_fork(void) {
    vf_around_fork(vf_fakes_lock, vf_fakes_unlock, unlock_in_child);
}
#endif
