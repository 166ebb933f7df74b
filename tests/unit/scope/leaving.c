/* Leaving a test early: by a failure, a panic or the end of a process. */
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "support/watch.h"

VF_SUITE("unit.scope.leaving");

static void panics(void) { vf_panic(VF_ERR_FAKE, "no"); }

static void fails(void) { vf_fail("failed"); }

static void fails_where_a_panic_is_due(void) { VF_ASSERT_PANICS(VF_ERR_FAKE, fails()); }

VF_TEST(an_expected_panic_is_forgotten_when_its_test_ends) {
    VF_ASSERT(outcome_of(fails_where_a_panic_is_due)->cut_short);
    VF_ASSERT_EQ(outcome_of(panics)->report, "panic: VF_ERR_FAKE: no\n");
}

static void exits_with_9(vf_status status, const char *message) {
    _exit(status && *message ? 9 : 1);
}

static void expects_a_panic_and_panics(void) {
    VF_ASSERT_PANICS(VF_ERR_FAKE, panics());
    panics();
}

VF_TEST(a_users_panic_handler_comes_back) {
    const vf_panic_handler runners = vf_set_panic_handler(exits_with_9);
    VF_ASSERT_PANICS(VF_ERR_FAKE, expects_a_panic_and_panics());
    VF_ASSERT_EQ(vf_set_panic_handler(runners), exits_with_9);
    VF_ASSERT_EXITS(9, "", {
        vf_set_panic_handler(exits_with_9);
        vf_scope_begin(&(vf_scope){.outcome = vf_current.outcome});
        vf_scope_end();
        panics();
    });
}

static void dies_of_a_panic_where_one_is_due(void) {
    VF_ASSERT_DIES(SIGABRT, "VF_ERR_FAKE", panics());
    panics();
}

VF_TEST(a_child_does_not_catch_its_parents_panic) {
    VF_ASSERT_PANICS(VF_ERR_FAKE, dies_of_a_panic_where_one_is_due());
}

static void exits_with_5(int signal) { _exit(signal == SIGTRAP ? 5 : 1); }

static void under_a_debugger(void (*body)(void)) {
    signal(SIGTRAP, exits_with_5);
    outcome_in((vf_scope){.debugging = true}, body);
}

static void panics_outside_a_test(void) {
    vf_current.outcome = NULL;
    vf_current.panics_abort = false;
    panics();
}

VF_TEST(a_debugger_stops_at_a_failure_or_a_panic) {
    VF_ASSERT_EXITS(5, "", under_a_debugger(fails));
    VF_ASSERT_EXITS(5, "", under_a_debugger(panics));
}

static void does_what_needs_no_test(void) {
    vf_current = (vf_scope){0};
    vf_remark("unheard");
    vf_count_check();
    vf_set_replay("key", "value");
    vf_test_seed();
    VF_ASSERT(!vf_test_failed() && !vf_test_cut_short() && !vf_cancelled());
    VF_ASSERT_EQ(vf_test_name(), "");
    VF_ASSERT(false, "with %s", "a note");
}

VF_TEST(with_no_test_only_a_failure_or_a_panic_ends_the_process) {
    VF_ASSERT_DIES(SIGABRT, "failed: with a note", does_what_needs_no_test());
    VF_ASSERT_DIES(SIGABRT, "", (vf_current = (vf_scope){0}, vf_detail_leave()));
    VF_ASSERT_DIES(SIGABRT, "vfake panic: VF_ERR_FAKE: no", panics_outside_a_test());
}

static void reports(const char *summary) {
    snprintf(vf_current.outcome->sanitizer, sizeof vf_current.outcome->sanitizer, "%s", summary);
    _exit(1);
}

static void dies_unexpectedly(void) {
    VF_ASSERT_EXITS(1, "", reports("overflow one"));
    VF_ASSERT_EXITS(1, "leak", reports("overflow two"));
    VF_ASSERT_EXITS(1, "overflow", reports("overflow three"));
    VF_ASSERT_EXITS(SIGKILL, "", raise(SIGKILL));
}

VF_TEST(a_death_must_be_the_one_expected) {
    const char *report = report_on_thread(dies_unexpectedly);
    VF_ASSERT_CONTAINS(report, "drew a report: overflow one\n");
    VF_ASSERT_CONTAINS(report, "drew a report: overflow two\n");
    VF_ASSERT_LACKS(report, "three");
    VF_ASSERT_CONTAINS(report, "actual:   signal SIGKILL\n    expected: exit status 9\n");
    VF_ASSERT_LACKS(report, "it printed");
}

static void exits_with_whether_cores_are_allowed(void) {
    struct rlimit limit;
    getrlimit(RLIMIT_CORE, &limit);
    _exit(limit.rlim_max != 0);
}

VF_TEST(a_death_leaves_no_core_and_repeats_no_output) {
    VF_ASSERT_EXITS(0, "", exits_with_whether_cores_are_allowed());
    FILE *file = tmpfile();
    fputs("once", file);
    VF_ASSERT_EXITS(0, "", (fflush(NULL), _exit(0)));
    fseek(file, 0, SEEK_END);
    VF_ASSERT_EQ(ftell(file), 4);
    fclose(file);
}

#if VF_LINUX_EXTRAS
VF_TEST(a_dying_child_cannot_outlive_its_test) {
    int on_parents_death = 0;
    VF_ASSERT_EXITS(SIGKILL, "",
                    (prctl(PR_GET_PDEATHSIG, &on_parents_death), _exit(on_parents_death)));
}
#endif
