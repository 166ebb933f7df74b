#include <vfake/test.h>

#include <unistd.h>

#include "support/shell.h"

VF_SUITE("unit.runner.false_passes");

static const struct {
    const char *name, *cause;
} false_passes[] = {
    {"section_behind_a_leaf", "the sections differ"},
    {"later_section_behind_a_leaf", "the sections differ"},
    {"section_behind_a_fault", "the sections differ"},
    {"section_behind_a_value", "the sections differ"},
    {"sections_after_an_early_return", "FAIL  false_passes.sections_after_an_early_return.fails"},
    {"fails_in_a_fork", "VF_ASSERT(false) failed"},
    {"child_runs_on", "a forked child ran on"},
    {"only_its_fixture_asserts", "asserted nothing"},
    {"only_a_late_fixture_asserts", "asserted nothing"},
    {"only_its_provider_asserts", "asserted nothing"},
    {"misspelt_faults", "no fault point that matches dsik;"},
    {"bytes_that_are_the_text", "cast both"},
    {"array_that_holds_the_text", "cast both"},
    {"buried_in_remarks", "the needle"},
    {"crashes_while_captured", "last words"},
    {"long_text", "text: \"<\""},
};

VF_TEST_EACH((is_caught, .variants = "--fork,--no-fork"), false_passes) {
    const shell_result result = shell(SPECIMEN("unit/runner", "false_passes") " %s false_passes.%s",
                                      vf_variant(), row->name);
    VF_ASSERT_CONTAINS(result.output, row->cause);
    VF_ASSERT_CONTAINS(result.output, " passed, 1 failed, 0 skipped\n");
    VF_ASSERT_NE(result.status, 0);
}

static void leave_a_daemon(const int hold[2]) {
    close(hold[1]);
    if (fork() == 0) _exit(read(hold[0], &(char){0}, 1) < 0);
    _exit(3);
}

VF_TEST(a_death_does_not_wait_for_a_daemon) {
    int hold[2];
    VF_ASSERT_EQ(pipe(hold), 0);
    VF_ASSERT_EXITS(3, "", leave_a_daemon(hold));
    close(hold[0]);
    close(hold[1]);
}

VF_TEST(volatile_arrays_can_be_compared) {
    volatile int registers[] = {1, 2};
    VF_ASSERT_ARRAY_EQ(registers, 2, VF_ITEMS(int, 1, 2));
}

VF_TEST(a_main_that_drops_the_status_draws_a_warning) {
    const char *source = scratch_file(
        "drops.c", "#include <vfake/test.h>\nint main(int c, char **v) { vf_run_tests(c, v); }\n");
    VF_ASSERT_CONTAINS(shell(USER_CC " -c %s -o %s.o", source, source).output, "unused-result");
}
