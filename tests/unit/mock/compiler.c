/* What must not compile, and what must compile silently. */
#include <vfake/test.h>

#include <string.h>

#include "support/shell.h"

VF_SUITE("unit.mock.compiler");

static const struct {
    const char *name, *line, *message;
} mistakes[] = {
    {"a_wrong_return_type", "VF_STUB(mock->get, .returns = (point){1, 2});", "incompatible type"},
    {"a_result_for_a_void_method", "VF_STUB(mock->put, .returns = 0);", "returns"},
    {"a_misspelt_parameter", "VF_STUB(mock->get, .when.kye = VF_EQ(1));", "kye"},
    {"another_members_parameter", "VF_ASSERT_CALLED(mock->put, 1, .key = VF_EQ(1));", "key"},
    {"a_misspelt_option", "VF_STUB(mock->get, .time = 1);", "time"},
    {"a_plain_value", "VF_STUB(mock->get, .when.key = 3);", "vf_write_a_matcher_such_as_VF_EQ"},
    {"does_of_another_type", "VF_STUB(mock->get, .does = puts);", "incompatible"},
    {"a_predicate_of_another_type", "VF_STUB(mock->get, .when.key = VF_WHERE(puts));",
     "must be a bool f("},
    {"a_spy_of_another_type", "VF_SPY(mock->get, puts);", "incompatible"},
    {"a_struct_in_a_matcher", "point p = {0}; VF_STUB(mock->get, .when.key = VF_EQ(p));", "error"},
    {"two_values", "VF_STUB(mock->get, .when.key = VF_NE(1, 5));", "too many arguments"},
    {"two_texts", "VF_STUB(mock->put, .when.data = VF_CONTAINS(\"a\", \"b\"));",
     "too many arguments"},
    {"two_resources", "store a = {0}; VF_STUB(mock->get, .when.self = VF_SAME(a, a));",
     "too many arguments"},
    {"two_faults", "VF_FAULT_ALL(mock, -1, -2);", "too many arguments"},
    {"an_output_of_another_type", "VF_STUB(mock->get, VF_SETS(out, (point){1, 2}));",
     "incompatible"},
    {"an_output_through_const", "VF_STUB(mock->put, VF_FILLS(data, size, \"a\", 1));", "not const"},
    {"a_size_that_is_a_pointer", "VF_STUB(mock->get, VF_FILLS(out, out, \"a\", 1));",
     "invalid operands"},
    {"a_vtable_slot_for_a_member", "VF_STUB(mock->impl.get, .returns = 1);", "struct"},
    {"writing_the_count", "mock->get.count = 0;", "count"},
};

VF_TEST_EACH(a_mistake_is_shown_on_the_users_line, mistakes) {
    assert_does_not_compile(vf_format("#include <vfake/mock.h>\n"
                                      "typedef struct { int x, y; } point;\n"
                                      "#define METHODS (int, get, (int, key), (long *, out)), \\\n"
                                      "    (void, put, (const void *, data), (size_t, size))\n"
                                      "VF_RESOURCE(store, METHODS);\n"
                                      "VF_MOCK(store, METHODS);\n"
                                      "void test(store_mock *mock) {\n"
                                      "    %s /* HERE */\n"
                                      "}\n",
                                      row->line),
                            row->message);
}

static const struct {
    const char *name, *line, *message;
} declarations[] = {
    {"text_for_one_char",
     "VF_MOCK_FUNCTION(void, f, (char *, p)); void t(void) { VF_STUB(f_mock, VF_SETS(p, \"hi\")); "
     "}",
     "VF_SETS writes one item"},
    {"a_misspelt_length", "VF_MOCK_FUNCTION(void, f, (void *, p, VF_BYTES(sise)), (int, size));",
     "sise"},
    {"two_lengths", "VF_MOCK_FUNCTION(void, f, (void *, p, VF_BYTES(a, b)), (int, a), (int, b));",
     "too many arguments"},
    {"a_string_of_ints", "VF_MOCK_FUNCTION(void, f, (int *, p, VF_STRING));",
     "pointers to characters"},
    {"a_void_pointee", "VF_MOCK_FUNCTION(void, f, (void *, p, VF_POINTEE));", "void"},
    {"swapped_names",
     "VF_MOCK_FUNCTION_DECLARE(void, f, (int, a), (int, b)); VF_MOCK_FUNCTION_DEFINE(void, f, "
     "(int, b), (int, a));",
     "in the order of its _DECLARE"},
    {"another_method_list", "VF_RESOURCE(r, (int, a), (int, b)); VF_MOCK(r, (int, a));",
     "the method list"},
};

VF_TEST_EACH(a_bad_declaration_is_refused, declarations) {
    assert_does_not_compile(vf_format("#include <vfake/mock.h>\n%s /* HERE */\n", row->line),
                            row->message);
}

VF_TEST(a_misplaced_ellipsis_gets_one_error, .variants = "function,method") {
    const char *line = *vf_variant() == 'f'
                           ? "VF_MOCK_FUNCTION(int, say, (const char *, format), ...);"
                           : "VF_RESOURCE(log, (int, say, (int, a), ...)); VF_MOCK(log, (int, say, "
                             "(int, a), ...));";
    const char *output = assert_does_not_compile(
        vf_format("#include <vfake/mock.h>\n%s /* HERE */\n", line), "(type, name)");
    VF_ASSERT_LACKS(strstr(output, "error: ") + 1, "error: ");
}

static const struct {
    const char *name, *parameter, *advice;
} misspelt_parameters[] = {
    {"a_star_on_the_name", "(void *, *out)", "WRITE_THE_STAR_IN_THE_TYPE"},
    {"brackets_on_the_name", "(float, rgb[3])", "WRITE_THE_BRACKETS_IN_THE_TYPE"},
    {"a_declarator_for_the_name", "(void, (*done)(int))", "WRITE_THE_STAR_IN_THE_TYPE"},
    {"a_declaration_alone", "(void (*done)(int))", "(void (*)(int), done)"},
    {"a_name_in_the_type_too", "(void (*done)(int), done)", "(void (*)(int), done)"},
};

static const char *first_error_of(const char *declaration) {
    const char *output = assert_does_not_compile(
        vf_format("#include <vfake/mock.h>\n%s /* HERE */\n", declaration), "error: ");
    const char *first = strstr(output, "error: ");
    return vf_format("%.*s", (int)strcspn(first, "\n"), first);
}

VF_TEST_EACH(the_first_error_says_how_to_write_a_parameter, misspelt_parameters) {
    VF_ASSERT_CONTAINS(first_error_of(vf_format("VF_RESOURCE(r, (int, f, %s));", row->parameter)),
                       row->advice);
    VF_ASSERT_CONTAINS(first_error_of(vf_format("VF_MOCK_STATIC(int, f, %s);", row->parameter)),
                       row->advice);
}

VF_TEST(a_method_may_not_list_self) {
    VF_ASSERT_CONTAINS(first_error_of("VF_RESOURCE(r, (int, f, (r, self)));"), "Leave out `self`");
}

static const struct {
    const char *name, *flags, *options, *words;
} spellings[] = {
    {"digit_separators", "-std=c2x", ".returns = 9'600, .times = 3, .sets_errno = 1'000", "1 of 3"},
    {"quoted_brackets", "", ".returns = '(' + \"\\\",{\"[0] /* ) */, .times = 3", "1 of 3"},
    {"digraphs", "", ".when = <% .key = VF_EQ(1), %>, .times = 3", "1 of 3"},
    {"a_macro_for_options", "'-DTHRICE=.times=3'", "THRICE", "1 of 3"},
    {"a_macro_for_a_name", "-Dafter=later", ".after = 3", "a macro has replaced the name"},
};

VF_TEST_EACH(no_spelling_hides_an_option, spellings) {
    const char *source =
        scratch_file("options.c", vf_format("#include <vfake/mock.h>\n#include <vfake/test.h>\n"
                                            "VF_MOCK_STATIC(int, get, (int, key));\n"
                                            "VF_TEST(t) { VF_STUB(get_mock, %s); get(1); }\n",
                                            row->options));
    const shell_result built =
        shell(USER_CC " %s %s " USER_LIBS " -o %s/options", row->flags, source, scratch_folder());
    VF_ASSERT_EQ(built.status, 0, "%s", built.output);
    VF_ASSERT_CONTAINS(shell("%s/options", scratch_folder()).output, row->words);
}

VF_TEST(a_function_of_another_type_is_no_mere_warning, .variants = "STUB,SPY") {
    const char *source = scratch_file(
        "typed.c", vf_format("#include <vfake/mock.h>\nVF_MOCK_FUNCTION(int, get, (int, key));\n"
                             "int other(void *);\nvoid t(void) { VF_%s(get_mock, %s other); }\n",
                             vf_variant(), strcmp(vf_variant(), "STUB") == 0 ? ".does =" : ""));
    const shell_result built = shell(USER_CC " -Wno-error -fsyntax-only %s", source);
    VF_ASSERT_NE(built.status, 0);
    VF_ASSERT_CONTAINS(built.output, "incompatible");
}

VF_TEST(no_expansion_of_a_matcher_or_an_output_is_kept_as_text) {
    const char *object = vf_format("%s/shapes.o", scratch_folder());
    const shell_result built =
        shell(USER_CC " -Wno-psabi -c tests/unit/mock/shapes.c -o %s", object);
    VF_ASSERT_EQ(built.status, 0, "%s", built.output);
    VF_ASSERT_EQ(shell("grep -c VF_STUB %s", object).status, 0);
    VF_ASSERT_EQ(shell("grep -c -e _Generic -e __typeof__ %s", object).output, "0\n");
}

VF_TEST(every_shape_is_silent, .variants = "c11,c2x") {
    const shell_result result =
        shell(USER_CC " -std=%s -Wno-psabi -c tests/unit/mock/shapes.c -o %s/shapes.o",
              vf_variant(), scratch_folder());
    VF_ASSERT_EQ(result.output, "");
    VF_ASSERT_EQ(result.status, 0);
}

static const struct {
    const char *name, *macro;
    int most;
} limits[] = {
    {"fixed", "VF_MOCK_FUNCTION", 16},
    {"printf", "VF_MOCK_PRINTF", 14},
    {"variadic", "VF_MOCK_VARIADIC", 15},
};

VF_TEST_EACH(only_a_parameter_past_the_limit_is_refused, limits) {
    const char *parameters = "";
    for (int i = 0; i < row->most; i++) parameters = vf_format("%s, (int, p%d)", parameters, i);
    const char *output =
        assert_does_not_compile(vf_format("#include <vfake/mock.h>\n%s(int, fits%s);\n"
                                          "%s(int, big%s, (int, last)); /* HERE */\n",
                                          row->macro, parameters, row->macro, parameters),
                                "big has too many parameters");
    VF_ASSERT_LACKS(output, "fits");
    VF_ASSERT_LACKS(strstr(output, "error: ") + 1, "error: ", "%s", output);
}
