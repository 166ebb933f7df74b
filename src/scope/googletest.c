/* What GoogleTest has no hook for: telling its calls from those of the code under test, and
 * following its death tests. */
#include "scope/callers.h"
#include "scope/scope.h"

/* ---- Whose call it is. The innermost frame of C++ code on the stack tells. ---- */

/* GoogleTest's functions that call the user's code, which may be inlined there or may have left no
 * frame by a tail call. */
static const char *const callers_of_users[] = {
    "InMethod", "4Test3Run", "TestBody", "TestFactoryI",      "SetUp",     "TearDown", "Action",
    "Mocker",   "nvoke",     "Apply",    "_Function_handler", "__function"};

/* Skips the letters that a mangled name has before its outermost namespace. */
static const char *mangled_namespace(const char *name) { return name + strspn(name, "_ZNK"); }

static bool is_in_standard_library(const char *name) {
    const char *space = mangled_namespace(name);
    const bool is_new_or_delete = strchr("nd", space[0]);
    return space[0] == 'S' || is_new_or_delete || strncmp(space, "9__gnu_cxx", 10) == 0;
}

static vf_frame_kind kind_of_function(const vf_code_place *place, uintptr_t return_address) {
    (void)return_address;
    const char *name = place->function;
    if (!*name && place->is_in_program) return VF_FRAME_OF_USER;
    if (strncmp(name, "_Z", 2) != 0 || strstr(name, "vf_detail_inner_"))
        return VF_FRAME_SAYS_NOTHING;
    for (size_t i = 0; i < sizeof callers_of_users / sizeof *callers_of_users; i++)
        if (strstr(name, callers_of_users[i])) return VF_FRAME_OF_USER;
    if (strncmp(mangled_namespace(name), "7testing", 8) == 0) return VF_FRAME_OF_RUNNER;
    return is_in_standard_library(name) ? VF_FRAME_SAYS_NOTHING : VF_FRAME_OF_USER;
}

static bool is_gtests_call(void) { return vf_stack_shows_runner(kind_of_function); }

/* The test's constructor makes the object, and then that of testing::Test makes the part. */
static void note_block_of_new_test(const void *block) {
    vf_runners_blocks *blocks = &vf_blocks_of_runner;
    const bool is_gtests = is_gtests_call();
    if (blocks->object) {
        blocks->note = NULL;
        if (is_gtests) blocks->part = (uintptr_t)block;
    } else if (!is_gtests) {
        blocks->object = (uintptr_t)block;
    }
}

void vf_detail_gtest_expect_test_object(void) {
    vf_blocks_of_runner =
        (vf_runners_blocks){.note = VF_READS_CODE ? note_block_of_new_test : NULL};
}

/* ---- Death tests ---- */

static bool death_is_expected;
static VF_THREAD_LOCAL bool is_forking_for_death;
static void (*tell_parent_of_failure)(void);

void vf_detail_gtest_expect_death(void) {
    vf_detail_gtest_settle_death();
    if (tell_parent_of_failure)
        vf_detail_death_depth = 1; /* This process was started anew to run the statement. */
    else
        death_is_expected = true;
}

void vf_detail_gtest_settle_death(void) {
    death_is_expected = false;
    if (tell_parent_of_failure) vf_detail_death_depth = 0;
    if (VF_DETAIL_HAS_FORK) vf_foreign_death_settle();
}

/* A file that does not include <vfake/gtest.h> announces no death test. */
static void before_gtest_forks(void) {
    is_forking_for_death = vf_is_test_thread && vf_current.cpp_runner &&
                           (death_is_expected || (!vf_call_is_own() && is_gtests_call()));
    if (!is_forking_for_death) return;
    vf_detail_gtest_settle_death();
    if (VF_DETAIL_HAS_FORK) vf_foreign_death_prepare();
}

static void after_gtest_forks(void) {
    if (VF_DETAIL_HAS_FORK && is_forking_for_death) vf_foreign_death_enter();
}

/* When a death test's statement exits, the handlers that its suite has registered are part of it.
 * Older ones, such as the destructors of globals, run after this and belong to no test. */
static void end_death_at_exit(void) {
    if (!vf_death_depth()) return;
    vf_detail_death_depth = 0;
    vf_test_runs = false;
}

static void fail_death_test(void) {
    vf_own_enter();
    tell_parent_of_failure();
    _Exit(1);
}

void vf_detail_gtest_fail_death_by(void (*tell_parent)(void)) {
    atexit(end_death_at_exit);
    tell_parent_of_failure = tell_parent;
    vf_current.on_failure = fail_death_test;
    vf_current.panics_abort = true;
}

/* ---- The program and its suites ---- */

static void exit_as_failed(const char *file, int line, const char *text) {
    (void)file, (void)line, (void)text;
    _Exit(1);
}

void vf_detail_gtest_report_by(void (*report)(const char *file, int line, const char *text)) {
    vf_report_outside_tests = report ? report : exit_as_failed;
}

void vf_detail_gtest_start(void) {
    if (vf_report_outside_tests) return;
    vf_report_outside_tests = exit_as_failed;
    vf_program_has_runner = vf_runner_has_begun = true;
    vf_recognise_runners_call = is_gtests_call;
    vf_around_fork(before_gtest_forks, NULL, after_gtest_forks);
}

void vf_detail_gtest_begin_suite(void) {
    if (vf_watchers.on_suite_begin) vf_watchers.on_suite_begin();
    atexit(end_death_at_exit);
    vf_is_in_suite = true;
}

void vf_detail_gtest_end_suite(void) {
    if (vf_watchers.end_suites_redirect) vf_watchers.end_suites_redirect();
    if (vf_watchers.on_suite_end) vf_watchers.on_suite_end();
    vf_is_in_suite = false;
}
