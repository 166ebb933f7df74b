/* Every test is found, however the program is linked. */
#include <vfake/test.h>

#include "support/shell.h"

VF_SUITE("ecosystem.runner_linking");

static const struct {
    const char *name;
} ways[] = {
    {"gcc -O2 -flto"},
    {"gcc -O2 -fdata-sections -Wl,--gc-sections -Wl,-z,start-stop-gc"},
    {"gcc -fuse-ld=gold -Wl,--gc-sections"},
    {"gcc -O2 -fsanitize=address"},
    {"clang -O2 -fsanitize=address"},
    {"clang -fuse-ld=lld -Wl,--gc-sections"},
};

static const char *two_tests(const char *file) {
    return scratch_file(file, "#include <vfake/test.h>\n"
                              "VF_TEST(b) { VF_ASSERT(true); }\n"
                              "VF_TEST(a) { VF_ASSERT(true); }\n");
}

VF_TEST_EACH(finds_tests_in_a_program_and_its_shared_object, ways) {
    const char *folder = scratch_folder();
    const shell_result result =
        shell("%s -Iinclude -fPIC -shared %s -o %s/tests.so && "
              "%s -Iinclude %s %s -Wl,--no-as-needed %s/tests.so " USER_LIBS " -o %s/run && "
              "%s/run --list",
              row->name, two_tests("x.c"), folder, row->name, two_tests("y.c"), two_tests("z.c"),
              folder, folder, folder);
    VF_ASSERT_EQ(result.output, "x.b\nx.a\ny.b\ny.a\nz.b\nz.a\n");
}
