#include <vfake/test.h>

#include <pthread.h>
#include <unistd.h>

#include "scope/scope.h"
#include "support/watch.h"

VF_SUITE("unit.scope.lock");

enum { THREADS = 4, ROUNDS = 20000 };

static void *count_up(void *total) {
    for (int i = 0; i < ROUNDS; i++) {
        vf_fakes_lock();
        vf_fakes_lock();
        const int seen = *(volatile int *)total;
        vf_fakes_unlock();
        if (i % 1000 == 0) sched_yield();
        *(volatile int *)total = seen + 1;
        vf_fakes_unlock();
    }
    return NULL;
}

VF_TEST(nests_and_keeps_other_threads_out) {
    int total = 0;
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, count_up, &total);
    for (size_t i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    VF_ASSERT_EQ(total, THREADS * ROUNDS);
}

typedef struct {
    bool is_waiting, is_open, was_cancelled;
} gate;

static void note_cancel(void *context) { ((gate *)context)->was_cancelled = true; }

static void *wait_at_gate(void *context) {
    gate *at = context;
    vf_fakes_lock();
    vf_fakes_lock();
    at->is_waiting = true;
    vf_fakes_wake();
    while (!at->is_open) vf_fakes_wait(note_cancel, at);
    vf_fakes_unlock();
    vf_fakes_unlock();
    return NULL;
}

VF_TEST(a_wait_gives_the_lock_up_until_it_is, .variants = "woken,cancelled") {
    const bool cancels = *vf_variant() == 'c';
    gate at = {0};
    pthread_t thread;
    pthread_create(&thread, NULL, wait_at_gate, &at);
    vf_fakes_lock();
    while (!at.is_waiting) vf_fakes_wait(NULL, NULL);
    at.is_open = !cancels;
    vf_fakes_wake();
    vf_fakes_unlock();
    if (cancels) pthread_cancel(thread);
    pthread_join(thread, NULL);
    vf_fakes_lock();
    const bool was_cancelled = at.was_cancelled;
    vf_fakes_unlock();
    VF_ASSERT_EQ(was_cancelled, cancels);
}

static void *wait_and_linger(void *context) {
    gate *at = context;
    vf_fakes_lock();
    at->is_waiting = true;
    vf_fakes_wake();
    while (!at->is_open) vf_fakes_wait(NULL, NULL);
    at->is_open = false;
    vf_fakes_wake();
    usleep(5000);
    at->is_waiting = false;
    vf_fakes_unlock();
    return NULL;
}

VF_TEST(a_wait_ends_with_the_lock_held, .variants = "woken,cancelled") {
    gate at = {0};
    pthread_t thread;
    pthread_create(&thread, NULL, wait_and_linger, &at);
    vf_fakes_lock();
    while (!at.is_waiting) vf_fakes_wait(NULL, NULL);
    const bool cancels = *vf_variant() == 'c';
    at.is_open = !cancels;
    vf_fakes_wake();
    while (at.is_open) vf_fakes_wait(NULL, NULL);
    const bool was_waiting = at.is_waiting;
    vf_fakes_unlock();
    if (cancels) pthread_cancel(thread);
    pthread_join(thread, NULL);
    VF_ASSERT_EQ(was_waiting, cancels);
}

VF_TEST_STATE(int, visits);

VF_TEST(state_lasts_for_one_test, .runs = 3) {
    VF_ASSERT_EQ(++*visits(), 1);
    VF_ASSERT_EQ(++*visits(), 2);
}

VF_TEST(an_unlock_needs_its_lock) {
    VF_ASSERT_PANICS(VF_ERR_INVALID, vf_fakes_unlock());
    vf_fakes_lock();
    vf_fakes_unlock();
}

static void lock_twice(void) { vf_fakes_lock(), vf_fakes_lock(); }

static void lock_and_fail(void) {
    vf_fakes_lock();
    vf_fail("on purpose");
}

VF_TEST(a_test_that_ends_with_the_lock_fails_and_gives_it_up) {
    VF_ASSERT_CONTAINS(outcome_of(lock_twice)->report,
                       "a vf_fakes_lock that had no vf_fakes_unlock");
    VF_ASSERT_LACKS(outcome_of(lock_and_fail)->report, "vf_fakes_lock");
    VF_ASSERT_PANICS(VF_ERR_INVALID, vf_fakes_unlock());
}
