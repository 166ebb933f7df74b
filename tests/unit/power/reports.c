/* What a loop says, and how it is replayed. */
#include <vfake/test.h>

#include <string.h>

#include "support/shell.h"

VF_SUITE("unit.power.reports");

#define LOOPS SPECIMEN("unit/power", "loops")

static const struct {
    const char *name;
    int status;
    const char *message;
} loops[] = {
    {"torn", 1, "1. write \"f\", 16 bytes at 0: TORN; "},
    {"nested", 1, "1. unlink \"f\": kept, though not synced"},
    {"breaks", 1, "VF_POWER_CUTS was left in round 1"},
    {"breaks_inside", 1, "VF_POWER_CUTS was left in round 1"},
    {"checks_the_wrong_files", 1, "checked no state: its body never used cut->fs"},
    {"watches_too_late", 1, "has nothing to cut"},
    {"never_watches", 1, "needs vf_power_watch before the workload"},
    {"leaves_a_file_open", 1, "in the state after this power cut"},
    {"long_story", 1,
     "LOST; its file was not synced\n    ... 60 steps, 0 lost or torn\n    62. ack"},
    {"skips", 0, "0 failed, 1 skipped"},
    {"appends", 0, "power cuts: all 30 states"},
    {"passes.all", 0, "power cuts: all 32 states"},
    {"passes.sample", 0, "power cuts: a seeded sample of 10 states"},
};

VF_TEST_EACH(a_loop_that, loops) {
    const shell_result run = shell(LOOPS " loops.%s", row->name);
    VF_ASSERT_CONTAINS(run.output, row->message, "%s", run.output);
    VF_ASSERT_EQ(run.status, row->status);
}

static const char *line_from(const char *output, const char *start) {
    const char *found = strstr(output, start);
    VF_ASSERT(found, "%s", output);
    return vf_format("%.*s", (int)strcspn(found, "\n"), found);
}

static const char *rerun(const char *output) {
    const shell_result run = shell("%s", line_from(output, LOOPS));
    VF_ASSERT_EQ(run.status, 1, "%s", run.output);
    return run.output;
}

VF_TEST(the_rerun_command_goes_straight_to_the_sampled_state) {
    const char *first = shell(LOOPS " loops.torn").output, *second = rerun(first);
    VF_ASSERT_LACKS(first, "round 1\n");
    VF_ASSERT_CONTAINS(second, "round 1\n");
    VF_ASSERT_EQ(line_from(second, "    f \""), line_from(first, "    f \""));
}

VF_TEST(the_rerun_command_reaches_a_late_stretch) {
    VF_ASSERT_CONTAINS(rerun(shell(LOOPS " loops.long_story").output), "with 100 acknowledged");
}

VF_TEST(only_a_sample_depends_on_the_seed) {
    const char *first = shell(LOOPS " loops.torn --seed 1").output;
    const char *second = shell(LOOPS " loops.torn --seed 2").output;
    VF_ASSERT_NE(line_from(first, "    f \""), line_from(second, "    f \""));
    VF_ASSERT_LACKS(shell(LOOPS " loops.nested").output, "--seed");
}

VF_TEST(a_replay_explains_the_state_even_if_the_body_crashes) {
    VF_ASSERT_CONTAINS(rerun(shell(LOOPS " loops.crashes").output),
                       "TORN; 1 of 2 sectors arrived, but not the one with byte 8");
}

VF_TEST(nested_loops_are_replayed_together) {
    const char *output = rerun(shell(LOOPS " loops.nested").output);
    VF_ASSERT_CONTAINS(output, "1. write \"f\", 16 bytes at 0: kept");
    VF_ASSERT_CONTAINS(output, "1. unlink \"f\": kept");
}

VF_TEST(a_replay_tells_its_story_once_and_counts_no_states) {
    const char *story = strstr(rerun(shell(LOOPS " loops.torn").output), "it left:");
    VF_ASSERT_CONTAINS(story, "f \"");
    VF_ASSERT_LACKS(story + 1, "it left:");
    VF_ASSERT_LACKS(story, "power cuts:");
}

VF_TEST(a_failure_after_a_loop_is_not_put_down_to_a_state) {
    const shell_result run = shell(LOOPS " loops.fails_afterwards");
    VF_ASSERT_LACKS(run.output, "--replay");
    VF_ASSERT_LACKS(run.output, "power cut");
    VF_ASSERT_EQ(run.status, 1);
}

VF_TEST(each_test_in_one_process_counts_its_own_states) {
    VF_ASSERT_CONTAINS(shell(LOOPS " --no-fork loops.passes").output, "sample of 10 states");
}

VF_TEST(a_replay_runs_one_state_of_one_loop) {
    const char *key = line_from(shell(LOOPS " loops.counts_rounds.fails").output, "--replay");
    const shell_result run = shell(LOOPS " loops.counts_rounds.passes %.19s=1.1", key);
    VF_ASSERT_CONTAINS(run.output, "rounds: 1 and 12\n");
    VF_ASSERT_CONTAINS(run.output, "all 12 states");
}

VF_TEST(a_replay_of_no_state_fails, .variants = "9.9,1.9,0.0") {
    const char *key = line_from(shell(LOOPS " loops.crashes").output, "cut-");
    const shell_result run = shell(LOOPS " loops.crashes --replay %.10s=%s", key, vf_variant());
    VF_ASSERT_LACKS(run.output, "power cut");
    VF_ASSERT_LACKS(run.output, "disposed");
    VF_ASSERT_CONTAINS(run.output, "names no state of this loop");
    VF_ASSERT_EQ(run.status, 1);
}
