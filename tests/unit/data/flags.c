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

VF_TEST(files_that_are_compiled_under_one_name_keep_their_own_fixtures) {
    const char *folder = scratch_folder(),
               *path = scratch_file("same.c",
                                    "#include <vfake/test.h>\n"
                                    "VF_SUITE(NAME);\n"
                                    "VF_FIXTURE(const char *) { return NAME; }\n"
                                    "VF_TEST(own) { VF_ASSERT_EQ(VF_GET(const char *), NAME); }\n");
    const shell_result built = shell("for name in a b; do " USER_CC
                                     " -DNAME=\\\"$name\\\" -c %s -o %s/$name.o; done; " USER_CC
                                     " %s/?.o " USER_LIBS " -o %s/run",
                                     path, folder, folder, folder);
    VF_ASSERT_EQ(built.status, 0, "%s", built.output);
    VF_ASSERT_CONTAINS(shell("%s/run", folder).output, "2 passed");
}
