/* GoogleTest's verdicts on the tests in subject/, whose names say what those must be. */
#include <vfake/test.h>

#include <stdlib.h>
#include <string.h>

#include "support/count.h"
#include "support/shell.h"

VF_SUITE("ecosystem.gtest_verdicts");

#define SUBJECT "tests/ecosystem/gtest_verdicts/subject/"

static const char *built_subject(void) {
    const char *program = vf_format("%s/subject", scratch_folder());
    const shell_result built =
        shell(USER_CC " -c " SUBJECT "hosted.c -o %s.o && " TEST_CXX " -std=c++17 " TEST_CFLAGS
                      " %s -Iinclude " SUBJECT "cases.cc %s.o -lgtest_main -lgtest " BUILD_DIR
                      "/libvfake-redirect.a " USER_LIBS " -o %s",
              program, vf_variant(), program, program);
    VF_ASSERT_EQ(built.status, 0, "%s", built.output);
    return program;
}

VF_TEST(each_test_gets_the_verdict_in_its_name, .variants = "-O0,-O2", .timeout = 300) {
    const char *program = built_subject();
    const shell_result passing = shell("%s --gtest_filter='*Passes:*Skipped'", program);
    VF_ASSERT_EQ(passing.status, 0, "%s", passing.output);
    VF_ASSERT_CONTAINS(passing.output, "[  PASSED  ] 16 tests");
    VF_ASSERT_CONTAINS(passing.output, "[  SKIPPED ] Hosted.IsSkipped");
    const char *slept = strstr(passing.output, "DeathUnderARedirectPasses (");
    VF_ASSERT_LT(strtol(strchr(slept, '(') + 1, NULL, 10), 86400000);

    const shell_result all = shell("%s", program);
    VF_ASSERT_EQ(all.status, 1, "%s", all.output);
    VF_ASSERT_CONTAINS(all.output, "[  PASSED  ] 16 tests");
    VF_ASSERT_EQ(count_of(all.output, "Fails\n"), 2 * 19, "%s", all.output);
    VF_ASSERT_CONTAINS(all.output, "Expected equality of these values");
    VF_ASSERT_CONTAINS(all.output, "in the section second");
    VF_ASSERT_CONTAINS(all.output, "this was inside a death test");
    VF_ASSERT_CONTAINS(all.output, "give this test the style `fast`");
    VF_ASSERT_CONTAINS(all.output, "which ended before it was met");
    VF_ASSERT_CONTAINS(all.output, "VF_ASSERT_LEAVES(throw 1) was never judged");
    VF_ASSERT_LACKS(all.output, "throws nothing");
}

VF_TEST(a_failed_check_outside_the_suites_gives_status_1, .timeout = 300) {
    const char *source = scratch_file(
        "outside.cc",
        "#include <vfake/gtest.h>\nstd::string place;\n"
        "void at(const char *here) { if (place == here) vf_fail(\"failed in %s\", here); }\n"
        "struct World : testing::Environment {\n    void SetUp() override { at(\"SetUp\"); }\n"
        "    void TearDown() override { at(\"TearDown\"); }\n};\nTEST(Suite, Passes) {}\n"
        "int main(int argc, char **argv) {\n    testing::InitGoogleTest(&argc, argv);\n"
        "    testing::AddGlobalTestEnvironment(new World);\n    place = argv[1];\n"
        "    at(\"before\");\n    const int status = RUN_ALL_TESTS();\n    at(\"after\");\n"
        "    return status;\n}\n");
    const shell_result built = shell(TEST_CXX " -std=c++17 " TEST_CFLAGS
                                              " -O0 -Iinclude %s -lgtest " USER_LIBS " -o %s.run",
                                     source, source);
    VF_ASSERT_EQ(built.status, 0, "%s", built.output);
    const char *const places[] = {"before", "SetUp", "TearDown", "after"};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        const shell_result result = shell("%s.run %s", source, places[i]);
        VF_ASSERT_CONTAINS(result.output, vf_format("failed in %s", places[i]));
        VF_ASSERT_EQ(result.status, 1, "%s", result.output);
    }
}
