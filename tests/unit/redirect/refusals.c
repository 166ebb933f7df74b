/* Calls that are refused on a redirected thing, and pass on a real one. */
#include <dirent.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <wchar.h>
#include <wordexp.h>

#include <vfake/check/lock.h>

#include "places.h"

VF_SUITE("redirect.refusals");

static int subject;
static FILE *stream;

static void set_a_symlinks_time(void) {
    VF_ASSERT_EQ(symlink("f", "s"), 0);
    ASSERT_FAILS(utimensat(AT_FDCWD, "s", NULL, AT_SYMLINK_NOFOLLOW), ENOSYS);
}

static void stop_appending(void) {
    VF_ASSERT_EQ(fcntl(subject, F_SETFL, O_APPEND | O_NONBLOCK), 0);
    ASSERT_FAILS(fcntl(subject, F_SETFL, 0), ENOSYS);
}

static void map_what_appends(void) {
    VF_ASSERT(mmap(NULL, 1, PROT_WRITE, MAP_SHARED, subject, 0) == MAP_FAILED);
}

static void grow_a_private_mapping(void) {
    char *bytes = map(subject, 1, PROT_READ, MAP_PRIVATE);
    VF_ASSERT(mremap(bytes, 1, 1 << 20, MREMAP_MAYMOVE) == MAP_FAILED);
    VF_ASSERT_EQ(munmap(bytes, 1), 0);
}

static void reopen_a_real_stream_to_write(void) { VF_ASSERT(!freopen(NULL, "r+", stream)); }

static void set_a_real_files_flags(void) {
    enum { SET_FLAGS = _IOW('f', 2, long) };
    ASSERT_FAILS(ioctl(fileno(stream), SET_FLAGS, &(long){0}), ENOSYS);
}

static void start_a_shell(void) { ASSERT_FAILS(execl("/bin/true", "true", (char *)NULL), ENOSYS); }

static const struct {
    const char *name;
    void (*body)(void);
    const char *reason;
} refusals[] = {
    {"appending", stop_appending, "opened with O_APPEND always appends"},
    {"appending_mapping", map_what_appends, "a file that appends cannot have a shared, writable"},
    {"private_mapping", grow_a_private_mapping, "a private mapping of a redirected file cannot"},
    {"real_stream", reopen_a_real_stream_to_write, "freopen: its descriptor is of a real file"},
    {"real_flags", set_a_real_files_flags, "ioctl: its descriptor is of a real file or folder"},
    {"process", start_a_shell, "execl: another process would use the real disk"},
};

VF_TEST_EACH(a_refusal_gives_its_reason, refusals) {
    on_the_kernel();
    put("real", "");
    stream = fopen("real", "r");
    vf_redirect(.fs = vf_fake_fs_resource(vf_fake_fs_new(NULL)));
    subject = open("f", O_RDWR | O_CREAT | O_APPEND, 0666);
    assert_refused(row->body, row->reason);
    VF_ASSERT_EQ(close(subject) | fclose(stream), 0);
}

VF_TEST(another_provider_cannot_set_a_symlinks_time) {
    on_the_real_provider();
    assert_refused(set_a_symlinks_time, "only the ready-made fake can set the time of a symlink");
}

static void change_a_moved_file(void) { ASSERT_FAILS(fchmod(subject, 0600), ENOSYS); }

VF_TEST(the_first_methods_cannot_find_a_moved_file) {
    on_a_provider_with_the_first_methods();
    subject = creat("f", 0666);
    VF_ASSERT_EQ(rename("f", "g"), 0);
    assert_refused(change_a_moved_file, "the provider cannot say where an open file has moved to");
    VF_ASSERT_EQ(unlink("g"), 0);
    ASSERT_FAILS(fchmod(subject, 0600), ENOENT);
    VF_ASSERT_EQ(close(subject), 0);
}

VF_TEST(real_things_can_still_be_read_and_used) {
    on_the_kernel();
    put("real", "abc");
    stream = fopen("real", "r");
    const int folder = open(".", O_RDONLY);
    DIR *listing = opendir(".");
    int ends[2], unread = 0;
    VF_ASSERT_EQ(pipe(ends), 0);
    vf_redirect(.fs = vf_fake_fs_resource(vf_fake_fs_new(NULL)));
    VF_ASSERT_EQ(faccessat(folder, "real", R_OK, 0) | ioctl(fileno(stream), FIONREAD, &unread), 0);
    VF_ASSERT_EQ(unread, 3);
    VF_ASSERT(freopen(NULL, "r", stream) && freopen("/dev/null", "r", stream));
    VF_ASSERT(fgetwc(stream) == WEOF && readdir(listing));
    ASSERT_FAILS(fallocate(ends[0], 0, 0, 1), EBADF);
    VF_ASSERT_EQ(ioctl(ends[0], _IOW('q', 200, int), &unread), -1);
    ASSERT_FAILS(fchmod(900, 0600), EBADF);
    VF_ASSERT_EQ(
        fclose(stream) | closedir(listing) | close(folder) | close(ends[0]) | close(ends[1]), 0);
}

static void wait_for_its_own_lock(void) {
    const int other = open("f", O_RDONLY);
    ASSERT_FAILS(flock(other, LOCK_SH), ENOSYS);
    VF_ASSERT_EQ(close(other), 0);
}

VF_TEST(a_lone_thread_cannot_wait_for_its_own_lock) {
    if (!vf_fakes_is_alone()) vf_skip("libc does not say that this thread is alone");
    on_the_fake();
    subject = creat("f", 0666);
    VF_ASSERT_EQ(flock(subject, LOCK_EX), 0);
    assert_refused(wait_for_its_own_lock, "it would wait for ever");
    VF_ASSERT_EQ(close(subject), 0);
}

static void expand_a_wildcard(void) { VF_ASSERT_NE(wordexp("*", &(wordexp_t){0}, WRDE_NOCMD), 0); }

static void expand_a_command(void) { VF_ASSERT_NE(wordexp("$(true)", &(wordexp_t){0}, 0), 0); }

VF_TEST(wordexp_is_refused_only_for_commands_and_wildcards) {
    wordexp_t words = {0};
    on_the_fake();
    VF_ASSERT_EQ(wordexp("a 'b c'", &words, WRDE_NOCMD), 0);
    VF_ASSERT_EQ(words.we_wordv[1], "b c");
    wordfree(&words);
    assert_refused(expand_a_wildcard, "expand it with glob");
    assert_refused(expand_a_command, "another process");
}
