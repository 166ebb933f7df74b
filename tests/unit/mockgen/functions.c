/* What each kind of declaration becomes. */
#include "unit/mockgen/tool.h"

VF_SUITE("mockgen.functions");

#define FOUR "int, int, int, int"

static const struct {
    const char *name, *header, *mock;
} mocked[] = {
    {"no parameters", "int f(void);", "VF_MOCK_FUNCTION_DECLARE(int, f);"},
    {"empty list", "void f();", "VF_MOCK_FUNCTION_DECLARE(void, f);"},
    {"void by a typedef", "typedef void V; V f(V);", "VF_MOCK_FUNCTION_DECLARE(void, f);"},
    {"words in any order", "long extern unsigned long f(char unsigned a, int const *const b);",
     "(unsigned long long, f, (unsigned char, a), (const int *, b));"},
    {"compiler's types",
     "#include <stdarg.h>\nvoid f(char signed a, _Complex float b, va_list c, __int128 d);",
     "(signed char, a), (_Complex float, b), (va_list, c), (__int128, d));"},
    {"bool", "#include <stdbool.h>\nbool f(bool on);", "(bool, f, (bool, on));"},
    {"unnamed", "typedef int T; int f(int, T, T *, unsigned T);",
     "(int, arg1), (T, arg2), (T *, arg3), (unsigned, T_));"},
    {"reserved names", "int f(int __fd, int __new, int class, int _fd, int __1);",
     "(int, fd), (int, new_), (int, class_), (int, fd_), (int, arg5));"},
    {"name of a later macro", "int f(int speed);\n#define speed 9600", "(int, speed_)"},
    {"arrays", "void f(int a[], int b[2], int c[][3], char *d[]);",
     "(int *, a), (int[2], b), (int (*)[3], c), (char **, d));"},
    {"variable arrays", "void f(int n, int a[n], int b[static 2], int c[n][n]);",
     "(int *, a), (int[2], b), (int (*)[], c));"},
    {"restrict", "void f(char *restrict *restrict a);", "(char *__restrict *, a)"},
    {"callbacks", "typedef int F(int); void f(int (*a)(void *p, ...), F b, int c(), int (F));",
     "(int (*)(void *, ...), a), (F *, b), (int (*)(void), c), (int (*)(F *), arg4));"},
    {"callback as result", "void (*f(int n))(int);", "(void (*)(int), f, (int, n));"},
    {"name in parentheses", "int (f)(int (n));", "(int, f, (int, n));"},
    {"declared by a typedef", "typedef int F(int n); F e, f;", "(int, f, (int, n));"},
    {"declared by typeof", "int e(int n); __typeof__(e) f;", "(int, f, (int, n));"},
    {"second of a list", "int x, *e(void), f(void);", "(int, f);"},
    {"prototype after an empty list", "int f(); int f(int n);", "(int, f, (int, n));"},
    {"attributes",
     "__attribute__((cold)) int *__attribute__((aligned(8))) f(int a __attribute__((unused)))\n"
     "__attribute__((nothrow, warn_unused_result));",
     "(int *, f, (int, a));"},
    {"C23", "enum e : short { A }; [[nodiscard]] bool f([[maybe_unused]] int a);",
     "(bool, f, (int, a));"},
    {"calling convention", "#define API __attribute__((cdecl))\nint API f(void);", "(int, f);"},
    {"atomic", "void f(_Atomic(int) *a, _Atomic int *b);",
     "(_Atomic(int) *, a), (_Atomic int *, b)"},
    {"variadic", "int f(int id, ...);", "VF_MOCK_VARIADIC_DECLARE(int, f, (int, id));"},
    {"printf", "int f(int text, const char *, ...) __attribute__((__format__(__printf__, 2, 3)));",
     "VF_MOCK_PRINTF_DECLARE(int, f, (int, text_));"},
    {"scanf", "int f(const char *format, ...) __attribute__((format(scanf, 1, 2)));",
     "VF_MOCK_VARIADIC_DECLARE(int, f, (const char *, format, VF_STRING));"},
    {"noreturn", "_Noreturn void f(int code);", "VF_MOCK_NORETURN_DECLARE(f, (int, code));"},
    {"noreturn later", "void f(void); void f(void) __attribute__((noreturn));",
     "VF_MOCK_NORETURN_DECLARE(f);"},
    {"noreturn printf",
     "__attribute__((noreturn, format(printf, 1, 2))) void f(const char *, ...);",
     "VF_MOCK_NORETURN_PRINTF_DECLARE(f);"},
    {"among other things",
     "_Static_assert(1, \";\"); ; __asm__(\"\"); static const int k[] = {1, 2}, j = 3;\n"
     "static inline int g(void) { return '}'; }\n#pragma pack(1)\nint f(void);",
     "(int, f);"},
    {"old list after a prototype", "int f(int n); int f();", "(int, f, (int, n));"},
    {"attribute after the name", "int f [[deprecated]] (int n);", "(int, f, (int, n));"},
    {"attribute before a tag", "struct __attribute__((packed)) s { int a; }; int f(struct s *p);",
     "(struct s *, p)"},
    {"union", "union u { int a; }; int f(union u a);", "(union u, a)"},
    {"typeof an expression", "int e(int n); __typeof__(e(1)) f(void);", "(__typeof__(e(1)), f);"},
    {"a typedef named bool", "typedef char bool; int f(const bool *text);",
     "(const bool *, text, VF_"},
    {"sixteen", "void f(" FOUR "," FOUR "," FOUR "," FOUR ");", "(int, arg16));"},
    {"printf without a format", "int f(int n, ...) __attribute__((format(printf, 1, 2)));",
     "VF_MOCK_VARIADIC_DECLARE(int, f, (int, n));"},
    {"name of a macro that is itself", "int f(int speed);\n#define speed speed", "(int, speed)"},
    {"name of a longer macro", "int f(int speed);\n#define speed speedy", "(int, speed_)"},
    {"name of a macro that is as long", "int f(int speed);\n#define speed 96000", "(int, speed_)"},
    {"name of a macro with arguments", "int f(int speed);\n#define speed(x) 1", "(int, speed)"},
    {"name of an undefined macro", "#define speed 1\n#undef speed\nint f(int speed);",
     "(int, speed)"},
    {"name in a pragma", "#pragma speed 1\n#pragma  speed\nint f(int speed);", "(int, speed)"},
    {"after a line directive", "#line 7 \"grammar.y\"\nint f(void);", "(int, f);"},
    {"macro of its name", "int f(void);\n#define f() 0", "#pragma push_macro(\"f\")\n#undef f\n"},
};

VF_TEST_EACH(mocks, mocked) {
    const char *mocks = mocks_of(row->header, "");
    VF_ASSERT_CONTAINS(mocks, row->mock, "%s", mocks);
}

static const struct {
    const char *name, *header, *reason;
} listed[] = {
    {"inline", "static inline int f(void) { return 0; }", "it is inline"},
    {"static", "static int f(void);", "it is static"},
    {"defined", "int f(void); int f(void) { return 0; }", "the header defines it"},
    {"variable", "extern int (*f)(void);", "it is a variable"},
    {"too long", "void f(" FOUR "," FOUR "," FOUR "," FOUR ", int);", "it has more than 16"},
    {"returns twice", "int f(void) __attribute__((returns_twice));", "it returns twice"},
    {"forbidden", "int f(void) __attribute__((unavailable));", "the header forbids"},
    {"convention", "int __attribute__((ms_abi)) f(void);", "it has a calling convention"},
    {"callback's convention", "void f(void (__attribute__((ms_abi)) *g)(void));", "the type of g"},
    {"opaque by value", "struct s; void f(struct s a);", "it takes a struct that"},
    {"opaque result", "struct s f(void);", "it returns a struct that"},
    {"variable cube", "void f(int n, int a[n][n][n]);", "the type of a"},
    {"tag of a prototype", "void f(struct s *a);", "the type of a"},
    {"unnamed result", "struct { int a; } f(void);", "its result's type"},
    {"a later label", "int e(void); int f(void); int f(void) __asm__(\"e\");",
     "the linker knows it and e"},
    {"an earlier label", "int e(void); int f(void) __asm__(\"e\"); int f(void);",
     "the linker knows it and e"},
    {"one symbol", "int e(void); int f(void) __asm__(\"\" \"e\");", "the linker knows it and e"},
};

VF_TEST_EACH(lists_what_it_cannot_mock, listed) {
    const char *omission = vf_format("f is not mocked: %s", row->reason);
    const shell_result result = run_on(vf_format("\n%s", row->header), "");
    VF_ASSERT_CONTAINS(result.output, vf_format("hal.h:2: %s", omission));
    VF_ASSERT_EQ(result.status, 0);
    VF_ASSERT_CONTAINS(in_scratch("cat out/mock_hal.h").output, omission);
    VF_ASSERT_EQ(in_scratch("grep -w f out/mock_hal.c").output, "");
}

VF_TEST(a_function_is_mocked_once_and_only_from_the_named_header) {
    scratch_file("other.h", "int shared(void); int foreign(void);");
    mocks_of("#include \"other.h\"\nint shared(void); int own(void); int own(void);", "");
    VF_ASSERT_EQ(in_scratch("grep VF_ out/mock_hal.c").output,
                 "VF_MOCK_FUNCTION_DEFINE(int, shared);\nVF_MOCK_FUNCTION_DEFINE(int, own);\n");
}

VF_TEST(stdcall_matters_only_on_32_bit_x86) {
    const char *header = "int __attribute__((stdcall)) f(void); int __stdcall g(void);";
    VF_ASSERT_EQ(run_on(header, "-- -U__i386__").output, "");
    const char *output = run_on(header, "-- -D__i386__").output;
    VF_ASSERT_CONTAINS(output, "f is not mocked: it has a calling convention");
    VF_ASSERT_CONTAINS(output, "g is not mocked: it has a calling convention");
}

VF_TEST(only_a_system_header_may_use_a_type_that_the_tool_does_not_know) {
    assert_refused(run_on("typedef __Int8x8_t lanes;", ""), "unknown type name '__Int8x8_t'");
    in_scratch("mkdir sys; mv hal.h sys/neon.h");
    VF_ASSERT_CONTAINS(mocks_of("#include <neon.h>\nlanes f(void);", "-- -isystem sys"),
                       "(lanes, f)");
}

VF_TEST(a_macro_that_may_bypass_a_mock_is_pointed_out) {
    VF_ASSERT_CONTAINS(run_on("int f(void);\n#define f() 0", "").output,
                       "hal.h:1: f is mocked, but a macro");
    VF_ASSERT_EQ(run_on("int f(void), g(void);\n#define f f\n#define g 1\n#undef g", "").output,
                 "");
}

VF_TEST(the_named_headers_own_names_and_types_are_taken) {
    scratch_file("other.h", "struct foreign { int a; }; int f(int theirs), g(int theirs);");
    const char *mocks = mocks_of("#include \"other.h\"\nint f(int ours), g();", "");
    VF_ASSERT_CONTAINS(mocks,
                       "(int, f, (int, ours));\nVF_MOCK_FUNCTION_DECLARE(int, g, (int, theirs));");
    VF_ASSERT_LACKS(mocks, "foreign");
}

VF_TEST(only_a_header_with_something_deprecated_silences_that_warning) {
    scratch_file("other.h", "int old(void) __attribute__((deprecated));");
    VF_ASSERT_LACKS(mocks_of("#include \"other.h\"\nint f(void);", ""), "deprecated");
    VF_ASSERT_CONTAINS(mocks_of("int f(void) __attribute__((deprecated));", ""), "-Wdeprecated");
}

VF_TEST(a_function_that_is_left_out_needs_no_wrap) {
    run_on("static int f(void); int g(void);", "--wrap '*'");
    VF_ASSERT_EQ(in_scratch("cat out/mock_hal.wraps").output, "--wrap=g\n");
}
