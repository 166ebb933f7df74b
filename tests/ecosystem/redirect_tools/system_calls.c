/* Checks that the list of functions is complete: what reaches the kernel while files are
 * redirected, and which of glibc's functions could. */
#include <stdlib.h>
#include <string.h>

#include <vfake/test.h>

#include "support/shell.h"
#include "unit/redirect/survivors.h"

VF_SUITE("ecosystem.redirect");

/* These take a path, start a process, or change a file through its descriptor. */
#define WATCHED "%%file,fchmod,fchown,fsetxattr,ftruncate,fallocate,fsync,fdatasync,pwrite64,umask"

/* This keeps the calls that do more than open /dev/null, look at a host path or an open descriptor,
 * or ask for the real root's limits, as the redirect's pathconf does. The redirect also reads about
 * threads below /proc, notes the real working folder, and empties the files in memory behind the
 * standard streams. One test reaches a pipe by its name below /proc. */
#define ONLY_ESCAPES                                                                          \
    "grep -v -e '^statfs(\"/\",' -e '^getcwd(' -e '^openat(AT_FDCWD, \"/dev/null\",' | "      \
    "grep -vE '^(readlink..|openat.AT_FDCWD, .)(/proc/self|/dev)/fd/[0-9]+\"' | "             \
    "grep -vE '^(ftruncate\\(20[0-2], 0\\)|openat\\([0-9]+, \"[0-9]+/[a-z]+\", O_RDONLY)' | " \
    "grep -vE '^(openat|newfstatat)\\([^,]*, "                                                \
    "\"(/proc/|/sys/|/usr/lib/|/lib/|/dev/(null|urandom|fd)|/etc/localtime|/etc/"             \
    "ld.so.|\",)[^\"]*\"?,? "                                                                 \
    "(O_RDONLY|\\{|0x)'"

static const char *trace(const char *program, const char *tests) {
    const char *folder = scratch_folder();
    const shell_result result = shell("strace -ff -qq -e signal=none -e trace=" WATCHED
                                      " -o %s/trace " BUILD_DIR "/tests/%s/run %s",
                                      folder, program, tests);
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
    return folder;
}

/* Each of those tests sets the umask just before it redirects, and changes folder just after. */
static const char *escapes_of_layers_tests(const char *place) {
    const char *folder = trace("unit/redirect", vf_format("'*.%s'", place));
    return shell("cat %s/trace.* | sed -n '/^umask(022)/,/^chdir/{/^umask(022)/!{/^chdir/!p}}' "
                 "| " ONLY_ESCAPES,
                 folder)
        .output;
}

VF_TEST(no_call_of_the_layers_tests_reaches_the_disk, .timeout = 120) {
    VF_ASSERT_EQ(escapes_of_layers_tests("fake"), "");
}

VF_TEST(the_trace_shows_the_calls_that_do, .timeout = 120) {
    VF_ASSERT_CONTAINS(escapes_of_layers_tests("real_provider"), "mkdirat(");
}

VF_TEST(no_call_of_a_library_reaches_the_disk, .timeout = 120) {
    const char *folder =
        trace("ecosystem/redirect_libraries",
              "--no-fork --exclude '*manual*' '*leaks_nothing' '*zlib*' '*lua*' '*sqlite.uses*'");
    VF_ASSERT_EQ(
        shell("cat %s/trace.* | grep -vE '^(execve|access\\(\"/etc/ld.so)' | " ONLY_ESCAPES, folder)
            .output,
        "");
}

/* One route opens the real file on purpose, so that a stale descriptor could get its number. For
 * older code, the redirect itself looks whether the real file exists, and where it leads. */
VF_TEST_EACH((no_call_of_what_outlives_a_redirect_reaches_the_disk, .timeout = 120), survivors) {
    assert_harms_nothing(vf_format("strace -ff -qq -e signal=none -e trace=" WATCHED " -o trace"),
                         row->name);
    const char *calls = shell("cat %s/trace.*", scratch_folder()).output;
    VF_ASSERT_CONTAINS(calls, "unlink(\"later\")");
    const char *looks = strstr(row->name, "older_") ? "|^newfstatat|^readlink"
                                                    : "|^(newfstatat.AT_FDCWD, |readlink.)\"/";
    VF_ASSERT_EQ(shell("grep -h precious %s/trace.* | grep -vE '^openat.*O_WRONLY\\)%s'",
                       scratch_folder(), looks)
                     .output,
                 "");
}

#ifdef __x86_64__
VF_TEST(each_function_of_glibc_that_changes_the_disk_is_defined, .timeout = 120) {
    const shell_result result =
        shell("sh tests/ecosystem/redirect_tools/changers.sh " BUILD_DIR "/libvfake-redirect.a");
    VF_ASSERT_CONTAINS(result.output, "defined mkdir\n");
    VF_ASSERT_EQ(strstr(result.output, "missing"), NULL);
}

/* These load code, or only note a path for a call that is refused. Linux has no
 * revoke. */
#define HARMLESS                                                                    \
    "dlopen|dlmopen|revoke|utmpx?name|posix_spawn_file_actions_add(open|chdir(_np)" \
    "?)"

/* GLIBC_SYSROOT names a newer glibc than this machine's. */
VF_TEST(each_function_of_glibc_that_takes_a_path_is_defined, .timeout = 120) {
    const char *sysroot = getenv("GLIBC_SYSROOT");
    const char *functions = shell("sh tests/ecosystem/redirect_tools/exports.sh " BUILD_DIR
                                  "/libvfake-redirect.a '%s' | grep -vwE '" HARMLESS "'",
                                  sysroot ? sysroot : "/")
                                .output;
    VF_ASSERT_CONTAINS(functions, "defined posix_spawnp\n");
    if (sysroot) VF_ASSERT_CONTAINS(functions, "defined pidfd_spawn\n");
    VF_ASSERT_EQ(shell("echo '%s' | grep missing", functions).output, "");
}
#endif
