/* Whole test programs, written for each runner, then compiled and run. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <vfake/check/scope.h>

#include "bench/support/bench.h"
#include "support/shell.h"

#define FOLDER BUILD_DIR "/tests/bench/runner/"

/* In each text, # stands for the test's number. */
typedef struct {
    const char *name, *compiler, *libraries;
    const char *head, *test, *main_head, *entry, *main_tail;
} framework;

#define THREE(assertion) \
    "{" assertion "(abs(#), #);" assertion "(abs(-#), #);" assertion "(labs(#) + 1, # + 1);}\n"

static const framework vfake = {"vfake",
                                TEST_CC " -Iinclude -x c",
                                USER_LIBS,
                                "#include <vfake/test.h>\n",
                                "VF_TEST(t#)" THREE("VF_ASSERT_EQ"),
                                "",
                                "",
                                ""};
static const framework cmocka = {
    "cmocka",
    TEST_CC " -x c",
    "-lcmocka",
    "#include <stdarg.h>\n#include <setjmp.h>\n#include <stdint.h>\n#include <cmocka.h>\n",
    "static void t#(void **state)" THREE("assert_int_equal"),
    "int main(void) { static const struct CMUnitTest all[] = {",
    "cmocka_unit_test(t#),\n",
    "}; return cmocka_run_group_tests(all, NULL, NULL); }\n"};
static const framework check = {
    "check",
    TEST_CC " -x c",
    "$(pkg-config --libs check)",
    "#include <check.h>\n",
    "START_TEST(t#)" THREE("ck_assert_int_eq") "END_TEST\n",
    "static const TTest **all[] = {",
    "&t#,\n",
    "NULL}; int main(void) { Suite *s = suite_create(\"s\"); TCase *c = tcase_create(\"c\");"
    "for (int i = 0; all[i]; i++) tcase_add_test(c, *all[i]); suite_add_tcase(s, c); SRunner *r = "
    "srunner_create(s);"
    "srunner_run_all(r, CK_NORMAL); return srunner_ntests_failed(r); }\n"};
/* Its macros compile too slowly for 20,000 tests, so one body is registered under many names. */
static const framework googletest = {
    "googletest",
    "c++ -x c++",
    "-lgtest -pthread",
    "#include <gtest/gtest.h>\nstruct T : testing::Test { int n; T(int n) : n(n) {} void "
    "TestBody() override {"
    "ASSERT_EQ(abs(n), n); ASSERT_EQ(abs(-n), n); ASSERT_EQ(labs(n) + 1, n + 1); } };\n",
    "",
    "static const char *all[] = {",
    "\"t#\",\n",
    "NULL}; int main(int argc, char **argv) { testing::InitGoogleTest(&argc, argv); for (int i = "
    "0; all[i]; i++)"
    "testing::RegisterTest(\"s\", all[i], NULL, NULL, __FILE__, __LINE__, [i]() -> T * { return "
    "new T(i); }); return RUN_ALL_TESTS(); }\n"};
static const framework criterion = {"criterion",
                                    TEST_CC " -x c",
                                    "-lcriterion",
                                    "#include <criterion/criterion.h>\n",
                                    "Test(s, t#)" THREE("cr_assert_eq"),
                                    "",
                                    "",
                                    ""};

static void write_each(FILE *file, const char *text, int count) {
    for (int number = 0; number < count; number++)
        for (const char *at = text; *at; at++) {
            if (*at == '#')
                fprintf(file, "%d", number);
            else
                fputc(*at, file);
        }
}

static const char *write_source(const framework *runner, int count) {
    const char *path = vf_format(FOLDER "%s-%d.source", runner->name, count);
    FILE *file = fopen(path, "w");
    if (!file) abort();
    fprintf(file, "#include <stdlib.h>\n%s", runner->head);
    write_each(file, runner->test, count);
    fputs(runner->main_head, file);
    write_each(file, runner->entry, count);
    fputs(runner->main_tail, file);
    fclose(file);
    return path;
}

static double compile(const framework *runner, int count, int rounds) {
    const char *source = write_source(runner, count);
    return bench_command(rounds, "%s -O0 -fno-builtin -c %s -o %s.o", runner->compiler, source,
                         source);
}

/* A peer's object is kept from one `make bench` to the next. */
static const char *build(const framework *runner, int count) {
    const char *path = vf_format(FOLDER "%s-%d", runner->name, count);
    if (runner == &vfake || access(vf_format("%s.source.o", path), F_OK) != 0)
        compile(runner, count, 1);
    bench_command(1, "%s -x none %s.source.o %s -o %s", runner->compiler, path, runner->libraries,
                  path);
    return path;
}

static double run(const char *program, const char *flags, int rounds, int count) {
    return (bench_command(rounds, "exec %s %s", program, flags) - bench_command(rounds, ":")) /
           count;
}

static double peak_bytes(const char *program) {
    const pid_t pid = fork();
    if (pid == 0) {
        if (freopen("/dev/null", "w", stdout)) execl(program, program, "--no-fork", (char *)NULL);
        _exit(1);
    }
    struct rusage usage;
    wait4(pid, NULL, 0, &usage);
    return (double)usage.ru_maxrss * 1024;
}

typedef struct {
    double isolated, in_process, bytes;
} costs;

static costs compare_at(int count, const char *size) {
    const char *ours = build(&vfake, count);
    const int rounds = count < 10000 ? 5 : 2;
    const costs cost = {run(ours, "", rounds, count), run(ours, "--no-fork", 15, count),
                        peak_bytes(ours) / count};
    bench_faster(vf_format("Isolated test, of %s", size), "Check",
                 (bench_pair){cost.isolated, run(build(&check, count), "", rounds / 2, count)}, 3);
    const char *what = vf_format("`--no-fork` test, of %s", size);
    bench_faster(what, "cmocka",
                 (bench_pair){cost.in_process, run(build(&cmocka, count), "", 15, count)}, 8);
    bench_faster(what, "GoogleTest",
                 (bench_pair){cost.in_process, run(build(&googletest, count), "", 15, count)}, 3);
    return cost;
}

int main(void) {
    bench_within("Compiling 2,000 tests of three `VF_ASSERT_EQ`, `-O0`", "cmocka",
                 (bench_pair){compile(&vfake, 2000, 4), compile(&cmocka, 2000, 4)},
                 BENCH_NANOSECONDS, strstr(TEST_CC, "clang") ? 2.5 : 1.8);
    bench_faster(
        "Isolated test, of 200", "Criterion",
        (bench_pair){run(build(&vfake, 200), "", 5, 200), run(build(&criterion, 200), "", 2, 200)},
        3);
    const costs small = compare_at(2000, "2,000"), large = compare_at(20000, "20,000");
    bench_within("Isolated test, of 20,000", "of 2,000",
                 (bench_pair){large.isolated, small.isolated}, BENCH_NANOSECONDS, 1.25);
    bench_within("`--no-fork` test, of 20,000", "of 2,000",
                 (bench_pair){large.in_process, small.in_process}, BENCH_NANOSECONDS, 1.25);
    bench_within("Peak memory for each test, of 20,000", "of 2,000",
                 (bench_pair){large.bytes, small.bytes}, BENCH_BYTES, 1.25);
    return 0;
}
