/* Targets and ways of linking that `make test` can't cover. .ci/run covers musl, -m32 and LTO. */
#include <vfake/test.h>

#include "support/shell.h"

VF_SUITE("ecosystem.platforms");

#define ARM_CC "arm-none-eabi-gcc -mcpu=cortex-m3 -Os"
#define ARM_BUILD BUILD_DIR "/arm"
#define EXAMPLE_FLAGS "-std=c11 -Iinclude -Itests -DBUILD_DIR='\"%s\"'"

static void build(shell_result result) { VF_ASSERT_EQ(result.status, 0, "%s", result.output); }

static shell_result run_on_the_board(const char *sources, const char *arguments) {
    const char *folder = scratch_folder();
    build(
        shell(ARM_CC
              " " EXAMPLE_FLAGS " " USER_WARNINGS
              " -Werror %s tests/ecosystem/platforms/bare/vectors.c " ARM_BUILD
              "/libvfake-test.a " ARM_BUILD
              "/libvfake.a -lm --specs=rdimon.specs -Wl,--section-start=.vectors=0 -o %s/tests.elf",
              folder, sources, folder));
    return shell("qemu-system-arm -M mps2-an385 -display none -semihosting -kernel %s/tests.elf "
                 "-append '%s'",
                 folder, arguments);
}

static const struct {
    const char *name, *sources;
} examples[] = {
    {"renderer", "tests/examples/renderer/*.c tests/examples/renderer/library/*.c"},
    {"save_game", "tests/examples/save_game/*.c"},
    {"backups", "tests/examples/backups/*.c"},
};

VF_TEST_EACH((examples_pass_on_bare_metal, .timeout = 300), examples) {
    const shell_result result = run_on_the_board(row->sources, "example");
    VF_ASSERT_CONTAINS(result.output, " passed, 0 failed, 0 skipped\n");
    VF_ASSERT_EQ(result.status, 0);
}

VF_TEST(failures_are_reported_on_bare_metal, .timeout = 300) {
    const shell_result result =
        run_on_the_board("tests/ecosystem/platforms/bare/firmware_test.c", "f?rm*test.*s");
    VF_ASSERT_CONTAINS(
        result.output,
        "they differ at index 1\n    actual:   2.5\n    expected: 18446744073709551615\n");
    VF_ASSERT_CONTAINS(result.output, "--replay case=4321 ");
    VF_ASSERT_CONTAINS(result.output, "3 passed, 2 failed, 0 skipped\n");
    VF_ASSERT_EQ(result.status, 1);
}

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
