/* Moving bytes, reserving room for them, and making them durable. */
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <sys/uio.h>

#include <vfake/fakes/power.h>

#include "places.h"

#ifdef __GLIBC__
#include <execinfo.h>
#endif

VF_SUITE("redirect.transfers");
PLACES;

IN_EACH_PLACE(a_pipe_takes_vectors_and_the_bytes_of_a_file) {
    put("f", "cd");
    int ends[2], unread = 0;
    VF_ASSERT_EQ(pipe(ends), 0);
    const int fd = open("f", O_RDONLY);
    char text[7] = "ab";
    VF_ASSERT_EQ(writev(ends[1], &(struct iovec){text, 2}, 1), 2);
    VF_ASSERT_EQ(sendfile(ends[1], fd, NULL, 2), 2);
    VF_ASSERT_EQ(dprintf(ends[1], "%d", 42), 2);
    VF_ASSERT_EQ(ioctl(ends[0], FIONREAD, &unread), 0);
    VF_ASSERT_EQ(unread, 6);
    VF_ASSERT_EQ(readv(ends[0], &(struct iovec){text, 6}, 1), 6);
    VF_ASSERT_EQ(text, "abcd42");
    VF_ASSERT(!isatty(ends[0]) && errno == ENOTTY);
    VF_ASSERT_EQ(close(fd) | close(ends[0]) | close(ends[1]), 0);
}

IN_EACH_PLACE(a_long_copy_keeps_its_order_and_moves_both_offsets) {
    enum { SIZE = 50000, WANTED = 40000 };
    unsigned char *bytes = vf_alloc(SIZE), *copy = vf_alloc(SIZE);
    for (size_t i = 0; i < SIZE; i++) bytes[i] = (unsigned char)(i % 251);
    const int from = open("from", O_RDWR | O_CREAT, 0666), to = open("to", O_RDWR | O_CREAT, 0666);
    VF_ASSERT_EQ(write(from, bytes, SIZE), SIZE);
    off_t from_offset = 7, to_offset = 3;
    VF_ASSERT_EQ(copy_file_range(from, &from_offset, to, &to_offset, WANTED, 0), WANTED);
    VF_ASSERT(from_offset == 7 + WANTED && to_offset == 3 + WANTED);
    VF_ASSERT_EQ(lseek(to, 0, SEEK_CUR), 0);
    VF_ASSERT_EQ(pread(to, copy, SIZE, 3), WANTED);
    VF_ASSERT_BYTES(copy, WANTED, bytes + 7, WANTED);
    VF_ASSERT_EQ(copy_file_range(from, NULL, to, &to_offset, 1, 0), 0);
    VF_ASSERT_EQ(close(from) | close(to), 0);
}

VF_TEST_WITH(a_failed_sync_fails_a_synchronous_write, (vf_fs, fs), (vf_fake_fs *, fake)) {
    vf_redirect(.fs = fs);
    const int fd = open("f", O_WRONLY | O_CREAT | O_SYNC, 0666);
    vf_fake_fs_fail(fake, "sync", .error = EIO);
    ASSERT_FAILS(write(fd, "x", 1), EIO);
    vf_fake_fs_fail(fake, "close", .error = EIO);
    ASSERT_FAILS(close(fd), EIO);
}

VF_TEST_WITH(a_failed_write_is_not_synced, (vf_fs, fs), (vf_fake_fs *, fake)) {
    vf_redirect(.fs = fs);
    const int fd = open("f", O_WRONLY | O_CREAT | O_SYNC, 0666);
    vf_fake_fs_fail(fake, "write", .error = ENOSPC);
    vf_fake_fs_fail(fake, "sync", .error = EIO);
    ASSERT_FAILS(write(fd, "x", 1), ENOSPC);
    VF_ASSERT_EQ(write(fd, "", 0), 0);
    ASSERT_FAILS(fsync(fd), EIO);
    VF_ASSERT_EQ(close(fd), 0);
}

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

#ifdef __GLIBC__
IN_EACH_PLACE(a_backtrace_reaches_its_file) {
    void *frames[100] = {0};
    const int fd = creat("f", 0600);
    backtrace_symbols_fd(frames, 100, fd);
    VF_ASSERT_EQ(close(fd), 0);
    VF_ASSERT_CONTAINS(text_of("f"), "0]\n[0x");
    VF_ASSERT_GE(status_of("f").st_size, 600);
}
#endif

IN_EACH_PLACE(a_file_without_holes_is_all_data) {
    put("f", "abcde");
    const int fd = open("f", O_RDONLY);
    VF_ASSERT_EQ(lseek(fd, 0, SEEK_DATA), 0);
    VF_ASSERT_EQ(lseek(fd, 4, SEEK_DATA), 4);
    VF_ASSERT_EQ(lseek(fd, 1, SEEK_HOLE), 5);
    ASSERT_FAILS(lseek(fd, 5, SEEK_DATA), ENXIO);
    VF_ASSERT_EQ(close(fd), 0);
}

VF_TEST_WITH(a_plain_write_may_be_lost, (vf_fs, fs), (vf_fake_fs *, fake)) {
    vf_fake_fs_put(fake, "f", "old");
    vf_redirect(.fs = fs);
    vf_power_watch(fake);
    const int fd = open("f", O_WRONLY);
    VF_ASSERT_EQ(write(fd, "new", 3), 3);
    VF_ASSERT_EQ(close(fd), 0);
    vf_power_acknowledge(fake);
    bool was_lost = false;
    VF_POWER_CUTS(cut, fake) {
        vf_redirect(.fs = cut->fs);
        was_lost |= cut->acknowledged && strcmp(text_of("f"), "old") == 0;
    }
    VF_ASSERT(was_lost);
}

VF_TEST_WITH(dprintf_reports_a_failed_write, (vf_fs, fs), (vf_fake_fs *, fake)) {
    vf_redirect(.fs = fs);
    const int fd = creat("f", 0666);
    vf_fake_fs_fail(fake, "write", .error = ENOSPC);
    ASSERT_FAILS(dprintf(fd, "%d", 42), ENOSPC);
    VF_ASSERT_EQ(close(fd), 0);
}
