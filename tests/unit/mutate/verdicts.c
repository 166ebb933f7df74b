/* Verdicts, the report and the exit status. */
#include "unit/mutate/project.h"

VF_SUITE("mutate.verdicts");

VF_TEST(only_survivors_are_listed) {
    sample_project();
    const shell_result result = mutate(WITH_MAKE "--jobs 2 src/age.c");
    VF_ASSERT_EQ(result.output, SAMPLE_REPORT("src/age.c"));
    VF_ASSERT_EQ(result.status, 1);
}

VF_TEST(no_survivor_is_success) {
    sample_project();
    const shell_result result = mutate(WITH_MAKE "src/age.c:4-4");
    VF_ASSERT_EQ(result.output, "1 killed, 0 timed out, 0 not built, 0 survived: 100% caught\n");
    VF_ASSERT_EQ(result.status, 0);
}

VF_TEST(a_failed_build_is_counted_apart_though_the_old_program_is_there) {
    sample_project();
    prepare("echo 'long gap(char *a, char *b) { return a - b; }' >>src/age.c");
    VF_ASSERT_CONTAINS(mutate(WITH_MAKE "--jobs 1 src/age.c").output,
                       "1 killed, 0 timed out, 1 not built, 1 survived");
    assert_refused(WITH_MAKE "src/age.c:5", "no mutant was built");
}

VF_TEST(code_that_the_preprocessor_leaves_out_is_not_built) {
    sample_project();
    prepare(
        "sed -i '1i #ifndef A' src/age.c; printf '#else\\nint a = 1 + 2;\\n#endif\\n' >>src/age.c");
    VF_ASSERT_CONTAINS(mutate(WITH_MAKE "src/age.c").output,
                       "1 killed, 0 timed out, 1 not built, 1 survived");
}

VF_TEST(mutants_build_with_warnings_as_errors, .timeout = 120) {
    project_file("a.c", "int g(int);\n"
                        "static void helper(int *n) { *n = g(*n); }\n"
                        "int f(int a, int b, int c) {\n"
                        "    int n;\n"
                        "    if ((n = g(a)) && b && c) return 1;\n"
                        "    if (a) helper(&n); else g(n);\n"
                        "    while (a-- || (b && c)) n++;\n"
                        "    return n < 3 ? -n : n+-1;\n"
                        "}\n");
    VF_ASSERT_CONTAINS(mutate("--build '$CC -Wall -Wextra -Werror -c a.c' --test true a.c").output,
                       " 0 not built, 16 survived");
}

VF_TEST(the_commands_are_told_the_file) {
    prepare("mkdir lib; echo 'a + b' >'lib/é a.c'");
    mutate(
        QUICK_BUILD("lib/*.c") "--test 'echo \"[$VFAKE_MUTATE_FILE]\" >>$scratch/log' ./lib/*.c");
    VF_ASSERT_EQ(in_project("uniq ../log").output, "[]\n[lib/é a.c]\n[]\n");
}

static const struct {
    const char *name, *arguments, *message;
} refusals[] = {
    {"no commands", "src/age.c", "both --build and --test"},
    {"no file", WITH_MAKE, "name a file"},
    {"unknown option", "--fast", "see --help"},
    {"jobs", WITH_MAKE "--jobs 1.5 src/age.c", "--jobs needs a whole number"},
    {"timeout", WITH_MAKE "--timeout soon src/age.c", "--timeout needs a number"},
    {"sample", WITH_MAKE "--sample 0 src/age.c", "--sample needs a whole number from 1"},
    {"negative seed", WITH_MAKE "--sample 1 --seed -1 src/age.c", "--seed needs a whole number"},
    {"seed alone", WITH_MAKE "--seed 1 src/age.c", "--seed needs --sample"},
    {"missing coverage", WITH_MAKE "--coverage none src/age.c", "cannot read none"},
    {"missing file", WITH_MAKE "none.c", "cannot read none.c: No such file"},
    {"folder", WITH_MAKE "src", "src is not a regular file"},
    {"backward range", WITH_MAKE "src/age.c:3-2", "no range of lines"},
    {"open range", WITH_MAKE "src/age.c:3-", "no range of lines"},
    {"past the end", WITH_MAKE "src/age.c src/age.c:900", "src/age.c has no line 900"},
    {"no mutants", WITH_MAKE "src/age.c:3", "no mutants"},
    {"full disk", "--list src/age.c >/dev/full", ""},
    {"excluded", WITH_MAKE "--exclude ./src/ src/age.c", "src/age.c is not in the copy"},
    {"failing build", "--build 'echo oh; exit 3' --test true src/age.c",
     "--build fails on the unchanged code (exit status 3): echo oh; exit 3\n  | oh\n"},
    {"failing test", "--build make --test false src/age.c", "--test fails on the unchanged code"},
    {"build that works once", "--build 'mkdir out && make' --test ./check src/age.c",
     "--build fails on the unchanged code when it runs again"},
    {"test that fails for the file",
     "--build make --test 'test -z \"$VFAKE_MUTATE_FILE\"' src/age.c",
     "VFAKE_MUTATE_FILE was src/age.c"},
    {"tests that collide", "--build make --test 'mkdir $scratch/port' --jobs 2 src/age.c",
     "--jobs 1"},
    {"test broken by a mutant",
     "--build make --test './check || touch $scratch/bad; test ! -e $scratch/bad' src/age.c:4",
     "after the mutants"},
};

VF_TEST_EACH(refuses, refusals) {
    sample_project();
    assert_refused(row->arguments, row->message);
}

VF_TEST(utf16_is_refused) {
    prepare("printf 'a\\0+\\0b\\0' >a.c");
    assert_refused("--list a.c", "UTF-16");
}

VF_TEST(help_is_success) {
    const shell_result result = mutate("--help");
    VF_ASSERT_STARTS_WITH(result.output, "usage: vfake-mutate");
    VF_ASSERT_EQ(result.status, 0);
}
