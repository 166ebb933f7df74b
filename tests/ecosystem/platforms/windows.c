/* The runner on Windows, under Wine. `make test-windows` runs the project's other tests there. */
#include <vfake/test.h>

#include "support/shell.h"

VF_SUITE("ecosystem.platforms.windows");

#define MINGW "x86_64-w64-mingw32-gcc -std=c11 -Iinclude " USER_WARNINGS " -Werror "
#define WINE "WINEDEBUG=-all WINEPREFIX=\"$(realpath " BUILD_DIR ")/wine\" tests/cross/wine "

VF_TEST(a_test_that_misbehaves_fails_alone, .timeout = 300) {
    const char *program = vf_format("%s/hostile.exe", scratch_folder());
    shell_result result =
        shell(MINGW "-fno-builtin tests/ecosystem/platforms/windows/hostile.c "
                    "-Wl,--wrap=malloc " BUILD_DIR "/windows/libvfake-test.a " BUILD_DIR
                    "/windows/libvfake.a -o %s",
              program);
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);

    /* Wine's server outlives the program, and would hold a pipe open. */
    const char *log = scratch_file("log", "");
    VF_ASSERT_EQ(shell(WINE "%s >%s 2>&1", program, log).status, 1, "%s", read_text(log));
    static const char *const causes[] = {"crashed with an access violation",
                                         "  | unfinished line",
                                         "text went to an earlier copy of a descriptor",
                                         "crashed with abort",
                                         "crashed with a stack overflow",
                                         "exited midway, with status 0",
                                         "timed out after 2 s",
                                         "--replay case=7 hostile.shrinks",
                                         "--replay fault=2 hostile.leaks",
                                         "4 passed, 8 failed, 0 skipped"};
    for (size_t i = 0; i < sizeof causes / sizeof *causes; i++)
        VF_ASSERT_CONTAINS(read_text(log), causes[i]);

    VF_ASSERT_EQ(shell(WINE "%s --no-fork hostile.hangs >%s 2>&1", program, log).status, 2);
    VF_ASSERT_CONTAINS(read_text(log), "timed out after 2 s");
}

static const struct {
    const char *name, *statement, *error;
} missing[] = {
    {"death", "VF_ASSERT_EXITS(0, \"\", (void)0);", "this needs POSIX"},
    {"real files", "vf_system_fs_open(NULL, \".\", NULL);", "this needs POSIX"},
    {"real stream", "vf_system_stream(0);", "this needs POSIX"},
    {"FILE", "vf_fake_fs_fopen(NULL, \"a\", \"r\");", "cannot put a FILE on a fake"},
};

VF_TEST_EACH(what_is_missing_is_a_compile_error, missing) {
    const char *source = scratch_file(
        "missing.c", vf_format("#include <vfake/fakes/fs.h>\n#include <vfake/stream.h>\n"
                               "#include <vfake/test.h>\nVF_TEST(t) { %s }\n",
                               row->statement));
    const shell_result result = shell(MINGW "-c %s -o %s.o", source, source);
    VF_ASSERT_CONTAINS(result.output, row->error);
    VF_ASSERT_NE(result.status, 0);
}
