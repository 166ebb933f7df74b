/* Random prototypes. The compiler refuses a mock whose type differs from the header's. */
#include "unit/mockgen/tool.h"

VF_SUITE("mockgen.prototypes");

enum { FUNCTIONS = 60 };

static const char *random_declaration(const char *declarator, int depth);

static const char *random_parameters(int depth) {
    const char *list = "";
    for (size_t i = 0, count = below(4); i < count; i++) {
        const char *name = below(2) ? vf_format("p%zu", i) : "";
        if (below(5) == 0) name = vf_format("%s[%s]", name, below(2) ? "" : "2");
        list = vf_format("%s%s%s", list, i ? ", " : "", random_declaration(name, depth));
    }
    return vf_format("(%s%s)", *list ? list : "void", *list && below(6) == 0 ? ", ..." : "");
}

/* Wraps the declarator in pointers to values, arrays and functions, and puts a type before it. */
static const char *random_declaration(const char *declarator, int depth) {
    static const char *const types[] = {"int",    "char",     "long unsigned", "double", "t",
                                        "enum e", "struct s", "signed char",   "_Bool",  "handler"};
    const size_t shape = depth ? below(7) : 6;
    if (shape == 0) return random_declaration(vf_format("*%s", declarator), depth - 1);
    if (shape == 1) return vf_format("%s const *const *%s", ANY(types), declarator);
    if (shape == 2) return random_declaration(vf_format("(*%s)[3]", declarator), depth - 1);
    if (shape > 3) return vf_format("%s %s", ANY(types), declarator);
    const char *parameters = random_parameters(depth - 1);
    return random_declaration(vf_format("(*%s)%s", declarator, parameters), depth - 1);
}

VF_TEST(the_compiler_agrees_with_every_mock, .timeout = 120) {
    const char *header =
        "typedef struct s { int a; } t; enum e { A }; typedef int (*handler)(t);\n";
    for (int i = 0; i < FUNCTIONS; i++) {
        const char *function = vf_format("f%d%s", i, random_parameters(3));
        header = vf_format("%s%s;\n", header, random_declaration(function, 3));
    }
    VF_ASSERT_EQ(run_on(header, "").output, "");
    const shell_result result = shell(USER_CC " -fsyntax-only %s/out/mock_hal.c", scratch_folder());
    VF_ASSERT_EQ(result.output, "", "%s", result.output);
}
