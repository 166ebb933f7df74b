/* The runner with the tools around it: sanitizers, gdb, gcov, prove and xmllint. The libraries are
 * built without the sanitizers, as an installed copy is. */
#include <vfake/test.h>

#include "support/shell.h"

VF_SUITE("ecosystem.runner");

static const char *build(const char *compiler, const char *subject) {
    const char *path = vf_format("%s/%s", scratch_folder(), subject);
    const shell_result result = shell(
        "%s -std=gnu11 -g -Iinclude tests/ecosystem/runner_tools/subjects/%s.c " USER_LIBS " -o %s",
        compiler, subject, path);
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
    return path;
}

static const struct {
    const char *name, *sanitizer, *cause;
} reports[] = {
    {"overrun", "address", "AddressSanitizer: heap-buffer-overflow"},
    {"leak", "address", "Sanitizer: 4 byte(s) leaked"},
    {"overflow", "undefined", "UndefinedBehaviorSanitizer: "},
    {"overflow_before_an_expected_death", "undefined", "the statement drew a report: Undefined"},
    {"race", "thread", "ThreadSanitizer: data race"},
};

VF_TEST_EACH((a_sanitizer_report_fails_its_test, .variants = "gcc,clang"), reports) {
    const char *program =
        build(vf_format("%s -fsanitize=%s", vf_variant(), row->sanitizer), "sanitized");
    for (int no_fork = 0; no_fork < 2; no_fork++) {
        const shell_result result = shell("%s %s sanitized.clean sanitized.%s", program,
                                          no_fork ? "--no-fork" : "", row->name);
        VF_ASSERT_CONTAINS(result.output, row->cause);
        VF_ASSERT_CONTAINS(result.output, "1 passed, 1 failed, 0 skipped");
        VF_ASSERT_NE(result.status, 0);
    }
}

VF_TEST(a_debugger_stops_on_the_failed_assertion, .variants = "gcc,gcc -O2,clang") {
    const char *output =
        shell("gdb -q -nx -batch -ex run -ex continue %s", build(vf_variant(), "debugged")).output;
    VF_ASSERT_CONTAINS(output, "subjects/debugged.c:8\n8\t    VF_ASSERT_EQ(1 + 1, 3);\n");
    VF_ASSERT_LACKS(output, "went on");
    VF_ASSERT_LACKS(output, "timed out");
    VF_ASSERT_CONTAINS(output, "1 passed, 1 failed, 0 skipped");
}

VF_TEST(coverage_is_complete) {
    const char *program = build("gcc --coverage", "debugged");
    shell("%s debugged.passes --repeat 20", program);
    VF_ASSERT_CONTAINS(shell("gcov -t %s/*.gcda", scratch_folder()).output, " 20:   13:");
}

VF_TEST(prove_reads_the_tap, .variants = "--jobs=2,--no-fork") {
    const char *failing =
        shell("prove --exec '' " SPECIMEN("unit/runner", "shapes") " :: --tap %s 2>/dev/null",
              vf_variant())
            .output;
    VF_ASSERT_CONTAINS(failing, "Tests: 27 Failed: 13)");
    VF_ASSERT_LACKS(failing, "Parse errors");
    VF_ASSERT_CONTAINS(
        shell("prove --exec '' " SPECIMEN("unit/runner", "plain") " :: --tap %s", vf_variant())
            .output,
        "Result: PASS");
}

VF_TEST(junit_is_well_formed) {
    const char *path = scratch_file("report.xml", "");
    shell(SPECIMEN("unit/runner", "shapes") " --junit %s", path);
    VF_ASSERT_EQ(shell("xmllint --xpath 'count(//testcase/failure)' %s", path).output, "13\n");
}
