/* Function mocks that have the names of functions which vfake itself calls. */
#include <vfake/test.h>

#include "support/shell.h"

VF_SUITE("unit.wraps.libc_mocks");

static const char mocks_of_libc[] =
    "#include <fcntl.h>\n#include <poll.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
    "#include <time.h>\n#include <unistd.h>\n#include <vfake/mock.h>\n#include <vfake/test.h>\n"
    "VF_MOCK_FUNCTION(ssize_t, write, (int, fd), (const void *, data), (size_t, size));\n"
    "VF_MOCK_FUNCTION(ssize_t, read, (int, fd), (void *, data), (size_t, size));\n"
    "VF_MOCK_FUNCTION(int, close, (int, fd));\n"
    "VF_MOCK_FUNCTION(int, poll, (struct pollfd *, all), (nfds_t, count), (int, wait));\n"
    "VF_MOCK_FUNCTION(int, clock_gettime, (clockid_t, id), (struct timespec *, now));\n"
    "VF_MOCK_FUNCTION(int, atexit, (void (*)(void), handler));\n"
    "VF_MOCK_VARIADIC(int, fcntl, (int, fd), (int, command));\n"
    "VF_MOCK_VARIADIC(int, ioctl, (int, fd), (unsigned long, request));\n"
    "VF_MOCK_PRINTF(int, fprintf, (FILE *, to));\n"
    "VF_MOCK_NORETURN(exit, (int, code));\n"
    "VF_TEST(passes) {\n"
    "    VF_EXPECT(write_mock, .returns = 7);\n"
    "    VF_EXPECT(ioctl_mock, .returns = 8);\n"
    "    VF_EXPECT(exit_mock, .when.code = VF_EQ(3));\n"
    "    VF_ASSERT_PRINTS(stdout, \"hello\", fputs(\"hello\", stdout));\n"
    "    VF_ASSERT_EQ(write(40, \"a\", 1), 7);\n"
    "    VF_ASSERT_EQ(ioctl(40, 1, 2), 8);\n"
    "    VF_ASSERT_LEAVES(exit(3));\n"
    "}\n"
    "VF_TEST(fails) { VF_ASSERT_EQ(close(40), 0); }\n";

static const char *built(const char *source, const char *flags) {
    const char *path = scratch_file("mocks.c", source);
    const shell_result result =
        shell(USER_CC " -D_GNU_SOURCE -U_FORTIFY_SOURCE -fno-builtin -fno-lto %s %s " USER_LIBS
                      " -o %s.run",
              flags, path, path);
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
    return vf_format("%s.run", path);
}

VF_TEST(take_only_the_calls_of_the_code_under_test, .timeout = 120) {
    const char *program = built(mocks_of_libc, "");
    for (int forks = 0; forks < 2; forks++) {
        const shell_result result = shell("%s %s", program, forks ? "--fork" : "--no-fork");
        VF_ASSERT_CONTAINS(result.output, "close(fd = 40)");
        VF_ASSERT_CONTAINS(result.output, "1 passed, 1 failed");
        VF_ASSERT_EQ(result.status, 1);
    }
}

VF_TEST(one_that_vfake_cannot_get_past_names_the_cure, .timeout = 120) {
    const shell_result result =
        shell("%s", built("#include <vfake/mock.h>\n#include <vfake/test.h>\n"
                          "typedef void (*hook)(void);\n"
                          "VF_MOCK_FUNCTION(int, at_quick_exit, (hook, handler));\n"
                          "VF_TEST(t) { VF_ASSERT(true); }\n",
                          ""));
    if (result.status == 0) vf_skip("here vfake finds the function, or never calls it");
    VF_ASSERT_CONTAINS(result.output, "--wrap=at_quick_exit");
    VF_ASSERT_EQ(result.status, 2);
}

VF_TEST(an_exit_handler_reaches_the_mock_and_not_the_real_file, .timeout = 120) {
    const char *precious = scratch_file("precious", "kept");
    const char *program =
        built("#include <stdlib.h>\n#include <unistd.h>\n#include <vfake/mock.h>\n#include "
              "<vfake/test.h>\n"
              "VF_MOCK_FUNCTION(int, unlink, (const char *, path));\n"
              "static void tidy(void) { unlink(PATH); }\n"
              "__attribute__((constructor)) static void early(void) { tidy(); }\n"
              "__attribute__((destructor)) static void late(void) { tidy(); }\n"
              "VF_TEST(t) { atexit(tidy); VF_ASSERT_EQ(unlink_mock.count, 0); }\n",
              vf_format("'-DPATH=\"%s\"'", precious));
    const shell_result result = shell("%s && %s --no-fork", program, program);
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
    VF_ASSERT_EQ(read_text(precious), "kept");
}

VF_TEST(a_call_before_the_programs_constructors_is_harmless, .timeout = 120) {
    const shell_result result =
        shell("%s", built("#include <vfake/mock.h>\n#include <vfake/test.h>\n"
                          "VF_MOCK_FUNCTION(int, probe);\n"
                          "static void early(void) { probe(); }\n"
                          "__attribute__((used, section(\".preinit_array\")))\n"
                          "static void (*const first)(void) = early;\n"
                          "VF_TEST(t) { VF_ASSERT_CALLED(probe_mock, 0); }\n",
                          ""));
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
}
