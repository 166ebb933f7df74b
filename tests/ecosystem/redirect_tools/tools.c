/* The redirect with the tools and the flags that change which functions a program calls. */
#include <string.h>

#include <vfake/test.h>

#include "support/shell.h"

VF_SUITE("ecosystem.redirect");

#define REDIRECT_LIBS BUILD_DIR "/libvfake-redirect.a " USER_LIBS
#define MISTAKES "tests/unit/redirect/specimens/mistakes.c"

static const char *build(const char *compiler, const char *sources) {
    const char *path = vf_format("%s/program", scratch_folder());
    const shell_result result = shell(
        "%s -g -D_GNU_SOURCE -Iinclude -Isrc -Itests -DTEST_CFLAGS='\"\"' -DBUILD_DIR='\"" BUILD_DIR
        "\"' %s " REDIRECT_LIBS " -o %s",
        compiler, sources, path);
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
    return path;
}

static void assert_all_pass(const char *command) {
    const shell_result result = shell("%s", command);
    const char *failure = strstr(result.output, "FAIL");
    VF_ASSERT_EQ(result.status, 0, "%s", failure ? failure : result.output);
    VF_ASSERT_CONTAINS(result.output, " passed, 0 failed");
}

/* These are the builds that `make test` does not get in CI. */
static const struct {
    const char *name, *compiler;
} builds[] = {
    {"fortify", "gcc -O1 -D_FORTIFY_SOURCE=3 -D_FILE_OFFSET_BITS=64 -Wl,-z,now -fno-plt"},
    {"clang_address", "clang -fsanitize=address"},
    {"gcc_thread", "gcc -fsanitize=thread"},
};

VF_TEST_EACH((the_layers_tests_pass, .timeout = 300), builds) {
    assert_all_pass(build(row->compiler, "tests/unit/redirect/*.c " BUILD_DIR "/libsupport.a"));
}

VF_TEST(the_layers_tests_pass_under_valgrind, .timeout = 600) {
    assert_all_pass(
        "valgrind -q --error-exitcode=9 " BUILD_DIR
        "/tests/unit/redirect/run '*.fake' redirect.memory redirect.clock redirect.random "
        "'*a_minute_late*' '*an_alarm_ends*'");
}

static const struct {
    const char *name, *compiler, *runner, *overrun;
} checkers[] = {
    {"gcc_address", "gcc -fsanitize=address", "", "heap-buffer-overflow"},
    {"clang_address", "clang -fsanitize=address", "", "heap-buffer-overflow"},
    {"valgrind", "gcc", "valgrind -q --error-exitcode=9", "Invalid write of size 1"},
};

VF_TEST_EACH((a_checker_sees_an_overrun_and_hides_no_leak, .timeout = 120), checkers) {
    const char *program = build(row->compiler, MISTAKES);
    const char *output = shell("%s %s mistakes.overrun mistakes.leak", row->runner, program).output;
    VF_ASSERT_CONTAINS(output, row->overrun);
    VF_ASSERT_CONTAINS(output, "leak: 1 block");
    VF_ASSERT_CONTAINS(output, "0 passed, 2 failed");
}

static const struct {
    const char *name, *flags, *reason;
} bypasses[] = {
    {"hidden", "-Wl,--exclude-libs,ALL", "shared libraries would call libc's own malloc"},
    {"static", "-static", "this program is linked statically"},
    {"static_pie", "-static-pie", "this program is linked statically"},
};

VF_TEST_EACH(a_redirect_that_is_not_in_effect_says_why, bypasses) {
    const char *program = vf_format("%s/program", scratch_folder());
    const shell_result result = shell("gcc %s -D_GNU_SOURCE -Iinclude " MISTAKES " " REDIRECT_LIBS
                                      " -o %s && %s mistakes.leak",
                                      row->flags, program, program);
    VF_ASSERT_CONTAINS(result.output, "the redirect is not in effect");
    VF_ASSERT_CONTAINS(result.output, row->reason);
    VF_ASSERT_NE(result.status, 0);
}

VF_TEST(coverage_is_saved_when_redirected_code_exits) {
    const char *program =
        build("gcc --coverage", "tests/ecosystem/redirect_tools/subjects/covered.c");
    assert_all_pass(program);
    VF_ASSERT_CONTAINS(shell("gcov -t %s/*.gcda", scratch_folder()).output, "1:    7:static");
}

VF_TEST(coverage_is_saved_after_an_exit_handler_that_is_kept_off_the_disk,
        .variants = "gcc,clang") {
    const char *folder = scratch_folder();
    const char *object = vf_format("%s/survivors.o", folder);
    VF_ASSERT_EQ(shell("%s --coverage -D_GNU_SOURCE -Iinclude -c "
                       "tests/unit/redirect/specimens/survivors.c -o %s",
                       vf_variant(), object)
                     .status,
                 0);
    build(vf_format("%s --coverage", vf_variant()), object);
    shell("cd %s && ./program survivors.by.exit_handler", folder);
    const char *gcov = strcmp(vf_variant(), "gcc") == 0 ? "gcov" : "llvm-cov gcov";
    VF_ASSERT_CONTAINS(shell("%s -t %s/*.gcda | grep 'unlink(.precious'", gcov, folder).output,
                       " 1:");
}

VF_TEST(a_sanitizer_reports_from_such_a_handler, .timeout = 120) {
    const char *program =
        build("gcc -fsanitize=address", "tests/ecosystem/redirect_tools/subjects/late_overrun.c");
    const char *output = shell("%s", program).output;
    VF_ASSERT_CONTAINS(output, "in overrun_at_exit");
    VF_ASSERT_CONTAINS(output, "0 passed, 1 failed");
}

VF_TEST(a_cpp_destructor_spares_the_real_folder, .timeout = 120) {
    build("g++ -std=c++17 " USER_WARNINGS " -Werror",
          "tests/ecosystem/redirect_tools/subjects/destructors.cc -lgtest_main -lgtest");
    VF_ASSERT_EQ(shell("cd %s && mkdir -p static/f thread_local/f older/f && ./program >log 2>&1 "
                       "&& echo */f */",
                       scratch_folder())
                     .output,
                 "older/f static/f thread_local/f older/ static/ thread_local/\n");
}

VF_TEST(a_plugins_destructors_and_an_exception_in_a_pause_spare_the_real_disk, .timeout = 120) {
    const char *folder = scratch_folder();
    build("g++ -std=c++17 " USER_WARNINGS " -Werror",
          "tests/ecosystem/redirect_tools/subjects/unwinding.cc -lgtest_main -lgtest");
    shell("for name in before kept paused closed; do gcc -O2 -shared -fPIC -Wl,-fini=save_at_last "
          "-DNAME=\\\"$name\\\" tests/ecosystem/redirect_tools/subjects/plugin.c -o %s/$name.so; "
          "done",
          folder);
    scratch_file("precious", ""), scratch_file("spare", "");
    VF_ASSERT_CONTAINS(shell("cd %s && ./program", folder).output, "[  PASSED  ] 3 tests.");
    VF_ASSERT_EQ(shell("cd %s && echo *.saved prec* spa*", folder).output,
                 "before.saved paused.saved precious spa*\n");
}

VF_TEST(cpp_streams_and_waits_are_redirected, .timeout = 120) {
    const char *program = build("g++ -std=c++17 " USER_WARNINGS " -Werror",
                                "tests/ecosystem/redirect_tools/subjects/standard.cc");
    VF_ASSERT_EQ(shell("cd %s && %s", scratch_folder(), program).output, "hello 3600\n");
}
