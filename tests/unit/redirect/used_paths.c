/* Older code can't change a real file whose path redirected code has used. Each call here aims at
 * the test's own temporary folder. */
#include <mntent.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/xattr.h>
#include <utime.h>

#include "places.h"
#include "support/failure.h"
#include "support/shell.h"
#include "support/watch.h"

VF_SUITE("redirect.used_paths");

static const char *const listing = "ls -AlR --full-time .";
static int reader;
static FILE *reading_stream;

static void make_real_files(void) {
    on_the_kernel();
    VF_ASSERT_EQ(mkdir("data", 0700) | mkdir("data/empty", 0700), 0);
    put("data/f", "kept");
}

static vf_fake_fs *redirect_with(const char *host_paths) {
    vf_fake_fs *fake = vf_fake_fs_new(&(vf_fake_fs_options){.folder = "/home/me"});
    vf_fake_fs_put(fake, "data/objects/", NULL);
    vf_redirect(.fs = vf_fake_fs_resource(fake), .host_paths = host_paths);
    return fake;
}

static void by_writing(void) { redirect_with(NULL), put("data/f", ""); }

// clang-format off
#define CHANGES(X) \
    X(truncate, truncate("data/f", 0) < 0) \
    X(freopen, !freopen("data/f", "w", reading_stream)) \
    X(freopen_in_place, !freopen(NULL, "w", reading_stream)) \
    X(setmntent, !setmntent("data/f", "w")) \
    X(lutimes, lutimes("data/f", NULL) < 0) \
    X(fchmod, fchmod(reader, 0) < 0) \
    X(fchown, fchown(reader, geteuid(), getegid()) < 0) \
    X(fchownat, fchownat(reader, "", geteuid(), getegid(), AT_EMPTY_PATH) < 0) \
    X(futimens, futimens(reader, NULL) < 0) \
    X(fsetxattr, fsetxattr(reader, "user.made", "1", 1, 0) < 0) \
    X(reopening, open(vf_format("/proc/self/fd/%d", reader), O_WRONLY | O_TRUNC) < 0) \
    X(hard_link, creat("twin", 0600) < 0)

#define CALL(name, has_failed) static void change_by_##name(void) { VF_ASSERT((has_failed) && errno == EROFS); }
#define ROW(name, has_failed) {#name, change_by_##name},
CHANGES(CALL)
static const struct { const char *name; void (*call)(void); } changes[] = {CHANGES(ROW)};
// clang-format on

VF_TEST_EACH(the_file_is_spared_by, changes) {
    make_real_files();
    VF_ASSERT_EQ(link("data/f", "twin"), 0);
    reader = open("data/f", O_RDONLY), reading_stream = fopen("data/f", "r");
    const char *before = shell("%s", listing).output;
    assert_passes(by_writing);
    assert_refused(row->call, "has used the path");
    VF_ASSERT_EQ(close(reader) | fclose(reading_stream), 0);
    VF_ASSERT_EQ(shell("%s", listing).output, before);
}

static void reopen_to_write(void) {
    ASSERT_FAILS(open(vf_format("/dev/fd/%d", reader), O_WRONLY | O_TRUNC), ENOSYS);
}

VF_TEST(redirected_code_cannot_reopen_a_real_file_to_write) {
    make_real_files();
    reader = open("data/f", O_RDONLY);
    redirect_with(NULL);
    assert_refused(reopen_to_write, "its descriptor is of a real file");
    VF_ASSERT_EQ(text_of(vf_format("/dev/fd/%d", reader)), "kept");
    VF_ASSERT_EQ(close(reader), 0);
}

static void by_a_stubbed_call(void) {
    redirect_with(NULL);
    VF_STUB(vf_spy_on_libc()->rename, .returns = 0);
    VF_ASSERT_EQ(rename("draft", "data/f"), 0);
}

static void by_reading_a_host_path(void) {
    redirect_with("data");
    VF_ASSERT_EQ(text_of("data/f"), "kept");
}

static void by_a_host_folders_descriptor(void) {
    VF_ASSERT_EQ(rmdir("data/empty"), 0);
    vf_redirect(.fs = vf_fake_fs_resource(vf_fake_fs_new(NULL)), .host_paths = "data");
    const int folder = open("data", O_RDONLY);
    VF_ASSERT_EQ(close(openat(folder, "f", O_RDONLY)) | close(folder), 0);
}

static void by_a_host_path_after_chdir(void) {
    redirect_with("data");
    VF_ASSERT_EQ(chdir("data"), 0);
    VF_ASSERT_EQ(text_of("f"), "kept");
}

static void by_joining_getcwd(void) {
    char folder[VF_PATH_SIZE];
    redirect_with(NULL);
    put(vf_format("%s/data/f", getcwd(folder, sizeof folder)), "");
}

static void by_joining_realpath(void) {
    char folder[VF_PATH_SIZE];
    redirect_with(NULL);
    put(vf_format("%s/f", realpath("data", folder)), "");
}

static void by_going_up(void) {
    redirect_with(NULL);
    VF_ASSERT_EQ(chdir("data/objects"), 0);
    put("../f", "");
}

static void by_looking_at_the_folder(void) {
    redirect_with(NULL);
    VF_ASSERT_EQ(access("data", F_OK), 0);
}

static void by_writing_further_down(void) { redirect_with(NULL), put("data/objects/a", ""); }

static void by_reading_a_neighbour(void) {
    redirect_with(NULL);
    ASSERT_FAILS(access("data/a", F_OK), ENOENT);
}

typedef struct {
    const char *name;
    void (*use)(void);
} way_of_using;

#define USE(name) \
    { #name, name }
static const way_of_using uses_of_file[] = {USE(by_a_stubbed_call),
                                            USE(by_reading_a_host_path),
                                            USE(by_a_host_folders_descriptor),
                                            USE(by_a_host_path_after_chdir),
                                            USE(by_joining_getcwd),
                                            USE(by_joining_realpath),
                                            USE(by_going_up)};

VF_TEST_EACH(a_path_is_used, uses_of_file) {
    make_real_files();
    assert_passes(row->use);
    assert_refused(change_by_truncate, "has used the path");
    VF_ASSERT_EQ(text_of("data/f"), "kept");
}

static const way_of_using uses_of_folder[] = {
    USE(by_looking_at_the_folder), USE(by_writing_further_down), USE(by_reading_a_neighbour)};

static void remove_folder(void) {
    char rm[] = "rm", file[] = "data/f";
    const bool is_spared =
        unlink(file) && rmdir("data/empty") && rename("data", "old") && system("rm -r data") &&
        posix_spawnp(&(pid_t){0}, rm, NULL, NULL, (char *[]){rm, file, NULL}, environ) &&
        execlp(rm, rm, file, (char *)NULL);
    put("data/new", "");
    _exit(is_spared && unlink("data/new") == 0 ? 3 : 4);
}

static void use_and_exit(void (*use)(void)) {
    atexit(remove_folder);
    assert_passes(use);
    exit(0);
}

VF_TEST_EACH(a_clean_up_may_not_remove_a_folder_that_was_used, uses_of_folder) {
    make_real_files();
    VF_ASSERT_EXITS(3, "kept off the real disk", use_and_exit(row->use));
    VF_ASSERT_EQ(text_of("data/f"), "kept");
}

static void remove_relative(void) {
    VF_STUB(vf_spy_on_libc()->unlink, .times = 0);
    ASSERT_FAILS(remove("data/f"), EPERM);
}

static void truncate_relative(void) {
    VF_STUB(vf_spy_on_libc()->open, .times = 0);
    ASSERT_FAILS(openat(AT_FDCWD, "data/f", O_WRONLY | O_TRUNC), EPERM);
}

VF_TEST(a_forbidden_relative_is_not_carried_out) {
    make_real_files();
    VF_ASSERT_LACKS(failure_of(truncate_relative), "VF_ASSERT");
    VF_ASSERT_LACKS(failure_of(remove_relative), "VF_ASSERT");
    vf_redirect_pause();
    VF_ASSERT_EQ(text_of("data/f"), "kept");
}

VF_TEST(a_descriptor_that_is_of_no_disk_may_be_changed) {
    int ends[2];
    on_the_fake();
    VF_ASSERT_EQ(pipe(ends), 0);
    const int fds[] = {socket(AF_UNIX, SOCK_STREAM, 0), memfd_create("m", 0), ends[0], ends[1]};
    for (size_t i = 0; i < sizeof fds / sizeof *fds; i++)
        VF_ASSERT_EQ(fchmod(fds[i], 0600) | close(fds[i]), 0);
}
