/* Assertions give the same verdicts whatever the user's compiler flags and tools. */
#include <vfake/test.h>

#include "support/shell.h"

VF_SUITE("ecosystem.assertion_flags");

/* The code that compares is built with the user's flags too, as in the amalgamation. */
#define COMPARING "-D_GNU_SOURCE -Isrc src/value/compare.c src/assert/arrays.c"

static const struct {
    const char *name, *compile, *launcher;
} settings[] = {
    {"fast math", "gcc -std=c11 -O2 -ffast-math " COMPARING, ""},
    {"fast math with clang", "clang -std=c11 -O2 -ffast-math " COMPARING, ""},
    {"x87", "gcc -std=c11 -O2 -mfpmath=387", ""},
    {"short enums", "gcc -std=c11 -fshort-enums", ""},
    {"C23", "clang-19 -std=c23 " USER_WARNINGS " -Werror", ""},
    {"valgrind", "gcc -std=c11", "valgrind -q"},
};

VF_TEST_EACH((the_verdicts_hold, .timeout = 120), settings) {
    const shell_result built = shell(
        "%s -Iinclude tests/ecosystem/assertion_flags/subjects/verdicts.c " USER_LIBS " -o %s/run",
        row->compile, scratch_folder());
    VF_ASSERT_EQ(built.status, 0, "%s", built.output);
    const char *output = shell("%s %s/run --no-fork", row->launcher, scratch_folder()).output;
    VF_ASSERT_LACKS(output, "FAIL  verdicts.passes");
    VF_ASSERT_CONTAINS(output, "3 passed, 10 failed, 0 skipped");
}
