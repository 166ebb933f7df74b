/* A test that another runner runs. */
#include <stdio.h>
#include <stdlib.h>

#include "check/scope.h"

static vf_outcome outcome;
static vf_failure_handler handler;

static bool is_open(void) { return vf_current.outcome == &outcome; }

void vf_test_end(void) {
    if (!is_open()) return;
    vf_scope_clean_up();
    if (outcome.failed && outcome.draws_length) {
        vf_text draws = {0};
        vf_add_draws(&draws, &outcome, 0);
        vf_report_failure(&draws);
    }
    vf_scope_end();
    if (!outcome.failed) return;
    if (!handler) abort();
    handler(outcome.report);
}

/* The runner left the test without vf_test_end, so its handler can no longer be trusted. */
static void close_abandoned(void) {
    if (!is_open()) return;
    vf_scope_clean_up();
    vf_scope_end();
    if (!outcome.failed) return;
    fputs("vfake: a test failed as shown above, and vf_test_end was not called after it\n", stderr);
    abort();
}

void vf_test_begin(vf_failure_handler on_failure) {
    static bool closes_at_exit;
    if (!closes_at_exit) closes_at_exit = atexit(close_abandoned) == 0;
    if (is_open()) outcome.cut_short = true; /* most likely by that runner's own assertion */
    close_abandoned();
    if (vf_current.outcome)
        vf_panic(VF_ERR_INVALID, "vf_test_begin is for other runners; vfake's has begun this test");
    handler = on_failure;
    vf_outcome_reset(&outcome);
    vf_scope_begin(&(vf_scope){.outcome = &outcome, .echo = true, .on_leave = vf_test_end});
}
