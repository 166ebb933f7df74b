/* What reports say of escaped text, of sections' limits, of times and of reruns. */
#include <vfake/test.h>

#include <stdlib.h>
#include <string.h>

#include "support/shell.h"

VF_SUITE("unit.runner.report_contents");

#define LIMITS SPECIMEN("unit/runner", "limits_and_escapes")
#define SHAPES SPECIMEN("unit/runner", "shapes")
#define SWEEPS SPECIMEN("unit/runner", "sweeps")
#define PLAIN SPECIMEN("unit/runner", "plain")
#define WORKERS SPECIMEN("unit/runner", "workers")
#define GOLDEN "tests/unit/runner/golden/"
#define ESCAPED_TEXTS " '*controls*' '*tab' '*two_lines'"

VF_TEST(console, .timeout = 120) {
    assert_golden(shell(LIMITS " --jobs 1 | grep -av '^    at '").output,
                  GOLDEN "limits_and_escapes.txt");
}

VF_TEST(tap) {
    assert_golden(shell(LIMITS " --tap" ESCAPED_TEXTS).output, GOLDEN "limits_and_escapes.tap");
}

VF_TEST(junit) {
    const char *path = scratch_file("report.xml", "");
    shell(LIMITS " --junit %s" ESCAPED_TEXTS " -- '-odd suite.nests_16_deep.b'", path);
    assert_golden(shell("sed -E 's/ time=\"[0-9]+\\.[0-9]{3}\"/ time/' %s", path).output,
                  GOLDEN "limits_and_escapes.xml");
}

static void assert_times_within(const char *arguments, double least) {
    const char *path = scratch_file("report.xml", "");
    shell("%s --junit %s", arguments, path);
    size_t count = 0;
    for (const char *at = read_text(path); (at = strstr(at, " time=\"")); at++, count++) {
        VF_ASSERT_GE(strtod(at + 7, NULL), least);
        VF_ASSERT_LT(strtod(at + 7, NULL), 30);
    }
    VF_ASSERT_EQ(count, 3);
}

VF_TEST(junit_gives_each_kind_of_test_its_time) {
    assert_times_within("BUSY=1 " PLAIN " app.net.c", 0.029);
    assert_times_within("EXITS=1 " PLAIN " app.net.c", 0);
    assert_times_within(WORKERS " --jobs 1 workers.naps_in_a_sweep", 0.089);
    assert_times_within(WORKERS " workers.naps_in_a_property", 0.059);
}

VF_TEST(a_rerun_command_keeps_the_options_that_matter) {
    VF_ASSERT_CONTAINS(shell(SHAPES " --no-fork --timeout 25.5 shapes.varies.disk").output,
                       "shapes --no-fork --timeout 25.5 shapes.varies.disk\n");
}

VF_TEST(fail_fast_stops_among_sections) {
    const char *report = shell(SHAPES " --fail-fast shapes.stack").output;
    VF_ASSERT_CONTAINS(report, "\n1 passed, 1 failed, 0 skipped\n");
}

VF_TEST(a_section_filter_is_excused_only_by_a_test_that_does_not_run) {
    VF_ASSERT_EQ(shell(SHAPES " shapes.skipped.anything shapes.remarks").status, 0);
    VF_ASSERT_EQ(shell(PLAIN " --shard 1/2 app.net.a app.net.d.none").status, 0);
    VF_ASSERT_EQ(shell(PLAIN " --shard 2/2 app.net.a app.net.d.none").status, 2);
}

VF_TEST(a_crash_without_fork_names_its_point) {
    const char *report = shell(SWEEPS " --no-fork sweeps.crashes").output;
    VF_ASSERT_CONTAINS(report, "sweep: point 1, \"disk.open\", failing only that call");
    VF_ASSERT_LACKS(report, "property");
    VF_ASSERT_CONTAINS(shell(SWEEPS " --no-fork --replay fault=2 sweeps.crashes").output,
                       "sweep: point 2, \"disk.write\", failing only that call");
}
