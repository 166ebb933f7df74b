/* The runner as a guest in a program that has a main of its own. */
#include <vfake/test.h>

#include <string.h>

#include "support/growth.h"
#include "support/shell.h"

VF_SUITE("unit.runner.guest");

#define GUEST SPECIMEN("unit/runner", "guest")

/* glibc counts the blocks in this cache as in use. */
#define WITHOUT_CACHE "GLIBC_TUNABLES=glibc.malloc.tcache_count=0 "

VF_TEST(leaves_no_handler_child_or_descriptor, .variants = "--jobs=2,--no-fork", .timeout = 120) {
    const char *output = shell(GUEST " leftovers %s --verbose", vf_variant()).output;
    VF_ASSERT_EQ(strstr(output, "goodbye"), "goodbye\n");
    VF_ASSERT_CONTAINS(output, " skipped\ngoodbye\n");
}

static const struct {
    const char *name;
} workloads[] = {
    {"--no-fork --junit /dev/null guest.has_sections.passes '*.pass*' guest.shrinks guest.sweeps"},
    {"--no-fork --tap guest.has_sections"},
    {"--no-fork --replay case=0.0.3 guest.shrinks"},
    {"--jobs 2 guest.passes guest.has_sections"},
};

VF_TEST_EACH((leaves_no_memory, .timeout = 120), workloads) {
    bytes_in_use();
    const char *output =
        shell(WITHOUT_CACHE GUEST " growth %s 2>&1 | grep '^bytes left'", row->name).output;
    VF_ASSERT_EQ(output, "bytes left by a round: 0\n");
}

VF_TEST(no_variant_or_fault_outlives_the_run, .timeout = 120) {
    VF_ASSERT_CONTAINS(shell(GUEST " after --no-fork guest.passes guest.sweeps").output,
                       "outside: \"\" 0 0\n");
}

VF_TEST(a_later_crash_is_no_tests) {
    const shell_result result = shell(GUEST " abort --no-fork guest.passes");
    VF_ASSERT_LACKS(result.output, "FAIL");
    VF_ASSERT_EQ(result.status, 134);
}

static const struct {
    const char *name, *options, *complaint;
} shortages[] = {
    {"a worker", "", "vfake: cannot start a worker process: "},
    {"a test", "", ": cannot start a process for the test: "},
    {"TAP", "--tap --no-fork", "vfake: cannot write the report: "},
};

VF_TEST_EACH((says_so_if_no_descriptor_is_left_for, .timeout = 120), shortages) {
    shell_result result = {0, ""};
    for (int spare = 0; spare < 8 && !strstr(result.output, row->complaint); spare++)
        result = shell(GUEST " %d %s guest.passes", spare, row->options);
    VF_ASSERT_CONTAINS(result.output, row->complaint);
    VF_ASSERT_LACKS(result.output, "1 passed");
    VF_ASSERT_NE(result.status, 0);
}
