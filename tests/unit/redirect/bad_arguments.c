/* Calls that must fail, and the errno of each. */
#include <dirent.h>
#include <limits.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <sys/uio.h>

#include "places.h"

VF_SUITE("redirect.bad_arguments");
VF_PROVIDERS(places, const char *, MAIN_PLACES);

IN_EACH_PLACE(a_path_descriptor_gives_no_access) {
    put("f", "abc");
    const int fd = open("f", O_PATH | O_WRONLY | O_TRUNC);
    ASSERT_FAILS(read(fd, &(char){0}, 1), EBADF);
    ASSERT_FAILS(fcntl(fd, F_SETFL, O_APPEND), EBADF);
    struct stat status;
    VF_ASSERT_EQ(fstat(fd, &status) | close(fd), 0);
    VF_ASSERT_EQ(status.st_size, 3);
}

IN_EACH_PLACE(a_missing_path_has_no_space_and_no_owner) {
    ASSERT_FAILS(statvfs("none", &(struct statvfs){0}), ENOENT);
    ASSERT_FAILS(statfs("none", &(struct statfs){0}), ENOENT);
    ASSERT_FAILS(fstat(AT_FDCWD, &(struct stat){0}), EBADF);
    char folder[] = "none/XXXXXX";
    VF_ASSERT(!mkdtemp(folder) && errno == ENOENT);
}

IN_EACH_PLACE(unknown_flags_are_refused) {
    put("f", "");
    ASSERT_FAILS(unlinkat(AT_FDCWD, "f", 1), EINVAL);
    ASSERT_FAILS(linkat(AT_FDCWD, "f", AT_FDCWD, "g", 1), EINVAL);
    ASSERT_FAILS(access("f", 8), EINVAL);
    const int fd = open("f", O_RDWR);
    ASSERT_FAILS(flock(fd, 0), EINVAL);
    ASSERT_FAILS(ioctl(fd, TIOCGWINSZ, &(struct winsize){0}), ENOTTY);
    ASSERT_FAILS(copy_file_range(fd, NULL, fd, NULL, 1, 64), EINVAL);
    VF_ASSERT_EQ(close(fd), 0);
}

IN_EACH_PLACE(a_time_needs_fewer_nanoseconds_than_a_second) {
    const struct timespec times[] = {{1, 0}, {1, 1000000000}};
    const int fd = creat("f", 0666);
    ASSERT_FAILS(utimensat(AT_FDCWD, "f", times, 0), EINVAL);
    ASSERT_FAILS(futimens(fd, times), EINVAL);
    VF_ASSERT_EQ(close(fd), 0);
}

IN_EACH_PLACE(a_template_needs_six_placeholders) {
    char others[] = "fXXXXXY", short_one[] = "XXXXXX.c", plain[] = "XXXXXX";
    ASSERT_FAILS(mkstemp(others), EINVAL);
    ASSERT_FAILS(mkstemps(short_one, 3), EINVAL);
    ASSERT_FAILS(mkstemps(plain, -1), EINVAL);
    ASSERT_FAILS(mkstemp(plain + 1), EINVAL);
    ASSERT_FAILS(mkstemps(short_one + 1, 2), EINVAL);
    VF_ASSERT_EQ(close(mkstemps(short_one, 2)) | close(mkstemp(plain)), 0);
}

IN_EACH_PLACE(vectors_have_limits) {
    const int fd = open("f", O_RDWR | O_CREAT, 0666);
    struct iovec *parts = vf_alloc((IOV_MAX + 1) * sizeof *parts);
    const volatile int negative = -1;
    VF_ASSERT_EQ(writev(fd, parts, IOV_MAX) + writev(fd, parts, 0), 0);
    ASSERT_FAILS(readv(fd, parts, IOV_MAX + 1), EINVAL);
    ASSERT_FAILS(readv(fd, parts, negative), EINVAL);
    parts[0] = (struct iovec){parts, (size_t)SSIZE_MAX + 1};
    ASSERT_FAILS(readv(fd, parts, 1), EINVAL);
    VF_ASSERT_EQ(close(fd), 0);
}

IN_EACH_PLACE(a_copy_needs_a_source_and_a_target) {
    put("f", "abc");
    const int reader = open("f", O_RDONLY), writer = creat("g", 0666), other = open("g", O_RDONLY);
    ASSERT_FAILS(copy_file_range(reader, NULL, other, NULL, 3, 0), EBADF);
    ASSERT_FAILS(copy_file_range(writer, NULL, reader, NULL, 3, 0), EBADF);
    ASSERT_FAILS(copy_file_range(900, NULL, writer, NULL, 3, 0), EBADF);
    VF_ASSERT_EQ(close(reader) | close(writer) | close(other), 0);
}

IN_EACH_PLACE(readlink_needs_room_and_cuts_what_is_too_long) {
    VF_ASSERT_EQ(symlink("target", "s"), 0);
    char text[8] = "";
    VF_ASSERT_EQ(readlink("s", text, 3), 3);
    VF_ASSERT_EQ(text, "tar");
#ifdef __GLIBC__ /* musl's own readlink accepts a size of 0. */
    const volatile size_t none = 0;
    ASSERT_FAILS(readlink("s", text, none), EINVAL);
#endif
}

IN_EACH_PLACE(getcwd_needs_room_for_the_nul) {
    char path[VF_PATH_SIZE];
    const volatile size_t none = 0;
    VF_ASSERT(!getcwd(path, none) && errno == EINVAL);
    VF_ASSERT(!getcwd(path, strlen(home)) && errno == ERANGE);
    VF_ASSERT_EQ(getcwd(path, strlen(home) + 1), home);
}

IN_EACH_PLACE(a_joined_path_can_be_too_long) {
    VF_ASSERT_EQ(mkdir("d", 0777) | chdir("d"), 0);
    char *path = vf_alloc(VF_PATH_SIZE + 3);
    for (size_t at = 0; at <= VF_PATH_SIZE; at += 2) path[at] = '.', path[at + 1] = '/';
    ASSERT_FAILS(access(path, F_OK), ENAMETOOLONG);
    VF_ASSERT_EQ(access(path + VF_PATH_SIZE / 2, F_OK), 0);
}

IN_EACH_PLACE(only_a_folder_can_be_listed) {
    const int fd = creat("f", 0666);
    VF_ASSERT(!fdopendir(fd) && errno == ENOTDIR);
    VF_ASSERT_EQ(close(fd), 0);
}

IN_EACH_PLACE(a_removed_folder_is_empty_and_takes_no_new_name) {
    VF_ASSERT_EQ(mkdir("d", 0777), 0);
    DIR *folder = opendir("d");
    VF_ASSERT_EQ(rmdir("d"), 0);
    errno = 0;
    VF_ASSERT(!readdir(folder) && errno == 0);
    ASSERT_FAILS(mkdirat(dirfd(folder), "x", 0777), ENOENT);
    VF_ASSERT_EQ(closedir(folder), 0);
}

IN_EACH_PLACE(select_refuses_a_closed_descriptor_beside_a_file) {
    const int fd = creat("f", 0666), closed = fcntl(fd, F_DUPFD, 40);
    VF_ASSERT_EQ(close(closed), 0);
    const int spare = dup(STDERR_FILENO);
    VF_ASSERT_EQ(close(spare), 0);
    fd_set writable;
    FD_ZERO(&writable);
    FD_SET((size_t)fd, &writable);
    FD_SET((size_t)spare, &writable);
    ASSERT_FAILS(select(41, NULL, &writable, NULL, NULL), EBADF);
    VF_ASSERT_EQ(close(fd), 0);
}

#ifdef __GLIBC__
IN_EACH_PLACE(a_stream_cannot_do_more_than_its_descriptor) {
    put("f", "abc");
    const int reader = open("f", O_RDONLY), both = open("f", O_RDWR);
    VF_ASSERT(!fdopen(reader, "w") && errno == EINVAL);
    VF_ASSERT(!fdopen(both, "q") && errno == EINVAL);
    VF_ASSERT_EQ(fclose(fdopen(reader, "r")) | fclose(fdopen(both, "w")), 0);
    VF_ASSERT(!fdopen(reader, "r") && errno == EBADF);
}

IN_EACH_PLACE(renameat2_can_refuse_to_replace) {
    put("a", "1"), put("b", "2");
    ASSERT_FAILS(renameat2(AT_FDCWD, "a", AT_FDCWD, "b", RENAME_NOREPLACE), EEXIST);
    ASSERT_FAILS(renameat2(AT_FDCWD, "a", AT_FDCWD, "c", 1U << 20), EINVAL);
    VF_ASSERT_EQ(renameat2(AT_FDCWD, "a", AT_FDCWD, "c", RENAME_NOREPLACE), 0);
    VF_ASSERT_EQ(text_of("c"), "1");
}
#endif

/* ---- Where the kernel's answer depends on the user or the file system ---- */

VF_TEST(the_caller_is_an_unprivileged_owner) {
    on_the_fake();
    const int fd = creat("f", 0666);
    VF_ASSERT_EQ(chown("f", (uid_t)-1, getegid()) | chown("f", geteuid(), (gid_t)-1), 0);
    ASSERT_FAILS(chown("f", geteuid() + 1, getegid()), EPERM);
    ASSERT_FAILS(fchown(fd, geteuid(), getegid() + 1), EPERM);
    VF_ASSERT_EQ(mkdir("d", 0600) | close(fd), 0);
    ASSERT_FAILS(chdir("d"), EACCES);
}

VF_TEST(a_provider_has_no_mode_on_a_symlink) {
    on_the_fake();
    put("f", "");
    VF_ASSERT_EQ(symlink("f", "s") | fchmodat(AT_FDCWD, "f", 0604, AT_SYMLINK_NOFOLLOW), 0);
    ASSERT_FAILS(fchmodat(AT_FDCWD, "s", 0600, AT_SYMLINK_NOFOLLOW), EOPNOTSUPP);
    VF_ASSERT_EQ(status_of("f").st_mode & 0777, 0604);
    ASSERT_FAILS(pathconf("none", _PC_NAME_MAX), ENOENT);
}

VF_TEST(a_range_must_lie_within_the_offsets) {
    on_the_fake();
    const int fd = open("f", O_RDWR | O_CREAT, 0666);
    VF_ASSERT_EQ(posix_fallocate(fd, INT64_MAX, 1), EFBIG);
    VF_ASSERT_EQ(posix_fallocate(fd, 0, 1), 0);
    ASSERT_FAILS(copy_file_range(fd, &(off_t){-1}, fd, NULL, 1, 0), EINVAL);
    VF_ASSERT_EQ(close(fd), 0);
}

VF_TEST(a_null_path_is_a_bad_address) {
    on_the_fake();
    static const char *volatile none;
    static int (*volatile remove_name)(const char *) = unlink;
    static int (*volatile open_name)(const char *, int, ...) = open;
    // NOLINTBEGIN(*.NonNullParamChecker): that mistake is under test.
    ASSERT_FAILS(remove_name(none), EFAULT);
    ASSERT_FAILS(open_name(none, O_RDONLY), EFAULT);
    // NOLINTEND(*.NonNullParamChecker)
}

VF_TEST(a_name_cannot_move_between_providers) {
    on_the_fake();
    put("f", "");
    const int first = open(".", O_RDONLY);
    vf_redirect(.fs = vf_fake_fs_resource(vf_fake_fs_new(NULL)));
    ASSERT_FAILS(renameat(first, "f", AT_FDCWD, "g"), EXDEV);
    vf_redirect_pause();
    ASSERT_FAILS(renameat(first, "f", AT_FDCWD, "g"), EXDEV);
    VF_ASSERT_EQ(close(first), 0);
}
