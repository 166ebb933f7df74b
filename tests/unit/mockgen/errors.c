/* Headers that are not C. */

#include "unit/mockgen/tool.h"

VF_SUITE("mockgen.errors");

static const struct {
    const char *name, *message;
} broken[] = {
    {"int f(void)\nint g(void);", "error: expected ';' after ')'"},
    {"int x = 1 int g(void);", "error: expected ';' after '1'"},
    {"int f(int a;\nint g(void);", "error: this '(' is not closed"},
    {"struct s { int (*f(void);\n};", "error: this '(' is not closed"},
    {"int f(void));", "error: this ')' closes nothing"},
    {"int f(int a int b);", "error: expected ')' before 'int'"},
    {"int f(int a,);", "error: expected a type before ')'"},
    {"int f(int a, void);", "error: a parameter can't be void"},
    {"u32 f(void);", "error: unknown type name 'u32'"},
    {"int *;", "error: expected a name before ';'"},
    {"enum e { A B };", "error: expected '}' before 'B'"},
    {"struct s { int a; }; struct s { int a; };", "error: 's' is defined twice"},
    {"struct s; union s *f(void);", "error: this tag was declared as another kind"},
    {"typedef int f; int f(void);", "error: 'f' was declared as something else"},
    {"extern int", "error: expected a name at the end"},
    {"int f(void a);", "error: a parameter can't be void"},
    {"int x = ;", "error: expected an expression before ';'"},
    {"_Static_assert;", "error: expected '(' before ';'"},
    {"_Static_assert(1, \"\") int x;", "error: expected ';' before 'int'"},
    {"int __attribute__ x;", "error: expected '(' before 'x'"},
    {"__typeof__ x;", "error: expected '(' before 'x'"},
    {"int (x y);", "error: expected ')' before 'y'"},
    {"int f(void) __asm__(1);", "error: expected ')' before '1'"},
    {"enum e { int };", "error: expected an enumerator before 'int'"},
    {"enum e { 1 };", "error: expected an enumerator before '1'"},
    {"enum e { A }; int A;", "error: 'A' was declared as something else"},
    {"struct s { int a int b; };", "error: expected ';' before 'int'"},
    {"struct int x;", "error: expected a tag or '{' before 'int'"},
    {"const asm x;", "error: expected a type before 'asm'"},
    {"#error no chip", ""},
    {"#include \"missing.h\"", ""},
};

VF_TEST_EACH(the_place_is_named_and_nothing_is_written, broken) {
    const shell_result result = run_on(vf_format("int good(void);\n\n%s", row->name), "");
    assert_refused(result, row->message);
    VF_ASSERT_CONTAINS(result.output, "hal.h:3:");
}

VF_TEST(a_tag_of_another_kind_is_blamed_on_its_own_line) {
    assert_refused(run_on("struct s;\nunion s\n*\nf(void);", ""), "hal.h:2: error: this tag");
}

VF_TEST(a_directive_that_is_no_line_marker_is_passed_over) {
    scratch_file("a.h", "");
    scratch_file("text",
                 "# 1 \"a.h\" 1\n#define\n#define \n# x\n#17 \"b.h\"\n# 0 \"a.h\"\n# 7\nint 3;\n");
    assert_refused(in_scratch("CC='cat text #' \"$mock\" a.h"), "a.h:7: error: ");
}

VF_TEST(a_long_word_is_cut_in_the_message) {
    assert_refused(run_on(vf_format("int f(int a b%080d);", 0), ""),
                   vf_format("before 'b%059d'", 0));
}

VF_TEST(an_error_in_an_included_header_names_that_header) {
    scratch_file("an \xC3\xA9.h", "\nint 3;");
    assert_refused(run_on("#include \"an \xC3\xA9.h\"", ""), "an \xC3\xA9.h:2: error: ");
}

VF_TEST(a_file_name_may_come_in_octal_as_clang_writes_it) {
    scratch_file("text", "# 9 \"\\303\\2510\\71\\\"\\078\\\\1.h\" 1\nint 3;\n");
    assert_refused(in_scratch("CC='cat text #' \"$mock\" a.h"), "\xC3\xA9"
                                                                "09\"\a8\\1.h:9: error: ");
}

static const char *repeated(const char *text) {
    return in_scratch("yes '%s' | head -n 20000", text).output;
}

static const struct {
    const char *name, *start, *middle, *closing;
} deep[] = {
    {"(", "int ", "f", ")"},     {"*", "int ", "f", ""},          {"[1]", "int f", "", ""},
    {"(int ", "int f", "", ")"}, {"struct {", "", "int a", ";}"}, {"enum e :", "", "int", ""},
};

VF_TEST_EACH(nesting_has_a_limit, deep) {
    assert_refused(run_on(vf_format("%s%s%s%s;", row->start, repeated(row->name), row->middle,
                                    repeated(row->closing)),
                          ""),
                   "nests more than 256 deep");
}

VF_TEST(a_failed_preprocessor_is_blamed_and_not_what_follows_from_it) {
    const shell_result result =
        run_on(vf_format("#error no chip\nu32 f(void);\n%s", repeated("int g(void);")), "");
    assert_refused(result, "the preprocessor failed");
    VF_ASSERT_LACKS(result.output, "unknown type");
}

VF_TEST(a_long_header_keeps_its_line_numbers) {
    const char *header =
        vf_format("%sstruct s {\n%s u32 b; };", repeated("int g(void);"), repeated("int a;"));
    assert_refused(run_on(header, ""), "hal.h:40002: error: unknown type name 'u32'");
}
