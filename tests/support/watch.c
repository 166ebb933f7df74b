#include "support/watch.h"

#include <errno.h>
#include <pthread.h>

#include "support/meter.h"

typedef struct {
    void (*body)(void);
    unsigned depth_after;
    long leaked;
    size_t unmarked_calls;
} watched_run;

static void call_body(void *context) {
    watched_run *run = context;
    run->body();
    run->depth_after = vf_own_depth;
}

static void *watch_body(void *context) {
    watched_run *run = context;
    const meter_readings before = meter;
    vf_clean_up_only_newer(true);
    vf_scope_guard(call_body, run);
    vf_scope_clean_up();
    vf_clean_up_only_newer(false);
    run->depth_after |= vf_own_depth;
    run->leaked = meter.blocks - before.blocks;
    run->unmarked_calls = meter.unmarked_calls - before.unmarked_calls;
    return NULL;
}

static void nothing(void *unused) { (void)unused; }

static const vf_outcome *watched(vf_scope scope, void (*body)(void), bool on_thread) {
    /* The clean-up stacks keep their memory, so they get it now. The stack of teardowns leaves its
     * static room at its third entry. */
    vf_defer(nothing, NULL);
    for (int i = 0; i < 3; i++) vf_at_teardown(nothing, NULL);
    scope.outcome = VF_NEW(vf_outcome);
    const vf_scope outer = vf_current;
    watched_run run = {.body = body};
    pthread_t thread;
    vf_current = scope;
    if (on_thread)
        errno = pthread_create(&thread, NULL, watch_body, &run) || pthread_join(thread, NULL);
    else
        watch_body(&run);
    vf_current = outer;
    if (on_thread) VF_ASSERT_EQ(errno, 0);
    VF_ASSERT_EQ(run.depth_after, 0);
    VF_ASSERT_EQ(run.unmarked_calls, 0);
    VF_ASSERT_EQ(run.leaked, 0);
    return scope.outcome;
}

const vf_outcome *outcome_in(vf_scope scope, void (*body)(void)) {
    return watched(scope, body, false);
}

const vf_outcome *outcome_of(void (*body)(void)) { return outcome_in((vf_scope){0}, body); }

const char *report_on_thread(void (*body)(void)) {
    return watched((vf_scope){0}, body, true)->report;
}

void assert_passes(void (*body)(void)) {
    const vf_outcome *outcome = outcome_of(body);
    VF_ASSERT(!outcome->failed && !outcome->cut_short, "\n%s", outcome->report);
}
