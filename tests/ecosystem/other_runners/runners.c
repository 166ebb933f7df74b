/* Builds each example in the manual against code with bugs on demand, and reads its runner's
 * verdicts. Each example has two tests. */
#include <vfake/test.h>

#include <string.h>

#include "support/shell.h"
#include "support/snippet.h"

VF_SUITE("ecosystem.other_runners");

#define PAGE "docs/other-runners.md"

typedef struct {
    const char *name;
    const char *snippet, *packages, *environment;
    const char *own_failure; /* a statement */
    const char *passed[3];   /* what it prints when that many tests have passed */
    bool is_cpp, own_failure_aborts, forks;
    bool names_failures; /* It counts failures, not tests, so the tests' names are counted. */
} runner;

#define CHECK_PASSED \
    { "\n0%: Checks: 2,", "\n50%: Checks: 2,", "\n100%: Checks: 2," }

static const runner runners[] = {
    {"cmocka", "<cmocka.h>", "cmocka", "", "fail()",
     .passed = {"PASSED  ] 0 test", "PASSED  ] 1 test", "PASSED  ] 2 test"}},
    {"check", "<check.h>", "check", "CK_DEFAULT_TIMEOUT=60 CK_FORK=yes", "ck_abort()", CHECK_PASSED,
     .forks = true},
    {"check_nofork", "<check.h>", "check", "CK_FORK=no", "ck_abort()", .passed = CHECK_PASSED},
    {"assert", "<assert.h>", NULL, "", "assert(0)",
     .passed = {"0 of 2 passed", "1 of 2 passed", "2 of 2 passed"}, .own_failure_aborts = true},
    {"googletest", "#include <vfake/gtest.h>", "gtest_main", "", "throw 1",
     .passed = {"PASSED  ] 0 test", "PASSED  ] 1 test", "PASSED  ] 2 test"}, .is_cpp = true},
    {"cpputest", "<CppUTest/TestHarness.h>", "cpputest", "", "FAIL(\"own\")",
     .passed = {"2 tests, 2 ran", "2 tests, 2 ran", "OK (2 tests, 2 ran"}, .names_failures = true,
     .is_cpp = true},
    {"catch2", "<catch2/catch.hpp>", NULL, "", "FAIL()",
     .passed = {"test cases: 2 | 2 failed", "test cases: 2 | 1 passed", "in 2 test cases"},
     .is_cpp = true},
};

static void build(const runner *self) {
    scratch_file("sensor.h", snippet_with(PAGE, "#define SENSOR_METHODS"));
    const char *source = scratch_file(
        self->is_cpp ? "example.cc" : "example.c",
        vf_format("%s\n%s void fail_as_the_runner_does(void *unused) { (void)unused; %s; }\n",
                  snippet_with(PAGE, self->snippet), self->is_cpp ? "extern \"C\"" : "",
                  self->own_failure));
    const shell_result result = shell(
        "%s -O0 %s " BUILD_DIR "/obj/tests/ecosystem/other_runners/subject/median.c.o "
        "-Wl,--wrap=vf_test_begin,--wrap=vf_test_end %s " USER_LIBS " -o %s/example",
        self->is_cpp ? TEST_CXX " -std=c++17 " USER_WARNINGS " -Werror -Iinclude " TEST_CFLAGS
                     : USER_CC,
        source, self->packages ? vf_format("$(pkg-config --cflags --libs %s)", self->packages) : "",
        scratch_folder());
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
}

enum { ANY_NUMBER = -1 };

/* With no message, the run must succeed. Returns the output. */
static const char *expect(const runner *self, const char *scene, int passed, const char *message) {
    const shell_result result =
        shell("cd %s; ulimit -c 0; %s %s ./example", scratch_folder(), self->environment, scene);
    const char *story = vf_format("with %s:\n%s", scene, result.output);
    VF_ASSERT_EQ(result.status != 0, message != NULL, "%s", story);
    if (message) VF_ASSERT_CONTAINS(result.output, message, "%s", story);
    if (passed != ANY_NUMBER) VF_ASSERT_CONTAINS(result.output, self->passed[passed], "%s", story);
    if (self->names_failures)
        VF_ASSERT_EQ(!strstr(result.output, "Steady)") + !strstr(result.output, "Rising)"), passed,
                     "%s", story);
    return result.output;
}

#define LEAK "leak: 1 block"

static void a_failure_fails_only_its_test(const runner *self) {
    expect(self, "BUG=leak", 1, LEAK);
    expect(self, "LATER_BUG=leak", 1, LEAK);
    expect(self, "BUG=unexpected_call", 1, "calibrate");
    expect(self, "BUG=few_calls", 1, ".times");
    VF_ASSERT_LACKS(expect(self, "BUG=assertion", 1, "VF_ASSERT(!lists"), LEAK);
    expect(self, "BUG=panic", 1, "panic: VF_ERR_INVALID");
    expect(self, "BUG=long_report", 1, "00000");
}

static void the_runner_may_jump_out(const runner *self) {
    expect(self, "BUG=wrong_answer", 1, "");
    expect(self, "BUG=wrong_answer,leak", 1, "");
    expect(self, "BUG=wrong_answer,unexpected_call", 1, "calibrate");
    expect(self, "LATER_BUG=wrong_answer,leak", 1, "");
    expect(self, "BUG=jump_from_clean_up LATER_BUG=assertion", 0, "VF_ASSERT(!lists");
}

static void missing_set_up_is_loud(const runner *self) {
    const int survivors = self->forks ? 1 : ANY_NUMBER;
    expect(self, "WITHOUT=begin,end", 2, NULL);
    expect(self, "WITHOUT=begin,end BUG=leak", survivors, LEAK);
    expect(self, "WITHOUT=begin,end BUG=unexpected_call", survivors, "calibrate");
    expect(self, "WITHOUT=begin,end BUG=few_calls", survivors, ".times");

    expect(self, "WITHOUT=end", 2, NULL);
    VF_ASSERT_CONTAINS(expect(self, "WITHOUT=end BUG=leak", self->forks ? 1 : 2, LEAK),
                       "vf_test_end was not called");
    expect(self, "WITHOUT=end LATER_BUG=leak", self->forks ? 1 : 2, LEAK);
    expect(self, "WITHOUT=end BUG=between_tests", ANY_NUMBER, LEAK);
}

VF_TEST_EACH((example, .timeout = 300), runners) {
    build(row);
    expect(row, "BUG=", 2, NULL);
    expect(row, "BUG=fork", 2, NULL);
    a_failure_fails_only_its_test(row);
    if (!row->own_failure_aborts) the_runner_may_jump_out(row);
    if (!row->is_cpp) missing_set_up_is_loud(row);
}

/* Debian has no Unity. This stand-in fails and runs a test as its UnityDefaultTestRun does. */
VF_TEST(unity, .timeout = 300) {
    scratch_file("unity.h",
                 "#include <setjmp.h>\n#include <stdio.h>\n"
                 "static jmp_buf frame;\n"
                 "#define TEST_FAIL_MESSAGE(text) (printf(\"FAIL: %s\", text), longjmp(frame, 1))\n"
                 "#define RUN_TEST(test) puts(#test); if (!setjmp(frame)) { setUp(); test; } "
                 "if (!setjmp(frame)) tearDown()\n");
    const char *source =
        scratch_file("example.c", vf_format("%s\nVF_MOCK_FUNCTION(void, beep);\nint main(void) {\n"
                                            "RUN_TEST(VF_EXPECT(beep_mock));\n"
                                            "RUN_TEST(VF_ASSERT_CALLED(beep_mock, 1));\n"
                                            "RUN_TEST(beep());\nputs(\"done\");\n}\n",
                                            snippet_with(PAGE, "<unity.h>")));
    const shell_result result =
        shell(USER_CC " -I%s %s " USER_LIBS " -o %s/example && %s/example 2>/dev/null",
              scratch_folder(), source, scratch_folder(), scratch_folder());
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
    VF_ASSERT_CONTAINS(result.output, "VF_EXPECT(beep_mock) was not met");
    VF_ASSERT_CONTAINS(result.output, "VF_ASSERT_CALLED(beep_mock, 1) failed");
    VF_ASSERT_CONTAINS(result.output, "\nbeep()\ndone\n");
}

#define BEEPS "#include <vfake/mock.h>\nVF_MOCK_FUNCTION(int, beep);\n"
#define EXPECTS_ABORT(body)                                                                    \
    "#include <check.h>\n#include <signal.h>\n#include <stdlib.h>\n" BEEPS                     \
    "START_TEST(dies) { " body " } END_TEST\n"                                                 \
    "int main(void) { TCase *tests = tcase_create(\"\"); Suite *suite = suite_create(\"\");\n" \
    "tcase_add_test_raise_signal(tests, dies, SIGABRT); suite_add_tcase(suite, tests);\n"      \
    "SRunner *all = srunner_create(suite); srunner_run_all(all, CK_NORMAL);\n"                 \
    "int failed = srunner_ntests_failed(all); srunner_free(all); return failed; }\n"

static const struct {
    const char *name, *package, *source, *message;
} hidden_failures[] = {
    {"before_an_expected_signal", "check",
     EXPECTS_ABORT("vf_test_begin(NULL); VF_STUB(beep_mock, .times = 0); beep(); abort();"),
     "Early exit"},
    {"in_place_of_an_expected_signal", "check", EXPECTS_ABORT("beep();"), "Early exit"},
    {"in_a_groups_fixture", "cmocka",
     "#include <setjmp.h>\n#include <stdarg.h>\n#include <stddef.h>\n#include <stdint.h>\n"
     "#include <cmocka.h>\n" BEEPS "void tell(const char *report) { fail_msg(\"%s\", report); }\n"
     "int begin(void **state) { vf_test_begin(tell); return 0; }\n"
     "int end(void **state) { vf_test_end(); return 0; }\n"
     "void unmet(void **state) { VF_EXPECT(beep_mock, .returns = 1); }\n"
     "int main(void) { const struct CMUnitTest tests[] = {cmocka_unit_test(unmet)};\n"
     "return cmocka_run_group_tests(tests, begin, end) != 0; }\n",
     "was not met"},
    {"never_called_after_the_run", "check",
     "#include <vfake/test.h>\n" BEEPS "VF_TEST(passes) { VF_ASSERT(true); }\n"
     "int main(int argc, char **argv) { (void)!vf_run_tests(argc, argv);\n"
     "VF_ASSERT_CALLED(beep_mock, 0); }\n",
     "calls are forgotten"},
    {"never_called_at_exit", "check",
     "#include <stdlib.h>\n#include <vfake/test.h>\n" BEEPS
     "void bye(void) { VF_ASSERT_CALLED(beep_mock, 0); }\n"
     "VF_TEST(calls) { atexit(bye); VF_EXPECT(beep_mock, .returns = 1); beep(); }\n",
     "calls are forgotten"},
};

VF_TEST_EACH((a_failure_reaches_the_status, .timeout = 300), hidden_failures) {
    const shell_result result = shell(USER_CC " -w %s $(pkg-config --cflags --libs %s) " USER_LIBS
                                              " -o %s/example && ulimit -c 0 && %s/example",
                                      scratch_file("example.c", row->source), row->package,
                                      scratch_folder(), scratch_folder());
    VF_ASSERT_CONTAINS(result.output, row->message);
    VF_ASSERT_EQ(result.status, 1, "%s", result.output);
}

VF_TEST(cmockas_skip_excuses_only_its_own_tests_expectations, .timeout = 300) {
    const char *source = scratch_file(
        "example.c",
        "#include <setjmp.h>\n#include <stdarg.h>\n#include <stddef.h>\n#include <stdint.h>\n"
        "#include <cmocka.h>\n" BEEPS "void tell(const char *text) { fail_msg(\"%s\", text); }\n"
        "int begin(void **state) { vf_test_begin(tell); return 0; }\n"
        "int end(void **state) { vf_test_end(); return 0; }\n"
        "void skips(void **state) { VF_EXPECT(beep_mock, .returns = 1); skip(); }\n"
        "void unmet(void **state) { VF_EXPECT(beep_mock, .returns = 2); }\n"
        "#define TEST(name) cmocka_unit_test_setup_teardown(name, begin, end)\n"
        "int main(void) { const struct CMUnitTest tests[] = {TEST(skips), TEST(unmet)};\n"
        "return cmocka_run_group_tests(tests, NULL, NULL); }\n");
    const shell_result result =
        shell(USER_CC " -w %s $(pkg-config --cflags --libs cmocka) " USER_LIBS
                      " -o %s/example && %s/example",
              source, scratch_folder(), scratch_folder());
    VF_ASSERT_CONTAINS(result.output, "[  SKIPPED ] skips");
    VF_ASSERT_LACKS(result.output, ".returns = 1");
    VF_ASSERT_CONTAINS(result.output, ".returns = 2");
    VF_ASSERT_EQ(result.status, 1, "%s", result.output);
}

#define CLOCK_AND_HEAP                                                                   \
    "#include <stdlib.h>\n#include <time.h>\n#include <vfake/mock.h>\n"                  \
    "VF_MOCK_FUNCTION(int, clock_gettime, (clockid_t, id), (struct timespec *, now));\n" \
    "VF_MOCK_WRAP(void *, malloc, (size_t, size));\nstruct timespec now;\n"              \
    "void stub(void) { VF_EXPECT(clock_gettime_mock, .returns = 0);\n"                   \
    "VF_STUB(malloc_mock, .times = 1, .returns = NULL); }\n"

/* Each test ends with a tail call, which seems to come from the runner. */
static const struct {
    const char *name, *source;
} callers_of_libc[] = {
    {"cmocka",
     "#include <setjmp.h>\n#include <stdarg.h>\n#include <stddef.h>\n#include <stdint.h>\n"
     "#include <cmocka.h>\n" CLOCK_AND_HEAP
     "int begin(void **state) { vf_test_begin(NULL); return 0; }\n"
     "int end(void **state) { vf_test_end(); return 0; }\n"
     "void test(void **state) { stub(); assert_null(malloc(1)); clock_gettime(0, &now); }\n"
     "int main(void) { const struct CMUnitTest tests[] = {\n"
     "cmocka_unit_test_setup_teardown(test, begin, end)};\n"
     "return cmocka_run_group_tests(tests, NULL, NULL); }\n"},
    {"check",
     "#include <check.h>\n" CLOCK_AND_HEAP "void begin(void) { vf_test_begin(NULL); }\n"
     "START_TEST(test) { stub(); ck_assert(true); ck_assert_ptr_null(malloc(1));\n"
     "clock_gettime(0, &now); } END_TEST\n"
     "int main(void) { TCase *tests = tcase_create(\"c\"); Suite *suite = suite_create(\"s\");\n"
     "tcase_add_checked_fixture(tests, begin, vf_test_end); tcase_set_timeout(tests, 0);\n"
     "tcase_add_test(tests, test); suite_add_tcase(suite, tests);\n"
     "SRunner *all = srunner_create(suite); srunner_run_all(all, CK_NORMAL);\n"
     "int failed = srunner_ntests_failed(all); srunner_free(all); return failed; }\n"},
};

VF_TEST_EACH((a_runners_own_calls_reach_no_mock, .timeout = 300), callers_of_libc) {
    const shell_result result = shell(
        USER_CC " -w -D_GNU_SOURCE -O2 -fno-builtin -fno-lto -Wl,--wrap=malloc %s "
                "$(pkg-config --cflags --libs %s) " USER_LIBS " -o %s/example && %s/example",
        scratch_file("example.c", row->source), row->name, scratch_folder(), scratch_folder());
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
}
