/* Compiles every C++ snippet in the manual, and runs those that hold a main or GoogleTest's tests.
 */
#include <vfake/test.h>

#include <string.h>

#include "support/manual.h"

static shell_result build_and_run(const char *source) {
    const char *compile = vf_format("LC_ALL=C %s -std=c++17 " USER_WARNINGS " -Werror " TEST_CFLAGS
                                    " -O0 -Wno-unused-function -Iinclude %s",
                                    vf_variant(), scratch_file("snippet.cc", source));
    const bool has_tests = strstr(source, "\nTEST");
    if (!has_tests && !strstr(source, "int main(")) return shell("%s -fsyntax-only", compile);
    return shell("%s %s " USER_LIBS " -o %s/snippet && cd %s && ./snippet", compile,
                 has_tests ? "-lgtest_main -lgtest" : "", scratch_folder(), scratch_folder());
}

VF_TEST(compile_and_pass, .variants = "g++,clang++", .timeout = 600) {
    check_snippets("cpp", build_and_run);
}
