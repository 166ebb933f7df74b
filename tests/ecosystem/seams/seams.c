/* The recipes in docs/seams.md, and a wrap that the build bypasses. */
#include <vfake/test.h>

#include "support/shell.h"
#include "support/snippet.h"

VF_SUITE("ecosystem.seams");

#define PAGE "docs/seams.md"

/* The commands get $CC and $CFLAGS from the variant, and a pkg-config that names this checkout. */
static shell_result run(const char *commands) {
    return shell("set -e -- %s; CC=$1; shift; CFLAGS=\"$* -std=c11 " USER_WARNINGS " -Werror\"\n"
                 "root=$PWD built=$(cd " BUILD_DIR " && pwd); cd '%s'\n"
                 "mkdir -p tools; printf '#!/bin/sh\\necho %%s\\n' \"-I$root/include "
                 "$built/libvfake-test.a $built/libvfake.a -pthread -lm\" >tools/pkg-config\n"
                 "chmod +x tools/pkg-config; PATH=$PWD/tools:$PATH\n%s",
                 vf_variant(), scratch_folder(), commands);
}

VF_TEST(the_recipes_hold, .timeout = 300,
        .variants = "gcc -O0,gcc -O2,gcc -O2 -flto,clang -O2,clang -O2 -flto") {
    scratch_file("board.h", snippet_with(PAGE, "#define BOARD_H"));
    scratch_file("heater.c", snippet_with(PAGE, "PRIVATE static"));
    scratch_file("heater_test.c", snippet_with(PAGE, "VF_TEST("));
    scratch_file("seams.h", vf_format("%s%s%s%s", snippet_with(PAGE, "weak heater_target"),
                                      snippet_with(PAGE, "weak temperature"),
                                      snippet_with(PAGE, "void relay_set(int on);"),
                                      snippet_with(PAGE, "#undef PWM")));
    const shell_result result = run(snippet_with(PAGE, "-include seams.h"));
    VF_ASSERT_CONTAINS(result.output, "1 passed, 0 failed");
}

#define WRAPPED(flags)                                                \
    "$CC $CFLAGS " flags " real.c caller.c test.c -Wl,--wrap=answer " \
    "$(pkg-config --cflags --libs vfake-test); ./a.out"

/* The test would pass falsely if its wrap saw nothing. */
VF_TEST(a_wrap_that_lto_bypasses_fails_with_the_cure, .timeout = 300,
        .variants = "gcc -O2 -flto,clang -O2 -flto") {
    scratch_file("real.c", "int answer(void) { return 1; }\n");
    scratch_file("caller.c", "int answer(void);\nint ask(void) { return answer(); }\n");
    scratch_file("test.c", "#include <vfake/mock.h>\n#include <vfake/test.h>\n"
                           "int ask(void);\nVF_MOCK_WRAP(int, answer);\n"
                           "VF_TEST(never_asks) { ask(); VF_ASSERT_CALLED(answer_mock, 0); }\n");
    const shell_result bypassed = run(WRAPPED(""));
    VF_ASSERT_CONTAINS(bypassed.output, "0 passed, 1 failed");
    VF_ASSERT_CONTAINS(bypassed.output, "-fno-lto");

    const shell_result cured = run(WRAPPED("-fno-lto"));
    VF_ASSERT_CONTAINS(cured.output, "0 passed, 1 failed");
    VF_ASSERT_CONTAINS(cured.output, "answer()");
    VF_ASSERT_LACKS(cured.output, "-fno-lto");
}
