/* How a sweep groups its failures, and how it forks its clean run. */
#include <vfake/test.h>

#include <string.h>
#include <time.h>

#include "support/count.h"
#include "support/machine.h"
#include "support/shell.h"

VF_SUITE("unit.runner.sweeps");

#define LONG_SWEEPS SPECIMEN("unit/runner", "long_sweeps")

/* Under a sanitizer, each run of a sweep takes a tenth of a second or more. */
#define PATIENT 300

static const char *sweep(const char *environment, const char *test, const char *options) {
    return shell("%s " LONG_SWEEPS " long_sweeps.%s 2>/dev/null %s", environment, test, options)
        .output;
}

static const char *forked(const char *test) { return sweep("FORK=1", test, "--jobs 1"); }

static void need_forks(void) {
    if (!VF_LINUX_EXTRAS) vf_skip("a sweep forks its clean run only on Linux");
    if (TEST_UNDER_QEMU) vf_skip("QEMU has a thread of its own");
    if (strstr(TEST_CFLAGS, "sanitize=thread")) vf_skip("ThreadSanitizer has a thread of its own");
}

VF_TEST(failures_that_differ_only_in_their_numbers_are_one, .timeout = PATIENT) {
    VF_ASSERT_CONTAINS(sweep("", "leaks_at_most_points", ""),
                       "sweep: failure 1 of 1, met in 18 of 21 runs\n");
}

VF_TEST(callers_leave_out_the_fake, .timeout = PATIENT) {
    if (!VF_READS_CODE) vf_skip("this platform has no stacks");
    if (strstr(TEST_CFLAGS, "-flto")) vf_skip("the fake is merged into its caller's file");
    VF_ASSERT_CONTAINS(sweep("", "leaks_at_most_points", ""),
                       "failing only that call\n    at the test (");
}

VF_TEST(every_distinct_failure_has_its_rerun_command, .timeout = PATIENT) {
    const char *report = sweep("", "fails_in_many_ways", "");
    for (int point = 1; point <= 25; point++)
        VF_ASSERT_CONTAINS(report, vf_format("--replay fault=%d long_sweeps.", point));
    VF_ASSERT_EQ(sweep("", "fails_in_many_ways", "| grep -c actual:"), "20\n");
    VF_ASSERT_CONTAINS(report, "0 passed, 1 failed");
}

VF_TEST(a_replay_names_the_call_too, .timeout = PATIENT) {
    VF_ASSERT_CONTAINS(sweep("", "fails_in_many_ways", "--replay fault=3+"),
                       "sweep: point 3, \"step.2\", failing that call and all later ones\n");
}

VF_TEST(fail_fast_stops_at_the_first_failure, .timeout = PATIENT) {
    VF_ASSERT_CONTAINS(sweep("", "fails_in_many_ways", "--fail-fast --jobs 1"), "counts: 2 starts");
}

VF_TEST(three_hangs_stop_a_sweep, .timeout = PATIENT, .variants = "REST=,FORK=1") {
    const char *report = sweep(vf_variant(), "hangs_at_every_point", "--jobs 1");
    VF_ASSERT_CONTAINS(report, "met in 3 of 101 runs\nsweep: stopped after 3 runs had timed out\n");
}

VF_TEST(a_forked_sweep_starts_only_its_clean_runs_and_one_for_each_failure, .timeout = PATIENT) {
    need_forks();
    VF_ASSERT_CONTAINS(sweep("", "passes", ""),
                       "21 runs\n1 passed, 0 failed, 0 skipped\ncounts: 21 starts, 0 copies");
    VF_ASSERT_CONTAINS(forked("passes"),
                       "21 runs\n1 passed, 0 failed, 0 skipped\ncounts: 2 starts, 20 copies");
    VF_ASSERT_CONTAINS(sweep("FORK=1", "passes", "--jobs 4"), " 20 copies");
    VF_ASSERT_CONTAINS(forked("leaks_at_most_points"), "met in 18 of 21 runs");
    VF_ASSERT_CONTAINS(forked("leaks_at_most_points"), "counts: 3 starts");
}

#ifdef __GLIBC__
VF_TEST(a_copy_owns_the_mutexes_that_the_test_holds, .timeout = PATIENT) {
    need_forks();
    VF_ASSERT_CONTAINS(forked("holds_a_recursive_mutex"), "counts: 2 starts, 4 copies");
}
#endif

VF_TEST(forking_changes_no_report, .timeout = PATIENT) {
    for (int seed = 1; seed <= 8; seed++) {
        const char *options = vf_format("--seed %d | grep -v ^counts:", seed);
        VF_ASSERT_EQ(sweep("FORK=1", "misbehaves", options), sweep("", "misbehaves", options),
                     "seed %d", seed);
    }
}

VF_TEST(a_verdict_never_rests_on_a_doubtful_copy, .timeout = PATIENT) {
    VF_ASSERT_CONTAINS(forked("fails_only_in_a_copy"), "7 runs\n1 passed");
    VF_ASSERT_CONTAINS(forked("is_disturbed_by_its_copies"), "--replay fault=2 ");
}

VF_TEST(waiting_for_copies_takes_none_of_the_time_limit, .timeout = PATIENT) {
    need_forks();
    VF_ASSERT_CONTAINS(forked("has_slow_copies"), "counts: 2 starts, 20 copies");
}

VF_TEST(a_log_hears_of_a_long_sweep_every_two_seconds, .timeout = PATIENT,
        .variants = "--jobs=1,--no-fork") {
    const time_t start = time(NULL);
    const char *log = shell(LONG_SWEEPS " %s long_sweeps.has_slow_copies", vf_variant()).output;
    VF_ASSERT_STARTS_WITH(log, "# long_sweeps.has_slow_copies: sweep: ");
    VF_ASSERT_LE(count_of(log, " of 20 runs\n"), (time(NULL) - start + 1) / 2);
    VF_ASSERT_LACKS(log, "sweep: 0 of");
}

VF_TEST(a_replay_that_crashes_without_fork_names_its_call, .timeout = PATIENT) {
    VF_ASSERT_CONTAINS(sweep("", "crashes_at_its_third_point", "--no-fork --replay fault=3"),
                       "sweep: point 3, \"third\", failing only that call\n");
}

VF_TEST(a_crash_without_fork_in_the_clean_run_names_no_point, .timeout = PATIENT) {
    const char *report = sweep("CLEAN=1", "crashes_at_its_third_point", "--no-fork");
    VF_ASSERT_CONTAINS(report, "SIGABRT");
    VF_ASSERT_LACKS(report, "--replay");
}

VF_TEST(a_copy_that_finds_a_section_does_not_count_as_passed, .timeout = PATIENT) {
    VF_ASSERT_CONTAINS(forked("has_a_section_behind_a_fault"), "the sections differ");
}

VF_TEST(a_failure_that_repeats_counts_once, .timeout = PATIENT) {
    VF_ASSERT_CONTAINS(sweep("", "repeats_its_failure", ""), "failure 1 of 1, met in 4 of 5 runs");
}

VF_TEST(failures_past_the_twentieth_show_one_line_and_no_output, .timeout = PATIENT) {
    const char *report = sweep("", "fails_in_many_ways", "");
    VF_ASSERT_EQ(count_of(report, "  | starting\n"), 20);
    VF_ASSERT_CONTAINS(report, " failed\nsweep: point 25, ");
}

VF_TEST(no_copy_is_made_of_a_test_that, .timeout = PATIENT,
        .variants = "has_a_thread,has_a_pipe,has_a_child,watches_for_children") {
    VF_ASSERT_CONTAINS(forked(vf_variant()),
                       "1 passed, 0 failed, 0 skipped\ncounts: 6 starts, 0 copies");
}
