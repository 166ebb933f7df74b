#include <vfake/test.h>

#include <string.h>

#include "support/failure.h"
#include "support/shell.h"

VF_SUITE("unit.check.failures");

VF_TEST(each_failure_explains_itself) {
    const shell_result result = shell(SPECIMEN("unit/check", "failures") " | grep -v ^rerun:");
    assert_golden(result.output, "tests/unit/check/golden/failures.txt");
}

static int steps;

static void fails_midway(void) {
    steps++;
    VF_ASSERT(steps == 0);
    steps++;
}

VF_TEST(a_failed_assertion_ends_the_test) {
    steps = 0;
    VF_ASSERT(failure_of(fails_midway));
    VF_ASSERT_EQ(steps, 1);
}

static void floods(void) {
    for (int i = 0; i < 10000; i++) vf_record_failure(NULL, "failure %d", i);
}

VF_TEST(a_flood_of_failures_keeps_the_first_and_says_so) {
    const char *report = failure_of(floods);
    VF_ASSERT_STARTS_WITH(report, "failure 0\nfailure 1\n");
    VF_ASSERT_EQ(strstr(report, "\n..."), "\n... the rest of the report is left out\n");
    VF_ASSERT_GT(strlen(report), 32000);
}

static int asserts_and_gives_two(void) {
    VF_ASSERT_EQ(1, 1, "unused");
    return 2;
}

static void notes_by_asserting(void) { VF_ASSERT(false, "got %d", asserts_and_gives_two()); }

VF_TEST(a_note_may_assert) {
    VF_ASSERT_CONTAINS(failure_of(notes_by_asserting), "failed: got 2\n");
}

VF_TEST(structs_and_bad_notes_do_not_compile) {
    assert_does_not_compile("#include <vfake/test.h>\nstruct s { int a; } x;\n"
                            "VF_TEST(t) { VF_ASSERT_EQ(x, x); } /* HERE */\n",
                            "error");
    assert_does_not_compile("#include <vfake/test.h>\n"
                            "VF_TEST(t) { VF_ASSERT_EQ(1.0, 1.1, 0.5); } /* HERE */\n",
                            "error");
    assert_does_not_compile("#include <vfake/test.h>\nstruct s { int a; } x;\n"
                            "VF_TEST(t) { VF_ASSERT_DISPOSED(x); } /* HERE */\n",
                            "error");
}
