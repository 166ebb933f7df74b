/* A test that another runner runs. */
#include <stdio.h>
#include <stdlib.h>

#include "scope/scope.h"

static vf_outcome outcome;
static vf_failure_handler handler;
static bool has_untold_failure; /* one that no handler has heard of */
static bool was_forked_by_test;

static bool is_open(void) { return vf_current.outcome == &outcome; }

static _Noreturn void give_up(const char *why) {
    fflush(NULL);
    fprintf(stderr, "vfake: %s\n", why);
    vf_exit_if_signal_could_pass();
    abort();
}

/* Returns whether the test failed. */
static bool close_test(void) {
    /* The runner's own assertion may have jumped out of a deferred call or a VF_ASSERT_PANICS. */
    vf_scope_detach(&vf_current);
    vf_scope_clean_up();
    if (outcome.failed && outcome.appendix_length)
        vf_record_failure(NULL, "%.*s", (int)outcome.appendix_length, outcome.appendix);
    vf_scope_end();
    return outcome.failed;
}

void vf_test_end(void) {
    if (!is_open() || !close_test()) return;
    if (!handler) give_up("the test failed as shown above");
    vf_keep_failure_from_being_lost();
    handler(outcome.report);
}

static void leave_test(void) {
    vf_test_end();
    give_up("the test can't go on, but the handler given to vf_test_begin returned; it must jump, "
            "throw or exit");
}

/* The runner has moved on, so the handler would fail the wrong test. Leaks still count: a jump past
 * vf_test_end looks just like a test that passed and never called it. */
static void close_abandoned(void) {
    if (is_open() && close_test()) has_untold_failure = true;
}

static void close_at_exit(void) {
    const bool was_open = is_open();
    close_abandoned();
    if (has_untold_failure)
        give_up("a test failed as shown above, and vf_test_end was not called after it");
    if (was_forked_by_test) vf_is_forked_child = true;
    /* The process's own exit handler stands back if it finds a test still open. */
    if (was_open && !vf_is_forked_child) vf_scope_clean_up();
}

/* A child answers only for what it does itself. */
static void forget_parent(void) {
    has_untold_failure = false;
    if (!is_open()) return;
    was_forked_by_test = true;
    outcome.failed = false;
    vf_clean_up_only_newer(true);
}

__attribute__((constructor(101))) static void expect_other_runner(void) {
    vf_program_has_runner = true;
}

/* A program that holds this file may yet begin no test, as one built on the amalgamation does. */
__attribute__((destructor(102))) static void judge_program_as_one_test(void) {
    if (vf_unjudged_call && vf_scope_serial == 1 && !vf_runner_has_begun && !vf_is_forked_child)
        vf_record_failure(NULL, "%s was called with no stub, and no test ever began",
                          vf_unjudged_call);
}

static void on_crash_in_test(int code, bool overflowed_stack) {
    vf_survive_explained_crash(code, overflowed_stack);
    if (is_open() && outcome.failed) vf_exit_if_signal_could_pass();
}

void vf_test_begin(vf_failure_handler on_failure) {
    static bool watches_process, catches_crashes;
    if (!watches_process) {
        watches_process = true;
        atexit(close_at_exit);
        vf_around_fork(NULL, NULL, forget_parent);
    }
    close_abandoned();
    if (vf_current.outcome)
        vf_panic(VF_ERR_INVALID, "vf_test_begin is for other runners; vfake's has begun this test");
    if (VF_DETAIL_HAS_OS && !catches_crashes) vf_crashes_catch(on_crash_in_test);
    catches_crashes = true;
    handler = on_failure;
    vf_outcome_reset(&outcome);
    vf_scope_begin(&(vf_scope){.outcome = &outcome, .echo = true, .on_leave = leave_test});
}
