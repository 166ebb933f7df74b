#include <vfake/test.h>

#include <stdlib.h>
#include <string.h>

#include "support/shell.h"

VF_SUITE("unit.data.properties");

#define PROPERTIES SPECIMEN("unit/data", "properties")
#define HARD_TO_SHRINK SPECIMEN("unit/data", "hard_to_shrink")
#define GOLDEN "tests/unit/data/golden/"
#define VALUES " | grep -E '^    [a-z/]+\\.c:[0-9]+: '"

VF_TEST(draw_the_same_values_everywhere) {
    assert_golden(shell(SPECIMEN("unit/data", "sequences") " --verbose").output,
                  GOLDEN "sequences.txt");
}

/* Puts N in place of each count of a shrinker's runs, which need only be within the bound. */
static const char *without_run_counts(const char *report, long most) {
    static const char before[] = "shrunk in ";
    const char *count = strstr(report, before);
    if (!count) return report;
    count += strlen(before);
    char *unit = NULL;
    VF_ASSERT_LE(strtol(count, &unit, 10), most, "%s", report);
    const char *rest = unit + strcspn(unit, ",\n");
    return vf_format("%.*sN runs%s", (int)(count - report), report, without_run_counts(rest, most));
}

VF_TEST(shrink_to_their_smallest_cases, .timeout = 600, .variants = "properties,shrinking") {
    const char *options = strcmp(vf_variant(), "shrinking") ? "--exclude '*limit*'" : "--no-fork";
    const char *report = shell(SPECIMEN("unit/data", "%s") " %s", vf_variant(), options).output;
    assert_golden(without_run_counts(report, 10000), vf_format(GOLDEN "%s.txt", vf_variant()));
}

VF_TEST(hard_ones_say_what_is_wrong, .timeout = 600) {
    assert_golden(without_run_counts(shell(HARD_TO_SHRINK " --exclude '*hangs*'").output, 10000),
                  GOLDEN "hard_to_shrink.txt");
}

static const struct {
    const char *name, *smallest;
} long_lists[] = {
    {"can_be_short", ": 0, -1\n"},
    {"must_stay_long", ": 0 (2500 times)\n"},
    {"has_a_fixed_length", ": 0 (4998 times), 1, 0\n"},
    {"has_a_fixed_length_and_fails_by_its_sum", ": 0 (4999 times), 1000\n"},
    {"has_a_fixed_length_and_fails_in_its_first_half", "actual:   200"},
    {"has_a_fixed_length_and_needs_its_first_item_twice", ": 5000 bytes: 01 00 00 "},
};

/* Each run draws the whole list, so a run for each item would take quadratic time. */
VF_TEST_EACH((a_long_list_shrinks_in_far_fewer_runs_than_it_has_items, .timeout = 600),
             long_lists) {
    const char *report =
        shell("LENGTH=5000 " SPECIMEN("unit/data", "long_lists") " long_lists.%s", row->name)
            .output;
    VF_ASSERT_CONTAINS(without_run_counts(report, 2000), "shrunk in N runs\n");
    VF_ASSERT_CONTAINS(report, row->smallest);
}

VF_TEST(a_hang_is_shrunk_too, .timeout = 120) {
    const char *report = shell(HARD_TO_SHRINK " hard_to_shrink.hangs_on_one_value").output;
    VF_ASSERT_CONTAINS(report, "timed out after 0.5 s");
    VF_ASSERT_CONTAINS(report, " --replay case=1 ");
}

VF_TEST(the_time_limit_is_for_each_run) {
    VF_ASSERT_EQ(shell(PROPERTIES " properties.has_a_limit_for_each_run").status, 0);
}

VF_TEST(a_replay_may_pass_or_be_discarded) {
    VF_ASSERT_CONTAINS(shell(PROPERTIES " --replay case=2 properties.respects_discards").output,
                       "skip  properties.respects_discards: the test discards this case\n");
    VF_ASSERT_EQ(shell(PROPERTIES " --replay case=1 properties.respects_discards").output,
                 "ok    properties.respects_discards\n1 passed, 0 failed, 0 skipped\n");
    VF_ASSERT_EQ(shell(PROPERTIES " --replay run=0 properties.boundary").output,
                 "ok    properties.boundary\n1 passed, 0 failed, 0 skipped\n");
    VF_ASSERT_EQ(shell(PROPERTIES " --replay case=0 properties.never_asserts").status, 0);
    VF_ASSERT_CONTAINS(shell(PROPERTIES " --replay run=1 properties.boundary").output,
                       "case=0.4321 ");
    VF_ASSERT_CONTAINS(shell(PROPERTIES " --replay case=0.99999999 properties.boundary").output,
                       ": 1000000\n");
}

static const char *rerun_command(const char *report) {
    const char *command = strstr(report, "rerun: ");
    VF_ASSERT(command, "%s", report);
    return vf_format("%.*s", (int)strcspn(command + 7, "\n"), command + 7);
}

static const struct {
    const char *name, *command;
} replays[] = {
    {"a short case", PROPERTIES " --seed 9 properties.commands"},
    {"a crash", PROPERTIES " properties.crashes"},
    {"a section", PROPERTIES " properties.in_sections.fails"},
    {"a long case", SPECIMEN("unit/data", "long_case")},
};

VF_TEST_EACH((replay, .timeout = 120), replays) {
    const char *report = shell("%s", row->command).output;
    const char *again = shell("%s", rerun_command(report)).output;
    VF_ASSERT_EQ(rerun_command(again), rerun_command(report));
    VF_ASSERT_CONTAINS(again, "0 passed, 1 failed");
}

#define SEEDED_FAKES SPECIMEN("unit/data", "seeded_fakes")

VF_TEST(each_run_seeds_its_fakes_anew_and_replays_so, .timeout = 120,
        .variants = "random,random_and_drawn,crash,split,own_use_of_the_seed") {
    const char *report = shell(SEEDED_FAKES " seeded_fakes.%s", vf_variant()).output;
    VF_ASSERT_CONTAINS(report, "this is its case");
    VF_ASSERT_LACKS(report, "property: run 1 failed");
    const char *again = shell("%s", rerun_command(report)).output;
    VF_ASSERT_CONTAINS(again, "0 passed, 1 failed");
    VF_ASSERT_EQ(rerun_command(again), rerun_command(report));
}

VF_TEST(shrinking_keeps_the_fakes_of_the_run_that_failed, .timeout = 120,
        .variants = "--seed=0,--no-fork") {
    VF_ASSERT_CONTAINS(shell(SEEDED_FAKES " %s seeded_fakes.random_and_drawn", vf_variant()).output,
                       ": 4321\n");
}

VF_TEST(an_injected_text_ranges_widely_and_shrinks, .timeout = 120) {
    const char *report = shell(SPECIMEN("unit/data", "injected_texts")).output;
    VF_ASSERT_CONTAINS(report, "1 passed, 4 failed");
    VF_ASSERT_CONTAINS(report, "ok    injected_texts.differ");
    VF_ASSERT_CONTAINS(report, ": \"\"\n");
    VF_ASSERT_CONTAINS(report, ": \" \"\n");
    VF_ASSERT_CONTAINS(report, ": \"\\\"\"\n");
}

VF_TEST(a_long_list_of_values_is_cut) {
    const char *report = shell(SPECIMEN("unit/data", "many_values")).output;
    VF_ASSERT_CONTAINS(report, "\n    and more\nrerun: ");
    VF_ASSERT_LT(strlen(report), 10000);
}

VF_TEST(a_bad_replay_is_no_pass) {
    VF_ASSERT_CONTAINS(shell(PROPERTIES " --replay case=x properties.boundary").output,
                       "--replay needs");
}

VF_TEST(without_fork) {
    VF_IT("a failure still shrinks") {
        VF_ASSERT_CONTAINS(shell(PROPERTIES " --no-fork properties.boundary").output, ": 4321\n");
    }
    VF_IT("a crash names its run") {
        const char *report = shell(PROPERTIES " --no-fork properties.crashes").output;
        VF_ASSERT_CONTAINS(report, "property: not shrunk; without --no-fork it would be\n");
        VF_ASSERT_CONTAINS(report, "--replay run=1 ");
    }
    VF_IT("a crash in a replayed case names no run") {
        VF_ASSERT_LACKS(shell(PROPERTIES " --no-fork --replay case=1000 properties.crashes").output,
                        "run=");
    }
    VF_IT("the time limit is still for each run") {
        VF_ASSERT_EQ(shell(PROPERTIES " --no-fork properties.has_a_limit_for_each_run").status, 0);
    }
}

VF_TEST(values_depend_on_the_seed_alone) {
    const char *alone = shell(PROPERTIES " properties.plain" VALUES).output;
    VF_ASSERT_CONTAINS(
        shell(PROPERTIES " --shuffle --jobs 3 properties.plain properties.sum" VALUES).output,
        alone);
    VF_ASSERT_NE(shell(PROPERTIES " --seed 1 properties.plain" VALUES).output, alone);
}
