/* What compiles silently, and what gets one readable error. */
#include <vfake/test.h>

#include <string.h>

#include "support/shell.h"

VF_SUITE("unit.resource.compiling");

/* `count` copies of `before`, a number from 1, and `after`. */
static const char *numbered(const char *before, const char *after, int count) {
    const char *text = "";
    for (int i = 1; i <= count; i++) text = vf_format("%s%s%d%s", text, before, i, after);
    return text;
}

static const char *declaration(int methods, int parameters) {
    return vf_format("#include <vfake/resource.h>\n"
                     "VF_RESOURCE(big%s, (int, last%s)); /* HERE */\n",
                     numbered(", (int, m", ")", methods - 1),
                     numbered(", (int, p", ")", parameters));
}

static void assert_runs_silently(const char *arguments) {
    const shell_result result =
        shell(USER_CC " %s " BUILD_DIR "/libvfake.a -pthread -o %s/a && %s/a", arguments,
              scratch_folder(), scratch_folder());
    VF_ASSERT_EQ(result.output, "");
    VF_ASSERT_EQ(result.status, 0);
}

static void assert_one_error(const char *source, const char *message) {
    const char *output = assert_does_not_compile(source, message);
    VF_ASSERT_LACKS(strstr(output, "error: ") + 1, "error: ", "%s", output);
}

VF_TEST(a_hundred_methods_and_sixteen_parameters_work) {
    const char *source = vf_format(
        "%sstatic int last(big self%s) { return (int)self.handle%s; }\n"
        "int main(void) {\n"
        "    _Static_assert(sizeof(big_impl) == sizeof(vf_impl) + 100 * sizeof &last, \"all\");\n"
        "    const big_impl impl = {.last = last};\n"
        "    return big_last(big_create_custom(0, &impl)%s) != 136;\n"
        "}\n",
        declaration(100, 16), numbered(", int p", "", 16), numbered(" + p", "", 16),
        numbered(", ", "", 16));
    assert_runs_silently(scratch_file("big.c", source));
}

static const struct {
    const char *name;
    int methods, parameters;
    const char *message;
} too_big[] = {
    {"101_methods", 101, 0, "big has more than 100 methods: split it into two resources"},
    {"300_methods", 300, 0, "big has more than 100 methods: split it into two resources"},
    {"17_parameters", 3, 17, "big_last has more than 16 parameters: pass a struct"},
    {"60_parameters", 3, 60, "big_last has more than 16 parameters: pass a struct"},
};

VF_TEST_EACH(past_a_limit_is_one_error, too_big) {
    assert_one_error(declaration(row->methods, row->parameters), row->message);
}

static const struct {
    const char *name, *methods;
} malformed[] = {
    {"variadic", "(int, level), (void, log, (const char *, format), ...), (int, last)"},
    {"variadic_in_parentheses", "(void, log, (const char *, format), (...))"},
    {"no_comma", "(void, dim, (int by))"},
    {"no_parentheses", "(void, dim, int, by)"},
    {"void", "(int, level, (void))"},
    {"trailing_comma", "(int, level), "},
};

VF_TEST_EACH(a_malformed_method_is_one_error, malformed) {
    assert_one_error(
        vf_format("#include <vfake/resource.h>\nVF_RESOURCE(lamp, %s); /* HERE */\n", row->methods),
        "It cannot be variadic: take a va_list");
}

static const struct {
    const char *name, *member, *resource;
} wrong_impls[] = {
    {"pointer", "const lamp_impl *", "lamp"},
    {"pointer_when_erased", "const lamp_impl *", "vf_resource"},
    {"another_resources", "bulb_impl", "lamp"},
};

VF_TEST_EACH(a_provider_with_the_wrong_impl_is_one_error, wrong_impls) {
    assert_one_error(
        vf_format("#include <vfake/resource.h>\n"
                  "VF_RESOURCE(lamp, (int, level));\nVF_RESOURCE(bulb, (int, level));\n"
                  "typedef struct { %s impl; } fake;\nfake *of(%s self);\n"
                  "fake *of(%s self) { return VF_PROVIDER(fake, self); } /* HERE */\n",
                  row->member, row->resource, row->resource),
        "the member `impl` must be the vtable of this resource itself");
}

static const char wrong_type[] = "the pool holds another type of resource";

static const struct {
    const char *name, *expression, *message;
} mistakes[] = {
    {"create", "VF_CREATE(cats, rex)", wrong_type},
    {"create_erased", "VF_CREATE(cats, (vf_resource *)rex)", wrong_type},
    {"find", "VF_FIND(cats, \"rex\", rex)", wrong_type},
    {"list", "VF_LIST(cats, rex, 1)", wrong_type},
    {"create_const", "VF_CREATE(cats, (const cat *)rex)", wrong_type},
    {"pool_vtable", "VF_POOL(NULL, cat, .impl = rex->impl)", "incompatible pointer type"},
    {"forwarder", "cat_purr(*rex)", "incompatible type"},
};

VF_TEST_EACH(the_wrong_type_does_not_compile, mistakes) {
    assert_does_not_compile(vf_format("#include <vfake/factory.h>\n"
                                      "VF_RESOURCE(cat, (void, purr));\n"
                                      "VF_RESOURCE(dog, (void, bark));\n"
                                      "void mix(cat_pool *cats, dog *rex) {\n"
                                      "    (void)cats, (void)%s; /* HERE */\n"
                                      "}\n",
                                      row->expression),
                            row->message);
}

VF_TEST(the_macros_take_any_expression, .timeout = 120) {
    assert_runs_silently("tests/unit/core/expressions/main.c");
}

VF_TEST(a_language_that_is_too_old_is_one_error, .variants = "c99,gnu99") {
    const shell_result result =
        shell(TEST_CC " -std=%s -Iinclude -fsyntax-only -x c include/vfake/test.h", vf_variant());
    VF_ASSERT_NE(result.status, 0);
    VF_ASSERT_CONTAINS(result.output, "vfake needs C11 or later: compile with -std=c11");
    VF_ASSERT_LACKS(strstr(result.output, "error: ") + 1, "error: ", "%s", result.output);
}

VF_TEST(short_enums_change_no_layout, .timeout = 120) {
    assert_runs_silently(vf_format(
        "-fshort-enums %s",
        scratch_file(
            "short.c",
            "#include <vfake/check/expectation.h>\n"
            "_Static_assert(sizeof(vf_status) == 4, \"vf_status\");\n"
            "_Static_assert(sizeof(vf_provider_sort) == 4, \"the sort\");\n"
            "_Static_assert(sizeof(vf_unmet) == 4, \"vf_unmet\");\n"
            "int main(void) { return (int)vf_resource_dispose((vf_resource){0}) - 1; }\n")));
}

VF_TEST(a_header_in_several_files_is_silent, .variants = "c11,c2x", .timeout = 120) {
    assert_runs_silently(vf_format("-std=%s tests/unit/core/user/*.c", vf_variant()));
}
