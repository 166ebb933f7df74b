/* Reserved space, files with no name, and the other calls that a provider has no method for. */
#include <mntent.h>
#include <sys/epoll.h>
#include <sys/ipc.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/xattr.h>
#include <wordexp.h>
#ifdef __GLIBC__
#include <execinfo.h>
#include <netdb.h>
#include <signal.h>
#endif

#include <vfake/fakes/power.h>

#include "places.h"

VF_SUITE("redirect.rare_calls");
PLACES;

IN_EACH_PLACE(fallocate_grows_a_file_unless_told_not_to) {
    const int fd = creat("f", 0600);
    if (fallocate(fd, 0, 10, 90) != 0 && errno == EOPNOTSUPP) vf_skip("this disk cannot");
    VF_ASSERT_EQ(fallocate(fd, FALLOC_FL_KEEP_SIZE, 0, 500) | fallocate(fd, 0, 0, 5), 0);
    VF_ASSERT_EQ(status_of("f").st_size, 100);
    VF_ASSERT_EQ(close(fd), 0);
}

VF_TEST_WITH(reserved_space_is_kept_for_its_file, (vf_fs, fs), (vf_fake_fs *, fake)) {
    vf_fake_fs_set_quota(fake, 10);
    vf_redirect(.fs = fs);
    const int fd = creat("f", 0600), other = creat("g", 0600);
    VF_ASSERT_EQ(posix_fallocate(fd, 0, 11), ENOSPC);
    VF_ASSERT_EQ(status_of("f").st_size, 0);
    VF_ASSERT_EQ(posix_fallocate(fd, 0, 4) | posix_fallocate(fd, 4, 4) | posix_fallocate(fd, 0, 8),
                 0);
    VF_ASSERT_EQ(write(other, "abc", 3), 2);
    VF_ASSERT_EQ(write(fd, "123456789", 9), 8);
    VF_ASSERT_EQ(ftruncate(fd, 1), 0);
    VF_ASSERT_EQ(vf_fake_fs_used(fake), 3);
    VF_ASSERT_EQ(close(fd) | close(other), 0);
}

static int link_descriptor(int fd, const char *path) {
    return linkat(AT_FDCWD, vf_format("/proc/self/fd/%d", fd), AT_FDCWD, path, AT_SYMLINK_FOLLOW);
}

IN_EACH_PLACE(a_file_with_no_name_can_be_given_one) {
    VF_ASSERT_EQ(mkdir("d", 0777), 0);
    const int fd = open("d", O_TMPFILE | O_WRONLY, 0640);
    if (fd < 0 && errno == EOPNOTSUPP && strstr(vf_test_name(), "kernel")) vf_skip("not this disk");
    const int private = open("d", O_TMPFILE | O_RDWR | O_EXCL, 0600);
    VF_ASSERT_EQ(write(fd, "ab", 2), 2);
    VF_ASSERT_EQ(link_descriptor(fd, "d/f"), 0);
    ASSERT_FAILS(link_descriptor(fd, "d/f"), EEXIST);
    ASSERT_FAILS(link_descriptor(private, "d/g"), ENOENT);
    VF_ASSERT_EQ(write(fd, "c", 1), 1);
    VF_ASSERT_EQ(text_of("d/f"), "abc");
    VF_ASSERT_EQ(status_of("d/f").st_mode & 0777, 0640);
    ASSERT_FAILS(open("d/f", O_TMPFILE | O_RDWR, 0600), ENOTDIR);
    VF_ASSERT_EQ(close(fd) | close(private) | unlink("d/f"), 0);
    VF_ASSERT_EQ(rmdir("d"), 0);
}

VF_TEST_WITH(a_file_that_is_linked_once_synced_appears_whole, (vf_fs, fs), (vf_fake_fs *, fake)) {
    const char *empty = vf_fake_fs_tree(fake);
    vf_redirect(.fs = fs);
    vf_power_watch(fake);
    const int fd = open(".", O_TMPFILE | O_WRONLY, 0644);
    VF_ASSERT_EQ(write(fd, "whole", 5), 5);
    VF_ASSERT_EQ(fsync(fd), 0);
    VF_ASSERT_EQ(linkat(fd, "", AT_FDCWD, "f", AT_EMPTY_PATH), 0);
    VF_ASSERT_EQ(close(fd), 0);
    size_t with_file = 0;
    VF_POWER_CUTS(cut, fake) {
        if (strcmp(vf_fake_fs_tree(cut->fake), empty) == 0) continue;
        VF_ASSERT_FILE(cut->fs, "f", "whole");
        with_file++;
    }
    VF_ASSERT_GT(with_file, 0);
}

VF_TEST_WITH((all_that_is_written_survives, .variants = "sync,syncfs"), (vf_fs, fs),
             (vf_fake_fs *, fake)) {
    vf_redirect(.fs = fs);
    vf_power_watch(fake);
    VF_ASSERT_EQ(mkdir("d", 0777), 0);
    put("d/f", "kept");
    const int fd = open("/", O_RDONLY);
    if (strcmp(vf_variant(), "sync") == 0)
        sync();
    else
        VF_ASSERT_EQ(syncfs(fd), 0);
    vf_power_acknowledge(fake);
    VF_ASSERT_EQ(close(fd), 0);
    VF_POWER_CUTS(cut, fake) {
        if (cut->acknowledged) VF_ASSERT_FILE(cut->fs, "d/f", "kept");
    }
}

VF_TEST(a_providers_files_have_no_extended_attributes) {
    on_the_fake();
    const int fd = creat("f", 0600);
    VF_ASSERT_EQ(symlink("none", "s"), 0);
    VF_ASSERT_EQ(listxattr("f", NULL, 0) | flistxattr(fd, NULL, 0) | llistxattr("s", NULL, 0), 0);
    ASSERT_FAILS(getxattr("f", "user.a", NULL, 0), ENOTSUP);
    ASSERT_FAILS(getxattr("s", "user.a", NULL, 0), ENOENT);
    ASSERT_FAILS(setxattr("f", "user.a", "1", 1, 0), ENOTSUP);
    ASSERT_FAILS(fremovexattr(fd, "user.a"), ENOTSUP);
    VF_ASSERT_EQ(close(fd), 0);
}

IN_EACH_PLACE(a_shared_mapping_can_grow_and_shrink) {
    const size_t page = (size_t)getpagesize();
    const int fd = open("f", O_RDWR | O_CREAT, 0600);
    VF_ASSERT_EQ(pwrite(fd, "b", 1, (off_t)page), 1);
    char *bytes = map(fd, 1, PROT_READ | PROT_WRITE, MAP_SHARED);
    bytes[0] = 'a';
    bytes = mremap(bytes, 1, page + 1, MREMAP_MAYMOVE);
    VF_ASSERT(bytes != MAP_FAILED && bytes[0] == 'a' && bytes[page] == 'b');
    bytes[page] = 'c';
    VF_ASSERT(mremap(bytes, page + 1, 1, 0) == bytes);
    char last = 0;
    VF_ASSERT(pread(fd, &last, 1, (off_t)page) == 1 && last == 'c');
    VF_ASSERT_EQ(text_of("f"), "a");
    VF_ASSERT_EQ(munmap(bytes, 1) | close(fd), 0);
}

IN_EACH_PLACE(splice_moves_bytes_through_a_pipe) {
    put("from", "abc");
    const int from = open("from", O_RDONLY), to = creat("to", 0600), set = epoll_create1(0);
    int ends[2];
    VF_ASSERT_EQ(pipe(ends), 0);
    VF_ASSERT_EQ(splice(from, &(off_t){1}, ends[1], NULL, 9, 0), 2);
    VF_ASSERT_EQ(splice(ends[0], NULL, to, NULL, 9, 0), 2);
    ASSERT_FAILS(splice(from, NULL, to, NULL, 9, 0), EINVAL);
    VF_ASSERT_EQ(text_of("to"), "bc");
    ASSERT_FAILS(epoll_ctl(set, EPOLL_CTL_ADD, to, &(struct epoll_event){0}), EPERM);
    VF_ASSERT_EQ(close(from) | close(to) | close(set) | close(ends[0]) | close(ends[1]), 0);
}

VF_TEST(the_older_functions_on_paths_use_the_provider) {
    const char *home = on_the_fake();
    put("f", "disk /mnt ext4 rw 0 0\n");
    VF_ASSERT_EQ(symlink("f", "s") | lutimes("s", (struct timeval[]){{1, 0}, {2, 3}}), 0);
    VF_ASSERT_EQ(futimesat(AT_FDCWD, "s", (struct timeval[]){{1, 0}, {9, 0}}), 0);
    VF_ASSERT(status_of("s").st_mtim.tv_nsec == 3000 && status_of("f").st_mtime == 9);
    char *folder = get_current_dir_name();
    VF_ASSERT_EQ(folder, home);
    free(folder);
    VF_ASSERT(ftok("f", 1) == ftok("s", 1) && ftok("f", 1) != ftok(".", 1));
    FILE *table = setmntent("f", "r");
    VF_ASSERT_EQ(getmntent(table)->mnt_dir, "/mnt");
    endmntent(table);
}

IN_EACH_PLACE(a_file_is_no_socket) {
    const int fd = creat("f", 0600);
    struct sockaddr address = {0};
    ASSERT_FAILS(send(fd, "x", 1, MSG_NOSIGNAL), ENOTSOCK);
    ASSERT_FAILS(recv(fd, &address, 1, 0), ENOTSOCK);
    ASSERT_FAILS(getsockname(fd, &address, &(socklen_t){sizeof address}), ENOTSOCK);
    VF_ASSERT_EQ(close(fd), 0);
}

static long exchange(const char *first, const char *second) {
    return syscall(SYS_renameat2, (long)AT_FDCWD, first, (long)AT_FDCWD, second, 2L);
}

VF_TEST(two_names_can_be_exchanged) {
    on_the_fake();
    VF_ASSERT_EQ(mkdir("d", 0700), 0);
    put("d/inner", "one"), put("f", "two");
    ASSERT_FAILS(exchange("f", "none"), ENOENT);
    ASSERT_FAILS(exchange("d", "d/inner"), EINVAL);
    ASSERT_FAILS(exchange("d/inner", "d"), EINVAL);
    VF_ASSERT_EQ(exchange("d", "f"), 0);
    VF_ASSERT_EQ(text_of("f/inner"), "one");
    VF_ASSERT_EQ(text_of("d"), "two");
}

VF_TEST(a_pseudo_terminal_can_be_opened) {
    const int master = posix_openpt(O_RDWR | O_NOCTTY);
    if (master < 0) vf_skip("this machine has none");
    VF_ASSERT_EQ(grantpt(master) | unlockpt(master), 0);
    on_the_fake();
    const int slave = open(ptsname(master), O_RDWR | O_NOCTTY);
    VF_ASSERT(isatty(slave));
    VF_ASSERT_EQ(close(slave) | close(master), 0);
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

#ifdef __GLIBC__
IN_EACH_PLACE(a_backtrace_reaches_its_file) {
    void *frames[100] = {0};
    const int fd = creat("f", 0600);
    backtrace_symbols_fd(frames, 100, fd);
    VF_ASSERT_EQ(close(fd), 0);
    VF_ASSERT_CONTAINS(text_of("f"), "0]\n[0x");
    VF_ASSERT_GE(status_of("f").st_size, 600);
}

static void report_a_lookup(void) { herror("lookup"); }

static void report_a_signal(void) { psiginfo(&(siginfo_t){.si_signo = SIGINT}, "signal"); }

VF_TEST(a_report_that_would_miss_a_redirected_stderr_is_refused) {
    on_the_fake();
    VF_ASSERT(freopen("log", "w", stderr));
    assert_refused(report_a_lookup, "herror: it is not covered on a redirected file");
    assert_refused(report_a_signal, "psiginfo: it is not covered on a redirected file");
}
#endif
