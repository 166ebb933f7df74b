/* Builds that would send calls past a wrap, and prototypes that would garble them. */
#include <vfake/test.h>

#include <stdio.h>
#include <string.h>

#include "support/count.h"
#include "support/machine.h"
#include "support/shell.h"

VF_SUITE("unit.wraps.builds");

#define HEAD                                                                  \
    "#include <stdio.h>\n#include <string.h>\n#include <unistd.h>\n#include " \
    "<vfake/mock.h>\n#include <vfake/test.h>\n"

static const struct {
    const char *name, *flags, *source, *cure;
    bool needs_glibc;
} bypassed[] = {
    {"large files", "-D_FILE_OFFSET_BITS=64 -Wl,--wrap=fopen",
     "VF_MOCK_WRAP(FILE *, fopen, (const char *, path), (const char *, mode));\n"
     "VF_TEST(t) { VF_ASSERT_CALLED(fopen_mock, 0); }\n",
     "-U_FILE_OFFSET_BITS", true},
    {"a read of the count", "-D_FILE_OFFSET_BITS=64 -Wl,--wrap=fopen",
     "VF_MOCK_WRAP(FILE *, fopen, (const char *, path), (const char *, mode));\n"
     "VF_TEST(t) { VF_ASSERT_EQ(fopen_mock.count, 0); }\n",
     "-U_FILE_OFFSET_BITS", true},
    {"fortify", "-O2 -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2 -Wl,--wrap=read",
     "VF_MOCK_WRAP(ssize_t, read, (int, fd), (void *, to), (size_t, room));\n"
     "VF_TEST(t) { VF_ASSERT_NO_OTHER_CALLS(); }\n",
     "-U_FORTIFY_SOURCE", false},
    {"the same file", "-U_FILE_OFFSET_BITS -U_TIME_BITS -Wl,--wrap=sensor",
     "VF_MOCK_WRAP(int, sensor);\nint sensor(void) { return 1; }\nVF_MOCK_STATIC(void, other);\n"
     "VF_TEST(t) { VF_EXPECT(other_mock); other(); sensor(); }\n",
     "compile it apart", false},
};

VF_TEST_EACH((a_bypassed_wrap_fails_with_the_cure, .timeout = 120), bypassed) {
#ifndef __GLIBC__
    if (row->needs_glibc) vf_skip("only glibc renames these");
#endif
    if (TEST_UNDER_QEMU && strstr(row->name, "same file")) vf_skip("lld wraps those calls too");
    const char *source = scratch_file("wrap.c", vf_format(HEAD "%s", row->source));
    const shell_result built =
        shell(USER_CC " -D_GNU_SOURCE -fno-lto %s %s " USER_LIBS " -o %s.run", row->flags, source,
              source);
    VF_ASSERT_EQ(built.status, 0, "%s", built.output);
    const shell_result ran = shell("%s.run", source);
    VF_ASSERT_CONTAINS(ran.output, row->cure);
    VF_ASSERT_CONTAINS(ran.output, " its wrap");
    VF_ASSERT_EQ(count_of(ran.output, "calls of "), 1);
    VF_ASSERT_EQ(count_of(ran.output, "_FILE_OFFSET_BITS=64"), row->needs_glibc);
    VF_ASSERT_EQ(ran.status, 1);
}

VF_TEST(a_part_of_a_fortified_name_can_be_wrapped, .timeout = 120) {
    const char *real = scratch_file(
        "real.c",
        "int get(void), cwd(void);\nint get(void) { return 1; }\nint cwd(void) { return 2; }\n");
    const char *source =
        scratch_file("wrap.c", HEAD "VF_MOCK_WRAP(int, get);\nVF_MOCK_WRAP(int, cwd);\n"
                                    "VF_TEST(t) { VF_ASSERT_NO_OTHER_CALLS(); }\n");
    const shell_result result = shell(
        USER_CC " -fno-lto -O2 -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2 -Wl,--wrap=get,--wrap=cwd "
                "%s %s " USER_LIBS " -o %s.run && %s.run",
        source, real, source, source);
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
}

VF_TEST(an_optimised_wrap_counts_and_passes_a_long_tail_on, .timeout = 120) {
    const char *real = scratch_file(
        "real.c", "#include <stdarg.h>\nint sum(int count, ...);\nint sum(int count, ...) {\n"
                  "    va_list rest;\n    va_start(rest, count);\n    int total = 0;\n"
                  "    while (count--) total += va_arg(rest, int);\n"
                  "    va_end(rest);\n    return total;\n}\n");
    const char *source = scratch_file(
        "wrap.c", HEAD "#include <stdlib.h>\n#define EIGHT 1, 2, 3, 4, 5, 6, 7, 8\n"
                       "VF_MOCK_WRAP_VARIADIC(int, sum, (int, count));\n"
                       "VF_MOCK_WRAP(void *, malloc, (size_t, size));\nvoid *kept;\n"
                       "VF_TEST(t) {\n    const size_t before = malloc_mock.count;\n"
                       "    kept = malloc(8);\n    VF_ASSERT_EQ(malloc_mock.count, before + 1);\n"
                       "    VF_ASSERT_EQ(sum(32, EIGHT, EIGHT, EIGHT, EIGHT), 144);\n}\n");
    const shell_result result =
        shell(USER_CC " -fno-lto -O2 -Wl,--wrap=sum,--wrap=malloc %s %s " USER_LIBS
                      " -o %s.run && %s.run",
              source, real, source, source);
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
}

static const struct {
    const char *name, *line, *message;
} refused[] = {
    {"another result", "VF_MOCK_WRAP(int, strlen, (const char *, text));", "conflicting types"},
    {"a variadic function", "VF_MOCK_WRAP(int, printf, (const char *, format));",
     "conflicting types"},
    {"a wrap that the compiler goes round", "VF_MOCK_WRAP_PRINTF(int, printf);", "-fno-builtin"},
    {"a mock that the compiler goes round",
     "VF_MOCK_FUNCTION(size_t, strlen, (const char *, text));", "-fno-builtin"},
    {"a mock of what compilers call",
     "VF_MOCK_FUNCTION(void *, memset, (void *, to), (int, byte), (size_t, size));",
     "cannot be wrapped or mocked"},
    {"what compilers call",
     "VF_MOCK_WRAP(void *, memset, (void *, to), (int, byte), (size_t, size));",
     "cannot be wrapped"},
};

VF_TEST_EACH(the_compiler_refuses, refused) {
    assert_does_not_compile(vf_format(HEAD "%s /* HERE */\n", row->line), row->message);
}

#ifdef __GLIBC__
static const struct {
    const char *name, *line, *cure;
} hidden_by_glibc[] = {
    {"inline", "VF_MOCK_WRAP(int, atoi, (const char *, text));", "-fno-inline"},
    {"macro", "VF_MOCK_FUNCTION(int, isalpha, (int, letter));", "-D__NO_CTYPE"},
    {"optimised macro", "VF_MOCK_WRAP(uint16_t, htons, (uint16_t, value));", "-O0"},
};

VF_TEST_EACH(what_glibc_hides_needs_its_flag, hidden_by_glibc) {
    const char *source = scratch_file("hidden.c", vf_format(HEAD "%s\n", row->line));
    const char *command = USER_CC " -O2 -fno-builtin -fsyntax-only";
    VF_ASSERT_CONTAINS(shell("%s %s", command, source).output, row->cure);
    VF_ASSERT_EQ(shell("%s %s %s", command, row->cure, source).output, "");
}
#endif

VF_TEST(an_optimised_test_sees_what_a_wraps_function_changed, .timeout = 120) {
    const char *source = scratch_file(
        "leaf.c", HEAD "#include <unistd.h>\nVF_MOCK_WRAP(int, getppid);\nstatic int calls;\n"
                       "static int count(void) { return ++calls; }\n"
                       "VF_TEST(t) {\n    VF_STUB(getppid_mock, .does = count);\n    calls = 0;\n"
                       "    getppid();\n    VF_ASSERT_EQ(calls, 1);\n}\n");
    const shell_result result =
        shell(USER_CC " -fno-lto -O2 -Wl,--wrap=getppid %s " USER_LIBS " -o %s.run && %s.run",
              source, source, source);
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
}

VF_TEST(an_optimised_test_sees_what_a_shared_mocks_function_changed, .timeout = 120) {
    const char *head = HEAD "VF_MOCK_FUNCTION_DECLARE(int, getppid);\n";
    const char *mock =
        scratch_file("mock.c", vf_format("%sVF_MOCK_FUNCTION_DEFINE(int, getppid);\n", head));
    const char *source = scratch_file(
        "leaf.c",
        vf_format("%sstatic int calls;\nstatic int count(void) { return ++calls; }\n"
                  "VF_TEST(t) {\n    VF_STUB(getppid_mock, .does = count);\n    calls = 0;\n"
                  "    getppid();\n    VF_ASSERT_EQ(calls, 1);\n}\n",
                  head));
    const shell_result result =
        shell(USER_CC " -fno-lto -O2 %s %s " USER_LIBS " -o %s.run && %s.run", source, mock, source,
              source);
    if (strstr(result.output, "can't get past the mock"))
        vf_skip("this build is linked statically");
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
}
