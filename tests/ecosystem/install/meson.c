/* Verdicts as Meson shows them. */
#include <vfake/test.h>

#include "support/snippet.h"
#include "user.h"

VF_SUITE("ecosystem.install.meson");

VF_TEST(shows_each_verdict, .timeout = 300) {
    install();
    scratch_file("meson.build", snippet_with(PAGE, "project('mine'"));
    const char *output =
        fails(vf_format(COMPILER "mv names.c my_test.c\n%s", snippet_with(PAGE, "meson setup")));
    VF_ASSERT_EQ(occurrences(output, " OK "), 11, "%s", output);
    VF_ASSERT_EQ(occurrences(output, " FAIL "), 7, "%s", output);
    VF_ASSERT_EQ(occurrences(output, " SKIP  "), 2, "%s", output);
}
