/* Each call here aims at the test's own temporary folder. */
#include <spawn.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <wchar.h>

#include "places.h"
#include "port/platform.h"
#include "support/failure.h"
#include "support/machine.h"
#include "support/shell.h"

VF_SUITE("redirect.safety");

static const char *const listing = "ls -AlR --full-time .";
static int real_folder, real_file, fake_file;
static FILE *real_stream;

static pid_t fork_and_leave(void) {
    const pid_t child = fork();
    if (child == 0) _exit(0);
    return child;
}

static void *map_file(void) { return mmap(NULL, 1, PROT_WRITE, MAP_SHARED, fake_file, 0); }

static char touch[] = "touch", made[] = "made";

// clang-format off
#define REFUSED(X) \
    X(mkfifo, mkfifo("made", 0600) < 0) \
    X(fsetxattr, fsetxattr(real_file, "user.made", "1", 1, 0) < 0) \
    X(syscall, syscall(SYS_mknodat, (long)AT_FDCWD, "made", (long)(S_IFIFO | 0600), 0L) < 0) \
    X(system, system("touch made") < 0) \
    X(popen, !popen("touch made", "r")) \
    X(fork, fork_and_leave() < 0) \
    X(execlp, execlp("touch", "touch", "made", (char *)NULL) < 0) \
    X(execl, execl("/bin/touch", "touch", "made", (char *)NULL) < 0) \
    X(execle, execle("/bin/touch", "touch", "made", (char *)NULL, environ) < 0) \
    X(posix_spawnp, posix_spawnp(&(pid_t){0}, touch, NULL, NULL, (char *[]){touch, made, NULL}, environ) != 0) \
    X(mkdirat, mkdirat(real_folder, "made", 0700) < 0) \
    X(openat, openat(real_folder, "real", O_WRONLY | O_TRUNC) < 0) \
    X(fchmod, fchmod(real_file, 0) < 0) \
    X(futimens, futimens(real_file, NULL) < 0) \
    X(fchdir, fchdir(real_folder) < 0) \
    X(freopen, !freopen("made", "w", real_stream)) \
    X(fcntl, fcntl(fake_file, F_SETLEASE, F_WRLCK) < 0) \
    X(mmap, map_file() != MAP_FAILED && map_file() == MAP_FAILED) \
    X(mprotect, mprotect(map_file(), 1, PROT_READ) < 0)

#define CALL(name, has_failed) static void call_##name(void) { VF_ASSERT(has_failed); }
#define ROW(name, has_failed) {#name, call_##name},
REFUSED(CALL)
static const struct { const char *name; void (*call)(void); } refused[] = {REFUSED(ROW)};
// clang-format on

VF_TEST_EACH(a_call_that_is_not_covered_fails_by_name, refused) {
    on_the_kernel();
    put("real", "precious");
    real_folder = open(".", O_RDONLY), real_file = open("real", O_RDONLY);
    real_stream = fopen("real", "r");
    const char *before = shell("%s", listing).output;
    vf_redirect(.fs = vf_fake_fs_resource(vf_fake_fs_new(NULL)));
    fake_file = open("fake", O_RDWR | O_CREAT, 0600);
    const char *report = failure_of(row->call);
    if (!report) vf_fail("the call was not refused");
    VF_ASSERT_CONTAINS(report, "the redirect refused a call of ");
    VF_ASSERT_CONTAINS(vf_format("%.*s", (int)strcspn(report, "\n"), report), row->name);
    VF_ASSERT(!strstr(report, "VF_ASSERT"));
    VF_ASSERT_EQ(close(fake_file) | close(real_folder) | close(real_file) | fclose(real_stream), 0);
    vf_redirect_pause();
    VF_ASSERT_EQ(shell("%s", listing).output, before);
}

#ifdef __GLIBC__
static void use_wide_characters(void) {
    FILE *stream = fopen("f", "w+");
    VF_ASSERT(fgetwc(stream) == WEOF && fwprintf(stream, L"%f", 1.5) < 0);
    fclose(stream);
}

VF_TEST(wide_characters_are_refused_instead_of_crashing) {
    on_the_fake();
    const char *report = failure_of(use_wide_characters);
    VF_ASSERT_CONTAINS(report, "fgetwc: a redirected stream takes no wide characters");
    VF_ASSERT_CONTAINS(report, "wprintf");
}
#endif

VF_TEST_WITH(a_host_path_can_be_read_but_not_changed, (vf_fs, fs), (vf_fake_fs *, fake)) {
    const char *home = on_the_kernel();
    VF_ASSERT_EQ(mkdir("data", 0777), 0);
    put("data/f", "real"), put("database", "secret");
    const char *path = vf_format("%s/data/f", home), *before = shell("%s", listing).output;
    vf_redirect(.fs = fs, .host_paths = vf_format("data/:%s/data", home));
    VF_ASSERT_EQ(text_of(path), "real");
    VF_ASSERT_EQ(text_of("data/f"), "real");
    ASSERT_FAILS(access("database", F_OK), ENOENT);
    ASSERT_FAILS(access("data/../database", F_OK), ENOENT);
    ASSERT_FAILS(open(path, O_RDONLY | O_TRUNC), ENOENT);
    VF_ASSERT(unlink(path) && chmod(path, 0) && truncate(path, 0) && !fopen(path, "r+"));
    vf_fake_fs_put(fake, path, "fake");
    VF_ASSERT_EQ(text_of(path), "fake");
    vf_redirect_pause();
    VF_ASSERT_EQ(shell("%s", listing).output, before);
}

static int host_file;

static void change_a_host_file(void) { ASSERT_FAILS(fchmod(host_file, 0), ENOSYS); }

static void remove_from_a_host_folder(void) { ASSERT_FAILS(unlinkat(host_file, "f", 0), ENOSYS); }

VF_TEST_WITH(a_host_path_is_found_from_any_working_folder, (vf_fs, fs)) {
    on_the_kernel();
    VF_ASSERT_EQ(mkdir("data", 0777), 0);
    put("data/f", "real"), put("secret", "");
    const char *before = shell("%s", listing).output;
    vf_redirect(.fs = fs, .host_paths = "data");
    VF_ASSERT_EQ(chdir("."), 0);
    VF_ASSERT_EQ(text_of("data/f"), "real");
    VF_ASSERT_CONTAINS(text_of("proc/self/status"), "Name:");
    VF_ASSERT_EQ(mkdir("d", 0777), 0);
    VF_ASSERT_EQ(chdir("d"), 0);
    ASSERT_FAILS(access("data/f", F_OK), ENOENT);
    VF_ASSERT_EQ(text_of("../data/f"), "real");
    VF_ASSERT_EQ(chdir("../data"), 0);
    VF_ASSERT_EQ(getcwd(vf_alloc(9), 9), "/data");
    VF_ASSERT_EQ(text_of("./f"), "real");
    VF_ASSERT(unlink("f") && truncate("f", 0) && access("../secret", F_OK));
    host_file = open(".", O_RDONLY);
    assert_refused(change_a_host_file, "its descriptor is of a real file or folder");
    assert_refused(remove_from_a_host_folder, "its descriptor is of a real file or folder");
    VF_ASSERT_EQ(close(host_file) | chdir(".."), 0);
    VF_ASSERT_EQ(access("d", F_OK), 0);
    vf_redirect_pause();
    VF_ASSERT_EQ(shell("%s", listing).output, before);
}

VF_TEST(the_paths_that_libraries_need_are_there) {
    on_the_fake();
    VF_ASSERT_CONTAINS(text_of("/proc/self/status"), "Name:");
    put("/dev/null", "gone");
    put("/dev/stdout", "");
    ASSERT_FAILS(access("/etc", F_OK), ENOENT);
}

VF_TEST(a_pause_nests_and_leaves_open_files_working) {
    on_the_fake();
    const int fd = creat("fake", 0600);
    vf_redirect_pause();
    vf_redirect_pause();
    vf_redirect_resume();
    put("real", "");
    VF_ASSERT_EQ(write(fd, "x", 1), 1);
    vf_redirect_resume();
    ASSERT_FAILS(access("real", F_OK), ENOENT);
    VF_ASSERT_EQ(text_of("fake"), "x");
    VF_ASSERT_PANICS(VF_ERR_INVALID, vf_redirect_resume());
    VF_ASSERT_EQ(close(fd), 0);
}

VF_TEST(a_new_redirect_ends_a_pause) {
    on_the_kernel();
    vf_redirect_pause();
    put("real", "kept");
    vf_redirect(.fs = vf_fake_fs_resource(vf_fake_fs_new(NULL)));
    put("real", "lost");
    vf_redirect_resume();
    vf_redirect_pause();
    VF_ASSERT_EQ(text_of("real"), "kept");
}

static _Noreturn void save_and_exit(void) {
    fputs("last words", fopen("log", "w"));
    exit(3);
}

VF_TEST(a_death_assertion_may_fork) {
    on_the_fake();
    VF_ASSERT_EXITS(3, "", save_and_exit());
    VF_ASSERT_EQ(text_of("log"), "last words");
}

static const struct {
    const char *name, *report;
} mistakes[] = {
    {"leak", "leak: 1 block"},
    {"leak_with_a_pointer_just_past_it", "leak: 1 block"},
    {"leak_after_strtok", "leak: 1 block"},
    {"leak_that_the_spy_recorded", "leak: 1 block"},
    {"leaked_ring", "leak: 2 blocks"},
    {"leak_behind_a_freed_block", "leak: 1 block"},
    {"open_descriptor", "the file \"a\", opened for writing, was left open as descriptor"},
    {"open_stream", "the file \"b\", opened for writing, was left open as descriptor"},
    {"open_folder", "the file \".\", opened for reading, was left open as descriptor"},
    {"real_fixture", "the code looked for \"Makefile\", which is only on the real disk"},
    {"timer_in_a_wait", "the timer gave up\nrerun"},
    {"double_free", "double"},
    {"overrun", "over"},
    {"slewing_the_clock", ": it is not covered, and would use the real clock"},
};

VF_TEST_EACH(a_mistake_fails_the_test, mistakes) {
    const shell_result result =
        shell(SPECIMEN("unit/redirect", "mistakes") " mistakes.%s", row->name);
    VF_ASSERT_CONTAINS(result.output, row->report);
    VF_ASSERT_EQ(result.status, 1);
}

VF_TEST(a_fault_beneath_stdio_names_the_codes_own_call) {
#if !VF_READS_CODE || !defined(__GLIBC__)
    vf_skip("libc's frames can't be unwound here");
#endif
    if (strstr(TEST_CFLAGS, "-flto")) vf_skip("the fake is merged into its caller's file");
    const char *report =
        shell(SPECIMEN("unit/redirect", "mistakes") " mistakes.two_unchecked_flushes").output;
    VF_ASSERT_CONTAINS(report, "    at the test (");
    VF_ASSERT_CONTAINS(report, "failure 2 of 2");
    VF_ASSERT_LACKS(report, "    at libc.so");
}

VF_TEST(the_scenarios_give_through_libc_what_linux_gave) {
    const shell_result result =
        shell(SPECIMEN("unit/redirect", "replay") " tests/contract/fs/scenarios.txt");
    VF_ASSERT_CONTAINS(result.output, " passed, 0 failed\n");
    VF_ASSERT_EQ(result.status, 0);
}

VF_TEST(a_program_may_fail_a_lookup_before_its_first_free) {
    VF_ASSERT_EQ(shell(SPECIMEN("unit/redirect", "failed_lookup")).status, 0);
}

VF_TEST(works_under_another_runner) {
    const shell_result result = shell(SPECIMEN("unit/redirect", "other_runner"));
    VF_ASSERT_EQ(result.output, "first second\n");
    VF_ASSERT_EQ(result.status, 0);
}

VF_TEST(a_sweep_forks_only_while_all_is_in_memory, .variants = "private,shared_memory,real_files") {
    if (!VF_LINUX_EXTRAS || TEST_UNDER_QEMU || strstr(TEST_CFLAGS, "sanitize=thread"))
        vf_skip("no sweep forks here");
    VF_ASSERT_CONTAINS(
        shell(SPECIMEN("unit/redirect", "forks") " --jobs 1 forks.sweeps.%s", vf_variant()).output,
        strcmp(vf_variant(), "private") ? "1 passed, 0 failed, 0 skipped\n7 starts"
                                        : "1 passed, 0 failed, 0 skipped\n2 starts");
}
