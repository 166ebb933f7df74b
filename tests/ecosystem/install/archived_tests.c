/* The manual's recipes for tests in a static library. Nothing refers to the archived test, and it
 * fails, so a recipe that lost it would pass. */
#include <vfake/test.h>

#include "support/snippet.h"
#include "user.h"

VF_SUITE("ecosystem.install.archived_tests");

VF_BEFORE_EACH {
    install();
    scratch_file("my_test.c", snippet_with(PAGE, "VF_TEST(vfake_is_found)"));
    scratch_file("more_tests.c",
                 "#include <vfake/test.h>\nVF_TEST(archived) { VF_ASSERT(false); }\n");
}

VF_TEST(run_under_make, .timeout = 300) {
    scratch_file("Makefile", snippet_with(PAGE, "--whole-archive"));
    VF_ASSERT_CONTAINS(fails(COMPILER "export PKG_CONFIG_PATH=~/.local/lib/pkgconfig\n"
                                      "make; ./all_tests"),
                       "1 passed, 1 failed");
}

VF_TEST(run_under_cmake, .timeout = 300) {
    write_cmake_project("C", vf_format("find_package(vfake REQUIRED)\n%s",
                                       snippet_with(PAGE, "more_tests OBJECT")));
    VF_ASSERT_CONTAINS(fails(CONFIGURE "; cmake --build 'the build'; cd 'the build'; ctest"),
                       "1 tests failed out of 2");
}

VF_TEST(run_under_meson, .timeout = 300) {
    scratch_file("meson.build",
                 vf_format("project('mine', 'c')\n%s", snippet_with(PAGE, "link_whole:")));
    const char *output = fails(vf_format(COMPILER "%s", snippet_with(PAGE, "meson setup")));
    VF_ASSERT_CONTAINS(output, "my_test.vfake_is_found OK");
    VF_ASSERT_CONTAINS(output, "more_tests.archived FAIL");
}
