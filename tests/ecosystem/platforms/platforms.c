/* Targets and ways of linking that `make test` can't cover. .ci/run covers musl, -m32 and LTO. */
#include <vfake/test.h>

#include "support/shell.h"

VF_SUITE("ecosystem.platforms");

#define EXAMPLE_FLAGS "-std=c11 -Iinclude -Itests -DBUILD_DIR='\"%s\"'"

static void build(shell_result result) { VF_ASSERT_EQ(result.status, 0, "%s", result.output); }

VF_TEST(the_real_library_can_be_a_shared_object, .timeout = 120) {
    const char *folder = scratch_folder();
    build(shell(
        TEST_CC
        " -std=c11 -Iinclude -Itests -fPIC -shared tests/examples/renderer/library/*.c " BUILD_DIR
        "/libvfake.a -lm -o %s/librenderer.so",
        folder));
    build(shell(TEST_CC " " EXAMPLE_FLAGS
                        " tests/examples/renderer/*.c %s/librenderer.so " USER_LIBS " -o %s/tests",
                folder, folder, folder));
    const shell_result result = shell("%s/tests", folder);
    VF_ASSERT_CONTAINS(result.output, " passed, 0 failed, 0 skipped\n");
    VF_ASSERT_EQ(result.status, 0);
}

VF_TEST(an_unknown_platform_gets_one_error) {
    const char *source = scratch_file("unknown.c", "#include <vfake/resource.h>\n");
    VF_ASSERT_EQ(
        shell(TEST_CC " -U__unix__ -Iinclude -fsyntax-only %s 2>&1 | grep -c 'error: '", source)
            .output,
        "1\n");
    VF_ASSERT_CONTAINS(shell(TEST_CC " -U__unix__ -Iinclude -fsyntax-only %s", source).output,
                       "vfake does not know this platform");
}
