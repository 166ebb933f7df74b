/* A test that another runner runs, between vf_test_begin and vf_test_end. */
#include <stdio.h>
#include <stdlib.h>

#include "scope/callers.h"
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
    vf_end_pauses();
    vf_scope_clean_up();
    if (outcome.failed && outcome.appendix_length)
        vf_record_failure(NULL, "%.*s", (int)outcome.appendix_length, outcome.appendix);
    vf_scope_end();
    return outcome.failed;
}

static void tell_handler(void) {
    if (!handler) give_up("the test failed as shown above");
    vf_keep_failure_from_being_lost();
    handler(outcome.report);
}

/* A failed check ends the redirect before the runner's tear-down, which was written for it. So this
 * keeps the thread off the real disk until that tear-down calls vf_test_end. */
static void (*confine_tear_down)(bool is_confined);

static void end_tear_down(void) {
    if (confine_tear_down) confine_tear_down(false);
    confine_tear_down = NULL;
}

void vf_test_end(void) {
    end_tear_down();
    if (is_open() && close_test()) tell_handler();
}

static void leave_test(void) {
    confine_tear_down = vf_watchers.confine_thread;
    const bool has_failed = is_open() && close_test();
    if (confine_tear_down) confine_tear_down(true);
    if (has_failed) tell_handler();
    give_up("the test can't go on, but the handler given to vf_test_begin returned; it must jump, "
            "throw or exit");
}

/* Closes a test that never reached vf_test_end. Its runner has moved on, so the handler would fail
 * the wrong test, and the failure is kept for the exit. Leaks still count, because a test that was
 * left by a jump looks just like one that passed. */
static void close_abandoned(void) {
    end_tear_down();
    outcome.may_have_failed = true;
    if (is_open() && close_test()) has_untold_failure = true;
}

static void close_at_exit(void) {
    const bool was_open = is_open();
    /* GoogleTest's `threadsafe` statement may exit, and the test's clean-up is no part of it. */
    if (was_open) vf_detail_death_depth = 0;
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
    if (VF_READS_CODE && vf_has_c_runner()) vf_recognise_runners_call = vf_is_c_runners_call;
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
        vf_on_cmocka_jump(vf_cut_short);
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

/* ---- C++ runners ---- */

/* A C++ runner's test is ended by an exception. It is cleaned up only afterwards, since the
 * destructors on the way may still use its mocks. */

/* Code that catches every exception in an endless loop can't be stopped. */
enum { MOST_STOPS = 100 };

static vf_detail_cpp_runner cpp_runner;
static size_t told_length; /* how much of the report the runner has heard */
static unsigned stop_count;

/* A runner may keep the pointer to a file's name until it writes its summary. */
static const char *lasting_file_name(const char *name, size_t length) {
    static VF_ARRAY(char *) names;
    for (size_t i = 0; i < names.count; i++)
        if (strncmp(names.items[i], name, length) == 0 && !names.items[i][length])
            return names.items[i];
    VF_PUSH(names, memcpy(vf_heap_zeroed(length + 1, 1), name, length));
    return names.items[names.count - 1];
}

/* The colon before the number, if the line begins with "file:12: ". Otherwise NULL. */
static const char *line_number_in(const char *line) {
    for (const char *at = line; *at != '\n' && !(at[0] == ':' && at[1] == ' '); at++) {
        const size_t digits = *at == ':' ? strspn(at + 1, "0123456789") : 0;
        if (digits && strncmp(at + 1 + digits, ": ", 2) == 0) return at;
    }
    return NULL;
}

/* Each line of a report ends with a newline. A failure's further lines are indented. */
static void tell_runner(const char *report, size_t length) {
    static vf_text text; /* It is static because the runner may throw. */
    while (told_length < length) {
        const char *start = report + told_length, *end = start;
        do end = strchr(end, '\n') + 1;
        while (end < report + length && (*end == ' ' || *end == '\n'));
        told_length = (size_t)(end - report);

        const char *colon = line_number_in(start), *words = colon ? strchr(colon, ' ') + 1 : start;
        text.count = 0;
        vf_text_printf(&text, "%.*s", (int)(end - 1 - words), words);
        cpp_runner.report(colon ? lasting_file_name(start, (size_t)(colon - start)) : "",
                          colon ? (int)strtol(colon + 1, NULL, 10) : 0, text.items);
    }
}

static void tell_rest_of_report(const char *report) { tell_runner(report, strlen(report)); }

vf_detail_stopper vf_detail_prepare_stop(void) {
    if (!vf_is_test_thread || !vf_current.cpp_runner) return NULL;
    vf_cut_short();
    vf_lock_library();
    const size_t length = vf_current.outcome->length;
    vf_unlock_library();
    tell_runner(vf_current.outcome->report, length);
    return cpp_runner.stop;
}

static void stop_by_throwing(void) {
    const bool is_in_vain = ++stop_count > MOST_STOPS;
    if (!is_in_vain) vf_detail_prepare_stop()();
    fflush(NULL);
    fprintf(stderr, "vfake: the test can't go on, but %s\n",
            is_in_vain ? "the code under test keeps catching the exception that would end it"
                       : "its runner did not throw an exception to end it");
}

void vf_detail_note_runners_failure(void) { outcome.may_have_failed = true; }

void vf_detail_begin_cpp_test(vf_detail_cpp_runner runner) {
    if (!runner.report || !runner.stop)
        vf_panic(VF_ERR_INVALID, "vf_test_begin was given a null function");
    vf_test_begin(tell_rest_of_report);
    cpp_runner = runner;
    told_length = stop_count = 0;
    vf_current.cpp_runner = &cpp_runner;
    vf_current.on_leave = stop_by_throwing;
}
