/* vfake-mutate on what gcc's own gcov writes, by the commands in the manual. */
#include <vfake/test.h>

#include "support/shell.h"
#include "support/snippet.h"

VF_SUITE("ecosystem.mutate_gcov");

static const struct {
    const char *name, *edit;
} forms[] = {{"as in the manual", ""},
             {"with branches and blocks", "s/gcov --stdout/& -abcfH/"},
             {"in colour", "s/gcov --stdout/& -kq/"},
             {"with counts such as 2.0k", "s/gcov --stdout/& -H/"}};

VF_TEST_EACH((finds_the_lines_that_never_run, .timeout = 120), forms) {
    shell("mkdir %s/src", scratch_folder());
    scratch_file("src/age.c",
                 "int is_adult(int age) {\n"
                 "    return age >= 18;\n"
                 "}\n"
                 "int older(int age) { return age + 1; } int one(void) { return 1; }\n");
    scratch_file("check.c", "int is_adult(int);\n"
                            "int main(void) {\n"
                            "    for (int i = 0; i < 2000; i++) is_adult(i);\n"
                            "    return !is_adult(18);\n"
                            "}\n");
    scratch_file("Makefile", "check: check.o src/age.o\nclean:\n\trm -f check *.o src/*.o\n");
    scratch_file("steps", snippet_with("docs/mutation.md", "gcov --stdout"));
    const shell_result result =
        shell("unset MAKEFLAGS CFLAGS LDFLAGS; export CC=gcc PATH=$(realpath " BUILD_DIR "):$PATH\n"
              "cd %s; sed '%s' steps | sh",
              scratch_folder(), row->edit);
    VF_ASSERT_CONTAINS(result.output,
                       "src/age.c:4: never run: 1 mutant\n"
                       "1 killed, 0 timed out, 0 not built, 0 survived, 1 never run: 50% caught\n",
                       "%s", result.output);
}
