/* What g++ and clang++ say about the C++ front end: nothing about good code, and the cause of bad.
 */
#include <vfake/test.h>

#include <string.h>

#include "support/shell.h"

VF_SUITE("ecosystem.cpp_compilers");

#define COMPILERS .variants = "g++,clang++", .timeout = 300

static shell_result check_syntax(const char *flags, const char *path) {
    return shell("LC_ALL=C %s -std=c++17 " USER_WARNINGS " -Werror -Iinclude -fsyntax-only %s %s",
                 vf_variant(), flags, path);
}

static void assert_silent(shell_result result) {
    VF_ASSERT(result.status == 0 && !*result.output, "%s", result.output);
}

static const struct { const char *name; } standards[] = {{"c++17"}, {"c++20"}, {"c++2b"}};

VF_TEST_EACH((every_macro_is_silent, COMPILERS), standards) {
    const shell_result result =
        check_syntax(vf_format("-std=%s", row->name), "tests/ecosystem/cpp_mocks/macros.cc");
    assert_silent(result);
}

static const struct {
    const char *name, *flags, *source;
} surroundings[] = {
    {"no exceptions", "-fno-exceptions -fno-rtti",
     "#include <vfake/gtest.h>\nVF_MOCK_FUNCTION(int, f, (int, x));\n"
     "TEST(a, b) { VF_STUB(f_mock, .when.x = VF_WHERE([](int x) { return x; }), "
     ".does = [] { return 1; }); }\n"},
    {"C linkage", "",
     "extern \"C\" {\n#include <vfake/mock.h>\nVF_MOCK_FUNCTION(int, f, (int, x));\n"
     "VF_MOCK_STATIC(void, g);\nVF_RESOURCE(r, (int, m));\nVF_MOCK(r, (int, m));\n}\n"},
    {"a namespace", "",
     "#include <vfake/mock.h>\nnamespace {\nstruct s { int a; };\nVF_STRUCT(s, a);\n"
     "VF_RESOURCE(r, (s, m));\nVF_MOCK(r, (s, m));\nVF_MOCK_STATIC(void, g, (const s *, p));\n}\n"
     "VF_MOCK_FUNCTION(void, h);\n"},
    {"libc's own prototypes", "-fno-builtin",
     "#include <fcntl.h>\n#include <math.h>\n#include <stdlib.h>\n#include <sys/stat.h>\n"
     "#include <vfake/mock.h>\n"
     "VF_MOCK_FUNCTION(int, stat, (const char *, path), (struct stat *, stat));\n"
     "VF_MOCK_NORETURN(abort);\nVF_MOCK_WRAP(double, sqrt, (double, x));\n"
     "VF_MOCK_WRAP_VARIADIC(int, open, (const char *, path), (int, flags));\n"
     "VF_MOCK_WRAP_PRINTF(int, printf);\nVF_MOCK_NORETURN_PRINTF(die);\n"},
    {"awkward types", "",
     "#include <vfake/mock.h>\nstruct hidden;\nstruct fixed { const int a; };\n"
     "VF_MOCK_FUNCTION(fixed, f, (hidden *, h), (void (*)(int), call), (volatile int *, port),\n"
     "    (const char *const[], names), (fixed, fixed), (va_list, rest));\n"
     "template <class M> int t(M &m) { VF_STUB(m, VF_SETS(port, 1), .returns = fixed{1},\n"
     "    .when.call = VF_EQ(&t<M>)); return VF_CALL(m, 0).fixed.a; }\n"
     "int (*use)(decltype(f_mock) &) = t;\n"},
};

VF_TEST_EACH((silent_among, COMPILERS), surroundings) {
    assert_silent(check_syntax(row->flags, scratch_file("good.cc", row->source)));
}

#define ENUMS \
    "enum class led { on }; enum class door { open }; VF_MOCK_FUNCTION(void, g, (led, x));"

static const struct {
    const char *name, *source, *message;
} mistakes[] = {
    {"a plain value", "void t() { VF_STUB(f_mock, .when.x = 0); }", "write VF_EQ(value)"},
    {"a struct", "void t() { VF_EQ(s{}); }", "match a struct with VF_EQ_AS"},
    {"a wrong callable", "void t() { VF_STUB(f_mock, .does = [](s) {}); }", ".does must take"},
    {"a narrower callable", "void t() { VF_STUB(f_mock, .does = [](char, const s *) {}); }",
     "only a part of an argument"},
    {"a result for void", "void t() { VF_STUB(f_mock, .returns = 1); }", "takes no .returns"},
    {"a const output", "void t() { VF_STUB(f_mock, VF_SETS(p, s{})); }", "is not const"},
    {"a generic predicate", "void t() { VF_WHERE([](auto) { return true; }); }", "not be `auto`"},
    {"another pointer",
     "void t() { VF_STUB(f_mock, .when.p = VF_WHERE([](const int *) { return true; })); }",
     "takes another type of pointer"},
    {"another enum", ENUMS "void t() { VF_STUB(g_mock, .when.x = VF_EQ(door::open)); }",
     "for another enum"},
    {"another enum in a list",
     ENUMS "void t() { VF_STUB(g_mock, .when.x = VF_NOT(VF_EQ(door::open))); }",
     "for another enum"},
    {"another enum for a field",
     ENUMS "struct w { led l; }; void t() { VF_FIELD(w, l, VF_EQ(door::open)); }",
     "for another enum"},
    {"a reference", "VF_MOCK_FUNCTION(void, g, (const s &, r));", "must be C types"},
    {"a member left out", "VF_STRUCT(s, a);", "leaves out a member"},
    {"a wrong prototype", "extern \"C\" int g(long); VF_MOCK_WRAP(int, g, (int, x));",
     "conflicting"},
};

VF_TEST_EACH((the_first_error_explains, COMPILERS), mistakes) {
    const char *source = vf_format("#include <vfake/mock.h>\nstruct s { int a, b; };\n"
                                   "VF_MOCK_FUNCTION(void, f, (int, x), (const s *, p));\n%s\n",
                                   row->source);
    const char *output = check_syntax("", scratch_file("bad.cc", source)).output;
    const char *error = strstr(output, "error: ");
    VF_ASSERT(error, "%s", output);
    VF_ASSERT_CONTAINS(vf_format("%.*s", (int)strcspn(error, "\n"), error), row->message);
}

VF_TEST(what_is_c_only_gives_one_error, COMPILERS) {
    const char *source = "#include <vfake/data.h>\n#include <vfake/test.h>\nVF_SUITE(\"s\");\n"
                         "VF_TEST(t, .timeout = 1) { VF_ASSERT_EQ(1, 1); }\n";
    const char *output = check_syntax("", scratch_file("test.cc", source)).output;
    const char *error = strstr(output, "error: ");
    VF_ASSERT(error);
    VF_ASSERT_CONTAINS(error, "are C only");
    VF_ASSERT_LACKS(error + 1, "error: ");
}

static const struct {
    const char *name, *flags;
} dialects[] = {{"standard", ""}, {"no exceptions", "-fno-exceptions -fno-rtti"}};

VF_TEST_EACH((a_provider_is_checked_by_its_type, COMPILERS), dialects) {
    const char *program = vf_format("%s/providers", scratch_folder());
    assert_silent(shell("%s -std=c++17 " USER_WARNINGS " " TEST_CFLAGS " %s -Iinclude -o %s "
                        "tests/ecosystem/cpp_compilers/subjects/providers.cc " USER_LIBS,
                        vf_variant(), row->flags, program));
    assert_silent(shell("%s right", program));
    static const char *const wrong[] = {"same_size", "smaller", "derived", "sibling", "closed"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        VF_ASSERT_CONTAINS(shell("%s %s", program, wrong[i]).output,
                           vf_format("VF_PROVIDER(%s) on a door whose provider", wrong[i]));
}
