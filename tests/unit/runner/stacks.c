/* Stacks, in programs that are built as users build them. */
#include <vfake/test.h>

#include "port/platform.h"
#include "support/shell.h"

VF_SUITE("unit.runner.stacks");

VF_BEFORE_EACH {
    if (!VF_READS_CODE) vf_skip("this platform has no stacks");
}

static const char *library_source(void) {
    return scratch_file("parser.c",
                        "#include <stdlib.h>\n"
                        "int parse(int (*visit)(void), int depth);\n"
                        "__attribute__((noinline))\n"
                        "static int descend(int (*visit)(void), int depth) {\n"
                        "    volatile char *room = __builtin_alloca((size_t)depth + 1);\n"
                        "    *room = (char)parse(visit, depth - 1);\n"
                        "    return *room;\n"
                        "}\n"
                        "__attribute__((noinline))\n"
                        "int parse(int (*visit)(void), int depth) {\n"
                        "    if (depth > 0) return descend(visit, depth) + 1;\n"
                        "    return visit() + 2;\n"
                        "}\n");
}

/* Returns the stack of a call through `depth` levels of the library. */
static const char *stack_with(const char *flags, const char *library, int depth) {
    const char *path = scratch_file(
        "main.c", vf_format("#include <vfake/check/stack.h>\n"
                            "#include <vfake/test.h>\n"
                            "int parse(int (*visit)(void), int depth);\n"
                            "static vf_stack stack;\n"
                            "static volatile int depth = %d;\n"
                            "static int visit(void) {\n"
                            "    vf_stack_capture(&stack);\n"
                            "    return depth;\n"
                            "}\n"
                            "VF_TEST(t) {\n"
                            "    const int result = parse(visit, depth);\n"
                            "    vf_fail(\"%%d\\n%%s\", result, vf_stack_text(&stack));\n"
                            "}\n",
                            depth));
    const shell_result built =
        shell(USER_CC " -fno-lto -Wl,--eh-frame-hdr %s %s %s " USER_LIBS " -o %s.run", flags, path,
              library, path);
    VF_ASSERT_EQ(built.status, 0, "%s", built.output);
    return shell("%s.run | grep '^    at ' | sed -E 's|%s/||; s/0x[0-9a-f]+/N/'", path,
                 scratch_folder())
        .output;
}

VF_TEST(name_functions_and_lines, .variants = "-O0 -g,-O2 -gdwarf-4,-O2 -gdwarf-5 -no-pie") {
    VF_ASSERT_EQ(stack_with(vf_variant(), library_source(), 1), "    at visit (main.c:7)\n"
                                                                "    at parse (parser.c:12)\n"
                                                                "    at descend (parser.c:6)\n"
                                                                "    at parse (parser.c:11)\n"
                                                                "    at the test (main.c:11)\n");
}

VF_TEST(give_offsets_in_a_stripped_library_and_stay_short) {
    const char *library = vf_format("%s/libparser.so", scratch_folder());
    shell(USER_CC " -O2 -Wl,--eh-frame-hdr -fPIC -shared -s %s -o %s", library_source(), library);
    VF_ASSERT_EQ(stack_with("-g", library, 50), "    at visit (main.c:7)\n"
                                                "    at parse (libparser.so+N)\n"
                                                "    at libparser.so+N\n"
                                                "    at parse (libparser.so+N)\n"
                                                "    at libparser.so+N\n"
                                                "    at parse (libparser.so+N)\n");
}
