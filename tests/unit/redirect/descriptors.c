#include <poll.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <sys/sendfile.h>
#include <sys/uio.h>

#include "places.h"

VF_SUITE("redirect.descriptors");
PLACES;

IN_EACH_PLACE(duplicates_share_a_position_and_close_apart) {
    put("f", "abcdef");
    const int fd = open("f", O_RDONLY), copy = dup(fd), high = fcntl(fd, F_DUPFD_CLOEXEC, 100);
    VF_ASSERT_EQ(high, 100);
    VF_ASSERT_EQ(fcntl(high, F_GETFD), FD_CLOEXEC);
    VF_ASSERT_EQ(fcntl(copy, F_GETFD), 0);
    char text[7] = "";
    VF_ASSERT_EQ(read(fd, text, 2), 2);
    VF_ASSERT_EQ(close(fd), 0);
    VF_ASSERT_EQ(read(copy, text + 2, 2), 2);
    VF_ASSERT_EQ(read(high, text + 4, 2), 2);
    VF_ASSERT_EQ(text, "abcdef");
    VF_ASSERT_EQ(close(copy) | close(high), 0);
}

IN_EACH_PLACE(a_closed_descriptor_is_bad_and_its_number_comes_back) {
    const int fd = open("f", O_RDWR | O_CREAT, 0666);
    VF_ASSERT_EQ(close(fd), 0);
    ASSERT_FAILS(close(fd), EBADF);
    ASSERT_FAILS(write(fd, "x", 1), EBADF);
    ASSERT_FAILS(fstat(fd, &(struct stat){0}), EBADF);
    ASSERT_FAILS(fcntl(fd, F_GETFD), EBADF);
    ASSERT_FAILS(dup(fd), EBADF);
    VF_ASSERT_EQ(open("f", O_RDONLY), fd);
    VF_ASSERT_EQ(close(fd), 0);
}

IN_EACH_PLACE(dup2_replaces_a_file_with_a_pipe_and_back) {
    int ends[2];
    VF_ASSERT_EQ(pipe(ends), 0);
    const int fd = creat("f", 0666), saved = dup(fd);
    VF_ASSERT_EQ(dup2(ends[1], fd), fd);
    VF_ASSERT_EQ(write(fd, "p", 1), 1);
    VF_ASSERT_EQ(dup2(saved, ends[1]), ends[1]);
    VF_ASSERT_EQ(write(ends[1], "f", 1), 1);
    char byte = 0;
    VF_ASSERT_EQ(read(ends[0], &byte, 1), 1);
    VF_ASSERT_EQ(byte, 'p');
    VF_ASSERT_EQ(text_of("f"), "f");
    VF_ASSERT_EQ(close(fd) | close(saved) | close(ends[0]) | close(ends[1]), 0);
}

IN_EACH_PLACE(vectors_gather_and_scatter) {
    char one[] = "ab", two[] = "cde";
    const struct iovec parts[] = {{one, 2}, {NULL, 0}, {two, 3}};
    const int fd = open("f", O_RDWR | O_CREAT, 0666);
    VF_ASSERT_EQ(writev(fd, parts, 3), 5);
    VF_ASSERT_EQ(pwritev(fd, parts, 1, 4), 2);
    VF_ASSERT_EQ(preadv(fd, parts, 3, 2), 4);
    VF_ASSERT_EQ(vf_format("%s %s", one, two), "cd abe");
    VF_ASSERT_EQ(readv(fd, parts, 3), 1);
    VF_ASSERT_EQ(dprintf(fd, "%d", 42), 2);
    VF_ASSERT_EQ(close(fd), 0);
    VF_ASSERT_EQ(text_of("f"), "abcdab42");
}

IN_EACH_PLACE(flags_can_be_read_and_appending_switched_on) {
    put("f", "abc");
    const int fd = open("f", O_WRONLY);
    VF_ASSERT_EQ(fcntl(fd, F_SETFL, O_APPEND), 0);
    VF_ASSERT_EQ(fcntl(fd, F_GETFL) & (O_ACCMODE | O_APPEND), O_WRONLY | O_APPEND);
    VF_ASSERT_EQ(write(fd, "d", 1), 1);
    VF_ASSERT_EQ(close(fd), 0);
    VF_ASSERT_EQ(text_of("f"), "abcd");
}

IN_EACH_PLACE(sizes_change) {
    const int fd = open("f", O_RDWR | O_CREAT, 0666);
    VF_ASSERT_EQ(posix_fallocate(fd, 10, 90), 0);
    VF_ASSERT_EQ(posix_fallocate(fd, 0, 0), EINVAL);
    VF_ASSERT_EQ(lseek(fd, 0, SEEK_END), 100);
    VF_ASSERT_EQ(truncate("f", 50), 0);
    VF_ASSERT_EQ(status_of("f").st_size, 50);
    VF_ASSERT_EQ(ftruncate(fd, 5), 0);
    VF_ASSERT_EQ(lseek(fd, 0, SEEK_END), 5);
    VF_ASSERT_EQ(posix_fadvise(fd, 0, 0, POSIX_FADV_SEQUENTIAL) | fdatasync(fd) | close(fd), 0);
}

IN_EACH_PLACE(flock_conflicts_between_open_files) {
    const int first = creat("f", 0666), second = open("f", O_RDONLY), copy = dup(first);
    VF_ASSERT_EQ(flock(first, LOCK_SH) | flock(second, LOCK_SH), 0);
    ASSERT_FAILS(flock(second, LOCK_EX | LOCK_NB), EWOULDBLOCK);
    VF_ASSERT_EQ(flock(copy, LOCK_EX | LOCK_NB) | close(first), 0);
    ASSERT_FAILS(flock(second, LOCK_SH | LOCK_NB), EWOULDBLOCK);
    VF_ASSERT_EQ(close(copy), 0);
    VF_ASSERT_EQ(flock(second, LOCK_EX | LOCK_NB), 0);
    VF_ASSERT_EQ(close(second), 0);
}

IN_EACH_PLACE(record_locks_of_one_process_never_conflict) {
    const int writer = creat("f", 0666), reader = open("f", O_RDONLY);
    struct flock lock = {.l_type = F_WRLCK};
    VF_ASSERT_EQ(fcntl(writer, F_SETLK, &lock) | lockf(writer, F_TLOCK, 0), 0);
    ASSERT_FAILS(fcntl(reader, F_SETLKW, &lock), EBADF);
    VF_ASSERT_EQ(fcntl(reader, F_GETLK, &lock), 0);
    VF_ASSERT_EQ(lock.l_type, F_UNLCK);
    VF_ASSERT_EQ(close(writer) | close(reader), 0);
}

IN_EACH_PLACE(a_file_is_ready_and_no_terminal) {
    put("f", "abc");
    const int fd = open("f", O_RDONLY);
    struct pollfd wanted = {fd, POLLIN, 0};
    VF_ASSERT_EQ(poll(&wanted, 1, -1), 1);
    VF_ASSERT_EQ(wanted.revents, POLLIN);
    fd_set readable;
    FD_ZERO(&readable);
    FD_SET((size_t)fd, &readable);
    VF_ASSERT_EQ(select(fd + 1, &readable, NULL, NULL, NULL), 1);
    VF_ASSERT(FD_ISSET((size_t)fd, &readable));
    int unread = 0;
    VF_ASSERT_EQ(ioctl(fd, FIONREAD, &unread), 0);
    VF_ASSERT_EQ(unread, 3);
    VF_ASSERT_EQ(isatty(fd), 0);
    VF_ASSERT_EQ(errno, ENOTTY);
    VF_ASSERT_EQ(close(fd), 0);
}

IN_EACH_PLACE(the_kernel_copies_between_descriptors) {
    put("from", "abcdef");
    const int from = open("from", O_RDONLY), to = creat("to", 0666);
    off_t offset = 4;
    VF_ASSERT_EQ(sendfile(to, from, &offset, 100), 2);
    VF_ASSERT_EQ(offset, 6);
    VF_ASSERT_EQ(copy_file_range(from, NULL, to, NULL, 3, 0), 3);
    VF_ASSERT_EQ(lseek(from, 0, SEEK_CUR), 3);
    VF_ASSERT_EQ(close(from) | close(to), 0);
    VF_ASSERT_EQ(text_of("to"), "efabc");
}

IN_EACH_PLACE(success_leaves_errno_alone) {
    errno = EDOM;
    VF_ASSERT_EQ(close(open("f", O_WRONLY | O_CREAT | O_NOFOLLOW, 0640)), 0);
    VF_ASSERT_EQ(errno, EDOM);
}
