#include <vfake/test.h>
#include <vfake/version.h>

#include "user.h"

VF_SUITE("ecosystem.install.amalgamation");

#define STRICT " -std=c11 " USER_WARNINGS " -Werror "
#define EXAMPLE(name) \
    " -Iamalgamation -I\"$REPOSITORY\"/tests \"$REPOSITORY\"/tests/examples/" name "/*.c "

VF_BEFORE_EACH { succeeds("make -s -C \"$REPOSITORY\" amalgamation BUILD=$HOME"); }

/* -Wredundant-decls finds two `static int x;` that would silently become one variable. */
VF_TEST(is_silent, .timeout = 300,
        .variants =
            "gcc -O2 -c,clang -fsyntax-only,gcc -std=c2x -fsyntax-only,musl-gcc -fsyntax-only") {
    VF_ASSERT_EQ(succeeds(vf_format("set -- %s; cc=$1; shift\n"
                                    "$cc" STRICT "-Wredundant-decls \"$@\" amalgamation/*.c",
                                    vf_variant())),
                 "");
}

VF_TEST(production_holds_no_test_code, .timeout = 300) {
    VF_ASSERT_EQ(succeeds("cc" STRICT "-Iamalgamation amalgamation/vfake.c " SUBJECTS
                          "/production.c -pthread; ./a.out"),
                 VF_VERSION "\n");
    const char *files = succeeds("grep '^/. ========' amalgamation/vfake.c");
    VF_ASSERT_CONTAINS(files, "src/core/factory.c");
    VF_ASSERT_EQ(succeeds("grep '^/. ========' amalgamation/vfake.c |\n"
                          "  grep -E 'check/|mock|data|runner|fakes/|test' || true"),
                 "");
}

VF_TEST(main_can_be_replaced, .timeout = 300) {
    succeeds("cc -std=c11 -c amalgamation/*.c");
    VF_ASSERT_CONTAINS(succeeds("cc" STRICT EXAMPLE("save_game") "*.o -pthread -lm; ./a.out"),
                       " passed, 0 failed");
    VF_ASSERT_CONTAINS(fails("cc -Iamalgamation " SUBJECTS "/names.c *.o -pthread -lm; ./a.out"),
                       "11 passed, 7 failed, 2 skipped\na main of its own");
    VF_ASSERT_CONTAINS(succeeds("cc -std=c11 -DVF_NO_MAIN -c amalgamation/vfake-test.c\n"
                                "c++ *.o $(pkg-config --libs gtest_main); ./a.out"),
                       "Running main() from");
}

VF_TEST(runs_on_bare_metal, .timeout = 300) {
    VF_ASSERT_CONTAINS(
        succeeds("arm-none-eabi-gcc -mcpu=cortex-m3" STRICT EXAMPLE("save_game") //
                 "amalgamation/*.c \"$REPOSITORY\"/tests/ecosystem/platforms/bare/vectors.c -lm "
                 "--specs=rdimon.specs -Wl,--section-start=.vectors=0\n"
                 "qemu-system-arm -M mps2-an385 -display none -semihosting -kernel a.out"),
        " passed, 0 failed");
}

VF_TEST(private_names_never_clash, .timeout = 300) {
    succeeds("cp " SUBJECTS
             "/clashing.c one.c; cp one.c two.c; sed -i s/vf_clashing/vf_two/ two.c\n"
             "awk -f \"$REPOSITORY\"/src/package/file_scope.awk "
             "-f \"$REPOSITORY\"/src/package/amalgamate.awk "
             "-v posix='one.c two.c' -v bare='one.c two.c' >joined.c\n"
             "echo 'int main(void) { vf_clashing(); vf_two(); }' >>joined.c");
    VF_ASSERT_EQ(succeeds("cc" STRICT "joined.c; ./a.out"), "count \"1 /* 4\ncount \"1 /* 4\n");
}
