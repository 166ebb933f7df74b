/* A system call that is made by number acts as the function of its name does. */
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include "places.h"

VF_SUITE("redirect.numbered_calls");
PLACES;

#define HERE ((long)AT_FDCWD)

IN_EACH_PLACE(files_can_be_used_by_number_alone) {
    VF_ASSERT_EQ(syscall(SYS_mkdirat, HERE, "d", 0700L) | syscall(SYS_chdir, "d"), 0);
    char text[VF_PATH_SIZE] = "";
    VF_ASSERT_EQ(syscall(SYS_getcwd, text, sizeof text), strlen(home) + sizeof "/d");
    const long fd = syscall(SYS_openat, HERE, "f", (long)(O_RDWR | O_CREAT), 0600L);
    VF_ASSERT_EQ(syscall(SYS_write, fd, "abcd", 4L), 4);
    VF_ASSERT_EQ(syscall(SYS_pwrite64, fd, "X", 1L, 2L, 0L), 1);
    VF_ASSERT_EQ(syscall(SYS_preadv, fd, &(struct iovec){text, 2}, 1L, 1L, 0L), 2);
    VF_ASSERT_EQ(vf_format("%.2s", text), "bX");
    VF_ASSERT_EQ(syscall(SYS_utimensat, fd, NULL, (long[]){5, 0, 5, 0}, 0L), 0);
    VF_ASSERT_EQ(syscall(SYS_fchmodat, HERE, "f", 0640L, -1L) | syscall(SYS_close, fd), 0);
    ASSERT_FAILS(syscall(SYS_close, fd), EBADF);
    ASSERT_FAILS(syscall(SYS_faccessat, HERE, "g", (long)F_OK, -1L), ENOENT);
    VF_ASSERT_EQ(syscall(SYS_renameat2, HERE, "f", HERE, "g", 0L), 0);
    VF_ASSERT_EQ(text_of("g"), "abXd");
    VF_ASSERT(status_of("g").st_mtime == 5 && (status_of("g").st_mode & 0777) == 0640);
}

IN_EACH_PLACE(large_offsets_keep_the_kernels_layout) {
    const long fd = open("f", O_RDWR | O_CREAT, 0600);
    const int64_t size = (INT64_C(1) << 32) + 7;
#ifdef __LP64__
    struct stat status;
    VF_ASSERT_EQ(syscall(SYS_ftruncate, fd, size), 0);
    VF_ASSERT_EQ(syscall(SYS_newfstatat, HERE, "f", &status, 0L), 0);
    VF_ASSERT_EQ(status.st_size, size);
    VF_ASSERT_EQ(syscall(SYS_lseek, fd, -1L, (long)SEEK_END), size - 1);
#else
    enum { SIZE_AT = 44 };
    char status[96];
    int64_t found = 0;
    VF_ASSERT_EQ(syscall(SYS_ftruncate64, fd, 7L, 1L), 0);
    VF_ASSERT_EQ(syscall(SYS_stat64, "f", status), 0);
    VF_ASSERT_EQ(*(int64_t *)memcpy(&found, status + SIZE_AT, sizeof found), size);
    VF_ASSERT_EQ(syscall(SYS__llseek, fd, 1L, 6L, &found, (long)SEEK_SET), 0);
    VF_ASSERT_EQ(found, size - 1);
#endif
    VF_ASSERT_EQ(close((int)fd), 0);
}

VF_TEST(preadv2_takes_its_flags_last) {
    enum { UNKNOWN_FLAG = 1 << 20 };
    on_the_fake();
    put("f", "abc");
    const long fd = open("f", O_RDONLY);
    char text[3] = "";
    const struct iovec part = {text, 2};
    VF_ASSERT_EQ(syscall(SYS_preadv2, fd, &part, 1L, 1L, 0L, 0L), 2);
    VF_ASSERT_EQ(text, "bc");
    ASSERT_FAILS(syscall(SYS_preadv2, fd, &part, 1L, 1L, 0L, (long)UNKNOWN_FLAG), EOPNOTSUPP);
    VF_ASSERT_EQ(close((int)fd), 0);
}

VF_TEST(what_touches_no_file_passes_and_what_cannot_be_seen_is_absent) {
    enum { IO_URING_SETUP = 425, OPENAT2 = 437 };
    on_the_fake();
    VF_ASSERT_EQ(syscall(SYS_getppid), getppid());
    VF_ASSERT_GT(syscall(SYS_getpriority, (long)PRIO_PROCESS, 0L), 0);
    ASSERT_FAILS(syscall(IO_URING_SETUP, 1L, (char[120]){0}), ENOSYS);
    ASSERT_FAILS(syscall(OPENAT2, HERE, ".", (uint64_t[3]){0}, 24L), ENOSYS);
}

VF_TEST(the_spy_sees_a_call_by_number) {
    vf_libc_spy *libc = vf_spy_on_libc();
    VF_EXPECT(libc->close, .when.fd = VF_EQ(40), .returns = 0);
    VF_ASSERT_EQ(syscall(SYS_close, 40L), 0);
}
