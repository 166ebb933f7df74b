/* The reports, as other programs read them. */
#include <vfake/test.h>

#include "support/shell.h"

VF_SUITE("ecosystem.runner_reports");

static const char *build(const char *source) {
    const char *path = scratch_file("subject.c", vf_format("#include <vfake/test.h>\n%s", source));
    const shell_result result = shell(USER_CC " %s " USER_LIBS " -o %s.run", path, path);
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
    return vf_format("%s.run", path);
}

VF_TEST(meson_takes_no_name_for_a_directive) {
    const char *program = build("VF_TEST(t, .variants = \"a # TODO,b # SKIP\") {\n"
                                "    VF_ASSERT_EQ(*vf_variant(), 'b');\n"
                                "}\n");
    scratch_file("meson.build", vf_format("project('p')\n"
                                          "test('t', find_program('%s'), args: '--tap', "
                                          "protocol: 'tap')\n",
                                          program));
    const char *output =
        shell("cd %s && meson setup out && meson test -C out -v", scratch_folder()).output;
    VF_ASSERT_CONTAINS(output, "TODO FAIL");
    VF_ASSERT_CONTAINS(output, "SKIP OK");
}

VF_TEST(libxml2_reads_a_flood_of_output) {
    const char *program = build("#include <stdio.h>\n"
                                "VF_TEST(t) {\n"
                                "    for (int i = 0; i < 12000000; i++) putchar(1);\n"
                                "    vf_fail(\"flooded\");\n"
                                "}\n");
    shell("%s --junit %s.xml >/dev/null", program, program);
    VF_ASSERT_EQ(shell("xmllint --xpath 'count(//failure)' %s.xml", program).output, "1\n");
}
