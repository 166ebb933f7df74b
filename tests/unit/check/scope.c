#include <vfake/test.h>

#include <pthread.h>
#include <stdalign.h>
#include <time.h>

#include "scope/scope.h"
#include "support/failure.h"
#include "support/shell.h"

VF_SUITE("unit.check.scope");

typedef struct {
    alignas(256) int first;
    int second;
} aligned;

VF_TEST(new_memory_is_initialised_and_aligned) {
    const aligned *given = VF_NEW(aligned, .second = 2), *zeroed = VF_NEW(aligned);
    VF_ASSERT_EQ((uintptr_t)given % 256, 0);
    VF_ASSERT_EQ(given->first + zeroed->first + zeroed->second, 0);
    VF_ASSERT_EQ(given->second, 2);
    VF_ASSERT_EQ(*VF_NEW(int, (1 + 2)), 3);
    VF_ASSERT_BYTES(vf_alloc(3), 3, "\0\0\0", 3);
    VF_ASSERT_EQ(vf_format("%s", ""), "");
}

VF_TEST(null_clean_up_panics) {
    VF_ASSERT_PANICS(VF_ERR_INVALID, vf_defer(NULL, NULL));
    VF_ASSERT_PANICS(VF_ERR_INVALID, vf_at_teardown(NULL, NULL));
    VF_ASSERT_PANICS(VF_ERR_INVALID, vf_faults_resume());
}

VF_TEST(a_test_knows_about_itself) {
    VF_ASSERT_EQ(vf_test_name(), "unit.check.scope.a_test_knows_about_itself");
    VF_ASSERT_EQ(vf_variant(), "");
    VF_ASSERT_EQ(vf_replay("anything"), NULL);
    VF_ASSERT(!vf_test_failed() && !vf_test_cut_short() && !vf_cancelled());
    VF_ASSERT(!vf_fault("outside.a.sweep") && !vf_faulted());
}

static void sets_a_bad_pair(void) { vf_set_replay("key", "a,b"); }

static void sets_a_long_pair(void) { vf_set_replay("k", vf_format("%0253d", 0)); }

VF_TEST(replay_pairs_are_replaced_and_withdrawn) {
    vf_set_replay("cut", "1");
    vf_set_replay("cu", "2");
    vf_set_replay("cut", "33");
    VF_ASSERT_EQ(vf_current.outcome->replay, "cu=2,cut=33,");
    vf_set_replay("cu", NULL);
    VF_ASSERT_EQ(vf_current.outcome->replay, "cut=33,");
    VF_ASSERT_CONTAINS(failure_of(sets_a_bad_pair), "comma");
    VF_ASSERT_CONTAINS(failure_of(sets_a_long_pair), "too long");
}

static void count_tick(void *ticks) { ++*(int *)ticks; }

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

VF_TEST(waiting_pumps) {
    int ticks = 0;
    VF_IT("not at all if the condition holds") {
        VF_ASSERT_EVENTUALLY(true, .pump = count_tick, .context = &ticks);
        VF_ASSERT_EQ(ticks, 0);
    }
    VF_IT("until it holds") {
        VF_ASSERT_EVENTUALLY(ticks == 120, .pump = count_tick, .context = &ticks);
        VF_ASSERT_EQ(ticks, 120);
    }
    VF_IT("for the least ticks") {
        VF_ASSERT_EVENTUALLY(true, .pump = count_tick, .context = &ticks, .min_ticks = 500);
        VF_ASSERT_EQ(ticks, 500);
    }
    VF_IT("for the least time") {
        const double start = seconds();
        VF_ASSERT_EVENTUALLY(true, .min_time = 0.02, .timeout = 0.001);
        VF_ASSERT_GE(seconds() - start, 0.02);
    }
}

static int written_by_thread;

static void *write_and_signal(void *done) {
    written_by_thread = 42;
    vf_done_signal(done);
    return NULL;
}

VF_TEST(done_orders_another_threads_writes) {
    vf_done *done = vf_done_new();
    pthread_t thread;
    VF_ASSERT_EQ(pthread_create(&thread, NULL, write_and_signal, done), 0);
    VF_ASSERT_DONE(done, .timeout = 20);
    VF_ASSERT_EQ(written_by_thread, 42);
    pthread_join(thread, NULL);
}

#define NO_RUNNER SPECIMEN("unit/check", "no_runner")

static const struct {
    const char *name;
    int status;
    const char *output;
} without_the_runner[] = {
    {"clean-up runs at exit", 0, "body\nsecond\nfirst\nteardown\n"},
    {"a failure aborts", 134, "it broke\n"},
    {"a failure at exit aborts", 134, "body\nit broke\n"},
    {"a pass calls no handler", 0, "second\nfirst\nteardown\nended\nfirst\n"},
    {"a failure reaches the handler", 0, "it broke\nbody\nhandler: it broke\nended\n"},
    {"an assertion ends the test", 5, "fatal\nfirst\nhandler: "},
    {"a panic ends the test", 5, "panic: VF_ERR_FAKE: no\nhandler: panic"},
    {"a skip is a failure", 5, "works only on a test's own thread, under vfake's runner"},
    {"a missing end is loud", 134, "vf_test_end was not called"},
    {"a missing end is loud at the next test", 134, "vf_test_end was not called"},
    {"no handler aborts", 134, "it broke\nbody\n"},
    {"a check needs no test", 0, "drew 3\n"},
    {"clean-up follows a test left open", 0, "second\nfirst\n"},
    {"drawn values are shown", 0, "handler: it broke\nvalues drawn, with seed 0:\n"},
    {"a death leaves the clean-up alone", 3, "parent\n"},
    {"output is not lost", 134, "buffered"},
};

VF_TEST_EACH(with_another_runner_or_none, without_the_runner) {
    const shell_result result = shell("exec " NO_RUNNER " '%s'", row->name);
    VF_ASSERT_CONTAINS(result.output, row->output);
    VF_ASSERT_EQ(result.status, row->status);
}

VF_TEST(a_test_of_this_runner_cannot_be_begun_again) {
    VF_ASSERT_PANICS(VF_ERR_INVALID, vf_test_begin(NULL));
}

VF_TEST(a_fault_point_may_have_no_label, .sweep = true) {
    const bool has_fired = vf_fault(NULL);
    VF_ASSERT_EQ(has_fired, vf_faulted());
}
