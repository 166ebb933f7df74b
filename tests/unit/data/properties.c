#include <vfake/test.h>

#include <string.h>

#include "support/shell.h"

VF_SUITE("unit.data.properties");

#define PROPERTIES SPECIMEN("unit/data", "properties")
#define VALUES " | grep -E '^    [a-z/]+\\.c:[0-9]+: '"

VF_TEST(shrink_to_their_smallest_cases, .timeout = 600) {
    assert_golden(shell(PROPERTIES " | sed -E 's/in [0-9]+ runs/in N runs/'").output,
                  "tests/unit/data/golden/properties.txt");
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
        VF_ASSERT_CONTAINS(shell(PROPERTIES " --no-fork properties.crashes").output,
                           "--replay run=1 ");
    }
}

VF_TEST(values_depend_on_the_seed_alone) {
    const char *alone = shell(PROPERTIES " properties.plain" VALUES).output;
    VF_ASSERT_CONTAINS(
        shell(PROPERTIES " --shuffle --jobs 3 properties.plain properties.sum" VALUES).output,
        alone);
    VF_ASSERT_NE(shell(PROPERTIES " --seed 1 properties.plain" VALUES).output, alone);
}
