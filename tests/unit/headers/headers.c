#include <vfake/test.h>

#include "support/shell.h"

VF_SUITE("unit.headers");

/* The public headers for C. */
#define HEADERS "$(find include -name '*.h' ! -path '*/detail/*' ! -name gtest.h | sort)"

VF_TEST(each_compiles_alone, .timeout = 120) {
    const shell_result result = shell("for header in " HEADERS "; do " USER_CC
                                      " -include $header -fsyntax-only %s || exit; done",
                                      scratch_file("alone.c", "extern int something;\n"));
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
}

VF_TEST(the_amalgamation_compiles, .timeout = 120) {
    const shell_result result = shell("unset MAKEFLAGS; make -s amalgamation BUILD=%s && " USER_CC
                                      " -fsyntax-only %s/amalgamation/*.c",
                                      scratch_folder(), scratch_folder());
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
}

VF_TEST(all_compile_together, .variants = "c11,c2x") {
    const shell_result result =
        shell("printf '#include \"%%s\"\\n' " HEADERS " | " USER_CC " -std=%s -fsyntax-only -x c -",
              vf_variant());
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
}

static const struct {
    const char *name, *line;
} packed[] = {
    {"a header", "#include <vfake/test.h>"},
    {"a function's mock", "VF_MOCK_FUNCTION(int, f, (int, x));"},
    {"a resource", "VF_RESOURCE(lamp, (int, light));"},
    {"a resource's mock", "VF_MOCK(door, (int, shut));"},
};

VF_TEST_EACH(packing_is_refused, packed) {
    const char *source = scratch_file(
        "packed.c",
        vf_format("#include <vfake/mock.h>\nVF_RESOURCE(door, (int, shut));\n#pragma pack(1)\n%s\n",
                  row->line));
    VF_ASSERT_CONTAINS(shell(USER_CC " -fsyntax-only %s", source).output,
                       "write #pragma pack() before");
}
