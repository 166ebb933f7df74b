/* Reading and setting owners, times, sizes and limits. */
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <sys/time.h>
#include <sys/xattr.h>
#include <utime.h>

#include <vfake/fakes/clock.h>

#include "places.h"

VF_SUITE("redirect.attributes");
PLACES;

IN_EACH_PLACE(an_owner_can_be_set_through_an_empty_path) {
    const int fd = creat("f", 0666);
    VF_ASSERT_EQ(fchownat(fd, "", geteuid(), getegid(), AT_EMPTY_PATH), 0);
    ASSERT_FAILS(fchownat(AT_FDCWD, "none", geteuid(), getegid(), AT_EMPTY_PATH), ENOENT);
    VF_ASSERT_EQ(fstatvfs(fd, &(struct statvfs){0}) | close(fd), 0);
}

VF_TEST_WITH(no_time_means_the_clocks_time, (vf_fs, fs), (vf_clock, clock),
             (vf_fake_clock *, fake)) {
    vf_redirect(.fs = fs, .clock = clock);
    const int fd = creat("f", 0666);
    vf_fake_clock_set_wall(fake, 100 * VF_SECOND);
    VF_ASSERT_EQ(utime("f", NULL), 0);
    VF_ASSERT_EQ(status_of("f").st_mtime, 100);
    vf_fake_clock_set_wall(fake, 200 * VF_SECOND);
    VF_ASSERT_EQ(utimes("f", NULL), 0);
    VF_ASSERT_EQ(status_of("f").st_mtime, 200);
    VF_ASSERT_EQ(close(fd), 0);
}

VF_TEST(an_open_file_keeps_its_attributes_without_a_name) {
    on_the_fake();
    const int fd = creat("f", 0666);
    VF_ASSERT_EQ(rename("f", "g") | fchmod(fd, 0640), 0);
    VF_ASSERT_EQ(futimens(fd, (struct timespec[]){{1, 0}, {2, 0}}) | unlink("g"), 0);
    struct stat status;
    VF_ASSERT_EQ(fchown(fd, geteuid(), getegid()) | fstat(fd, &status) | close(fd), 0);
    VF_ASSERT(status.st_mode == (S_IFREG | 0640) && status.st_mtime == 2);
}

VF_TEST(a_files_blocks_are_its_sectors) {
    on_the_fake();
    put("f", "");
    for (off_t size = 511; size <= 513; size++) {
        VF_ASSERT_EQ(truncate("f", size), 0);
        VF_ASSERT_EQ(status_of("f").st_blocks, size == 513 ? 2 : 1);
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

IN_EACH_PLACE(a_descriptor_answers_as_its_path_does) {
    char name[] = "fXXXXXX";
    const int fd = mkostemp(name, O_CLOEXEC);
    struct statvfs by_path, by_descriptor;
    struct statfs older;
    VF_ASSERT_EQ(fcntl(fd, F_GETFD), FD_CLOEXEC);
    VF_ASSERT_EQ(statvfs(name, &by_path) | fstatvfs(fd, &by_descriptor) | fstatfs(fd, &older), 0);
    VF_ASSERT_EQ(by_descriptor.f_blocks, by_path.f_blocks);
    VF_ASSERT_EQ(older.f_blocks, by_path.f_blocks);
    VF_ASSERT_EQ(fpathconf(fd, _PC_NAME_MAX), 255);
    VF_ASSERT_EQ(futimes(fd, (struct timeval[]){{5, 0}, {7, 0}}), 0);
    VF_ASSERT_EQ(status_of(name).st_mtime, 7);
    VF_ASSERT_EQ(close(fd), 0);
}

IN_EACH_PLACE(an_owner_is_set_on_the_symlink_itself) {
    VF_ASSERT_EQ(symlink("nowhere", "l"), 0);
    VF_ASSERT_EQ(lchown("l", getuid(), getgid()), 0);
    ASSERT_FAILS(chown("l", getuid(), getgid()), ENOENT);
}

#ifdef __GLIBC__
IN_EACH_PLACE(statx_agrees_with_stat) {
    put("f", "abc");
    struct statx got;
    VF_ASSERT_EQ(statx(AT_FDCWD, "f", 0, STATX_BASIC_STATS, &got), 0);
    const struct stat status = status_of("f");
    VF_ASSERT_EQ(got.stx_size, 3);
    VF_ASSERT_EQ(got.stx_mode, status.st_mode);
    VF_ASSERT_EQ(got.stx_ino, status.st_ino);
    VF_ASSERT_EQ(got.stx_mtime.tv_sec, status.st_mtime);
    ASSERT_FAILS(statx(AT_FDCWD, "g", 0, STATX_BASIC_STATS, &got), ENOENT);
}
#endif
