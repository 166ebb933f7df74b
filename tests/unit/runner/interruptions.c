/* Ctrl-C and SIGTERM in the midst of a test that has many runs. */
#include <vfake/test.h>

#include "support/count.h"
#include "support/shell.h"

VF_SUITE("unit.runner.interruptions");

#define BOTH_WAYS .variants = "--jobs=1,--no-fork", .timeout = 120
#define STILL_RUNNING "the test was still running when the run was ended by signal SIGTERM\n"

static const char *interrupt(const char *signal, const char *test) {
    const shell_result result = shell(
        "SIGNAL=%s " SPECIMEN("unit/runner", "interrupted") " %s interrupted.%s interrupted.last",
        signal, vf_variant(), test);
    VF_ASSERT_CONTAINS(result.output, "vfake: the run was not carried out in full: ");
    VF_ASSERT_LACKS(result.output, "interrupted.last");
    VF_ASSERT_ARRAY_CONTAINS(VF_ITEMS(int, 2, 66), result.status, "66 is TSan's");
    return result.output;
}

/* The shrinker runs its best case once more, to show the values. */
static const struct {
    const char *name;
    int passed, late_runs;
} tests[] = {
    {"sections", 1, 0},         {"property", 0, 0}, {"shrinking", 0, 1},
    {"failing_property", 0, 0}, {"sweep", 0, 0},
};

VF_TEST_EACH((ctrl_c_gives_no_verdict_and_starts_little_more, BOTH_WAYS), tests) {
    const char *report = interrupt("INT", row->name);
    VF_ASSERT_CONTAINS(report,
                       vf_format("interrupted\n%d passed, 0 failed, 0 skipped\nlate runs: %d\n",
                                 row->passed, row->late_runs));
}

VF_TEST_EACH((sigterm_fails_the_running_test_once, BOTH_WAYS), tests) {
    const char *report = interrupt("TERM", row->name);
    VF_ASSERT_CONTAINS(report, vf_format("FAIL  interrupted.%s", row->name));
    VF_ASSERT_EQ(count_of(report, STILL_RUNNING), 1, "%s", report);
    VF_ASSERT_CONTAINS(report, vf_format("%d passed, 1 failed, 0 skipped\nlate runs: %d\n",
                                         row->passed, row->late_runs));
}

VF_TEST(a_stuck_test_does_not_hold_up_ctrl_c, BOTH_WAYS) {
    VF_ASSERT_STARTS_WITH(interrupt("INT", "stuck"),
                          "vfake: the run was not carried out in full: interrupted\n"
                          "0 passed, 0 failed, 0 skipped\n");
}

VF_TEST(a_test_has_time_to_stop, BOTH_WAYS) {
    VF_ASSERT_CONTAINS(interrupt("TERM", "slow_to_stop"), "stopped in good order");
}
