/* How the runner shares out its work, and what it does when a share is lost. */
#include <vfake/test.h>

#include <string.h>

#include "support/shell.h"

VF_SUITE("unit.runner.workers");

#define WORKERS SPECIMEN("unit/runner", "workers")
#define SHAPES SPECIMEN("unit/runner", "shapes")

VF_TEST(as_many_run_at_once_as_jobs_says, .variants = "meets,meets_in_a_sweep", .timeout = 120) {
    for (int jobs = 1; jobs <= 3; jobs++) {
        const shell_result result =
            shell("WANTED=%d " WORKERS " --jobs %d workers.%s", jobs, jobs, vf_variant());
        VF_ASSERT_CONTAINS(result.output, vf_format(" 0 failed, 0 skipped\nat once: %d\n", jobs));
    }
}

VF_TEST(tests_come_in_the_order_of_their_lines_and_files) {
    VF_ASSERT_EQ(
        shell(WORKERS " --list '*.order_*'").output,
        "workers.order_c_first\nworkers.order_b_second\nworkers.order_a_last\nat once: 0\n");
    VF_ASSERT_EQ(
        shell(BUILD_DIR "/tests/unit/runner/run --list | cut -d. -f3 | uniq | sort -cu").status, 0);
}

VF_TEST(main_can_run_the_tests_twice, .variants = "--fork,--no-fork") {
    VF_ASSERT_STARTS_WITH(
        shell("AGAIN=workers.order_a_last " WORKERS " %s workers.order_c_first", vf_variant())
            .output,
        "ok    workers.order_c_first\n1 passed, 0 failed, 0 skipped\n"
        "ok    workers.order_a_last\n1 passed, 0 failed, 0 skipped\n");
}

VF_TEST(a_report_after_tap_without_fork_still_goes_to_stdout) {
    VF_ASSERT_CONTAINS(
        shell("AGAIN=workers.order_a_last " WORKERS " --tap --no-fork '*_first' 2>/dev/null")
            .output,
        "ok    workers.order_a_last\n");
}

static const struct {
    const char *name, *report;
} failures[] = {
    {"loses_the_worker_of_a_sweep", "the sweep of 1 points lost a worker process"},
    {"has_too_many_points", "70 fault points are too many to remember"},
    {"has_a_section_on_another_thread", "a section works only in a VF_TEST, on its own thread"},
};

VF_TEST_EACH((fails_if_it, .timeout = 120), failures) {
    const shell_result result = shell(WORKERS " --jobs 2 workers.%s", row->name);
    VF_ASSERT_CONTAINS(result.output, row->report);
    VF_ASSERT_NE(result.status, 0);
}

VF_TEST(a_sections_name_may_have_1022_bytes) {
    VF_ASSERT_EQ(shell("LENGTH=1022 " WORKERS " workers.has_a_long_section").status, 0);
    VF_ASSERT_CONTAINS(shell("LENGTH=1023 " WORKERS " workers.has_a_long_section").output,
                       "makes a name of more than 1022 bytes");
}

VF_TEST(a_program_that_a_test_starts_does_not_obey_bazel_again) {
    VF_ASSERT_EQ(shell("TESTBRIDGE_TEST_ONLY='*bazel*' " WORKERS).status, 0);
}

VF_TEST(a_filter_that_is_a_tests_name_is_no_section_of_another) {
    VF_ASSERT_STARTS_WITH(shell(SHAPES " shapes.each.1.5").output,
                          "ok    shapes.each.1.5\n1 passed");
    VF_ASSERT_EQ(shell(SHAPES " --list shapes.each.1.5").output, "shapes.each.1.5\n");
}

VF_TEST(nothing_runs_after_a_filter_that_matches_nothing) {
    VF_ASSERT_LACKS(shell(SHAPES " shapes.remarks typo").output, "passed");
}

VF_TEST(without_fork_a_failure_is_written_before_the_next_test_begins) {
    const char *report = shell(WORKERS " --no-fork '*.flush_*'").output;
    VF_ASSERT_CONTAINS(report, "workers.flush_fails\n\nunbuffered\n");
    VF_ASSERT_LACKS(strstr(report, "ok    workers.flush_writes") + 1, "ok    workers.flush_writes");
}

VF_TEST(a_skipped_test_excuses_no_filter_but_those_for_its_sections) {
    VF_ASSERT_EQ(shell(SHAPES " shapes.skipped.anything shapes.remarks.none").status, 2);
}
