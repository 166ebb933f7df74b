/* Data and injection, in a test that is compiled with other flags than the libraries. */
#include <vfake/test.h>

#include "support/shell.h"

VF_SUITE("unit.data.flags");

VF_TEST(verdicts_hold_under, .variants = "-fshort-enums,-O2 -ffast-math") {
    const char *program = vf_format("%s/run", scratch_folder());
    const shell_result built =
        shell(USER_CC " %s -fno-lto tests/unit/data/specimens/flags.c " USER_LIBS " -o %s",
              vf_variant(), program);
    VF_ASSERT_EQ(built.status, 0, "%s", built.output);
    VF_ASSERT_EQ(
        shell("%s | grep -oE '^(ok|FAIL) .*|cannot provide [a-z]*|not finite'", program).output,
        "ok    flags.enums\n"
        "ok    flags.reals\n"
        "FAIL  flags.an_undescribed_enum\ncannot provide shade\n"
        "FAIL  flags.an_endless_range\nnot finite\n");
}
