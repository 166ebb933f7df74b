#include <vfake/test.h>
#include <vfake/version.h>

#include "user.h"

VF_SUITE("ecosystem.install.amalgamation");

#define STRICT " -std=c11 " USER_WARNINGS " -Werror "
#define EXAMPLE(name) \
    " -Iamalgamation -I\"$REPOSITORY\"/tests \"$REPOSITORY\"/tests/examples/" name "/*.c "

#define COMPILE TEST_CC " " TEST_CFLAGS " -Iamalgamation "
#define OBJECTS " amalgamation/*.o -pthread -lm"

VF_BEFORE_EACH {
    succeeds("cp -R \"$REPOSITORY\"/" BUILD_DIR "/tests/ecosystem/install/amalgamation .");
}

VF_TEST(is_silent, .timeout = 300, .variants = "clang,gcc -std=c2x,gcc -m32,musl-gcc") {
    VF_ASSERT_EQ(succeeds(vf_format("set -- %s; cc=$1; shift\n"
                                    "$cc" STRICT "-fsyntax-only \"$@\" amalgamation/*.c",
                                    vf_variant())),
                 "");
}

VF_TEST(production_holds_no_test_code, .timeout = 300) {
    VF_ASSERT_EQ(
        succeeds(COMPILE STRICT "amalgamation/vfake.o " SUBJECTS "/production.c -pthread; ./a.out"),
        VF_VERSION "\n");
    const char *files = succeeds("grep '^/. ========' amalgamation/vfake.c");
    VF_ASSERT_CONTAINS(files, "src/core/factory.c");
    VF_ASSERT_EQ(succeeds("grep '^/. ========' amalgamation/vfake.c |\n"
                          "  grep -E 'check/|mock|data|runner|fakes/|test' || true"),
                 "");
}

VF_TEST(main_can_be_replaced, .timeout = 300) {
    VF_ASSERT_CONTAINS(succeeds(COMPILE STRICT EXAMPLE("save_game") OBJECTS "; ./a.out"),
                       " passed, 0 failed");
    VF_ASSERT_CONTAINS(fails(COMPILE SUBJECTS "/names.c" OBJECTS "; ./a.out"),
                       "11 passed, 7 failed, 2 skipped\na main of its own");
    VF_ASSERT_CONTAINS(succeeds("cc -std=c11 -DVF_NO_MAIN -c amalgamation/*.c\n"
                                "c++ *.o $(pkg-config --libs gtest_main); ./a.out"),
                       "Running main() from");
}

VF_TEST(keeps_its_calls_to_libc_from_a_wrap, .timeout = 300) {
    VF_ASSERT_CONTAINS(succeeds(COMPILE "-fno-builtin -Wl,--wrap=malloc " SUBJECTS
                                        "/wrapped.c" OBJECTS "; ./a.out"),
                       "1 passed, 0 failed");
}

VF_TEST(keeps_its_verdicts_under_other_flags, .timeout = 600, .variants = "gcc,clang,clang-19") {
    assert_verdicts_of_flags(vf_format("%s -O1 -ffast-math -fshort-enums" STRICT
                                       "-Iamalgamation " SUBJECTS
                                       "/flags.c amalgamation/*.c -pthread -lm; ./a.out",
                                       vf_variant()));
}

VF_TEST(runs_on_bare_metal, .timeout = 300) {
    VF_ASSERT_CONTAINS(
        succeeds("arm-none-eabi-gcc -mcpu=cortex-m3" STRICT EXAMPLE("save_game") //
                 "amalgamation/*.c \"$REPOSITORY\"/tests/ecosystem/platforms/bare/vectors.c -lm "
                 "--specs=rdimon.specs -Wl,--section-start=.vectors=0\n"
                 "qemu-system-arm -M mps2-an385 -display none -semihosting -kernel a.out"),
        " passed, 0 failed");
}

VF_TEST(links_for_windows_with_either_main, .timeout = 300) {
    VF_ASSERT_EQ(succeeds("cc=x86_64-w64-mingw32-gcc; $cc" STRICT "-c amalgamation/*.c\n"
                          "$cc -Iamalgamation " SUBJECTS "/paces.c *.o\n"
                          "echo 'int main(void) { return 0; }' >main.c; $cc main.c *.o"),
                 "");
}

#define JOIN "awk -f \"$REPOSITORY\"/src/package/amalgamate.awk -v numbered=1 "

VF_TEST(pastes_a_header_again_after_a_branch_and_ends_macros) {
    scratch_file("one.h", "#ifndef VFAKE_ONE_H\n#define VFAKE_ONE_H\nenum { ONE = 1 };\n#endif\n");
    scratch_file("a.c", "#if 0\n#include \"one.h\"\n#endif\n#define two 3\n");
    scratch_file("b.c", "#include \"one.h\"\n#include \"one.h\"\n"
                        "int main(void) { const int two = 2; return two - ONE - ONE; }\n");
    VF_ASSERT_EQ(succeeds(JOIN "./a.c ./b.c >joined.c; rm one.h; cc joined.c; ./a.out\n"
                               "grep -c 'enum { ONE' joined.c"),
                 "2\n");
}

VF_TEST(the_lint_finds_variables_that_would_become_one) {
    scratch_file("a.c", "static int count;\n");
    scratch_file("b.c", "\nstatic int count = 1;\n");
    const char *output =
        fails(JOIN "a.c b.c >joined.c; sh \"$REPOSITORY\"/tests/names.sh joined.c");
    VF_ASSERT_CONTAINS(output, "b.c:2:12: warning: duplicate declaration of 'count'");
    VF_ASSERT_CONTAINS(output, "a.c:1:12");
}
