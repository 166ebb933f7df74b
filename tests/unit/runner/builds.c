/* Builds that could hide a program's tests, or mix up their suites and hooks. */
#include <vfake/test.h>

#include "support/shell.h"

VF_SUITE("unit.runner.builds");

#define SLOW .timeout = 120
#define HEAD "#include <vfake/test.h>\n"

static shell_result build_and_run(const char *arguments) {
    const char *program = vf_format("%s/program", scratch_folder());
    const shell_result built = shell(USER_CC " %s " USER_LIBS " -o %s", arguments, program);
    VF_ASSERT_EQ(built.status, 0, "%s", built.output);
    return shell("%s --verbose", program);
}

VF_TEST(another_main_cannot_hide_the_tests, SLOW) {
    const shell_result result = build_and_run(scratch_file(
        "app.c", HEAD "VF_TEST(t) { VF_ASSERT(true); }\nint main(void) { return 0; }\n"));
    VF_ASSERT_CONTAINS(result.output, "app.c:2: this test never ran");
    VF_ASSERT_EQ(result.status, 2);
}

static const char *file_with_hook(const char *stem, const char *suite) {
    return scratch_file(vf_format("%s.c", stem),
                        vf_format(HEAD "%s\nextern int hooks;\nVF_BEFORE_EACH { hooks += '%s'; }\n"
                                       "VF_TEST(in_%s) { VF_ASSERT_EQ(hooks, '%s'); }\n",
                                  suite, stem, stem, stem));
}

VF_TEST(each_file_keeps_its_suite_and_hooks, SLOW, .variants = "forced,unity") {
    const char *a = file_with_hook("a", ""), *b = file_with_hook("b", "VF_SUITE(\"named\");"),
               *c = file_with_hook("c", "VF_SUITE(\"third\");");
    const char *all =
        scratch_file("all.c", "#include \"a.c\"\n#include \"b.c\"\n#include \"c.c\"\nint hooks;\n");
    const shell_result result =
        build_and_run(*vf_variant() == 'u' ? all
                                           : vf_format("-include vfake/test.h %s %s %s %s", a, b, c,
                                                       scratch_file("hooks.c", "int hooks;\n")));
    VF_ASSERT_CONTAINS(result.output, " a.in_a");
    VF_ASSERT_CONTAINS(result.output, " named.in_b");
    VF_ASSERT_CONTAINS(result.output, " third.in_c");
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
}

VF_TEST(shared_tests_join_their_includer, SLOW) {
    scratch_file("shared.c", "VF_TEST(t) { VF_ASSERT_EQ(set_up, 1); }\n");
    const shell_result result = build_and_run(
        scratch_file("user.c", HEAD
                     "static int set_up;\nVF_BEFORE_EACH { set_up++; }\n#include \"shared.c\"\n"));
    VF_ASSERT_CONTAINS(result.output, " user.t");
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
}

VF_TEST(a_unity_build_cannot_place_a_headers_hook, SLOW) {
    scratch_file("fixture.h", "VF_AFTER_EACH {}\n");
    scratch_file("a.c", HEAD "#include \"fixture.h\"\nVF_TEST(t) { VF_ASSERT(true); }\n");
    const shell_result result = build_and_run(scratch_file("unity_0.c", "#include \"a.c\"\n"));
    VF_ASSERT_CONTAINS(result.output, "fixture.h has tests, hooks or a suite for its includer");
    VF_ASSERT_EQ(result.status, 2);
}

VF_TEST(a_file_has_one_hook_of_a_kind, SLOW) {
    const shell_result result = build_and_run(scratch_file(
        "a.c", HEAD "VF_AFTER_EACH {}\nVF_AFTER_EACH {}\nVF_TEST(t) { VF_ASSERT(true); }\n"));
    VF_ASSERT_CONTAINS(result.output, "a.c has more than one VF_AFTER_EACH");
    VF_ASSERT_EQ(result.status, 2);
}
