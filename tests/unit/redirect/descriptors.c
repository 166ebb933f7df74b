#include <poll.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <sys/sendfile.h>
#include <sys/uio.h>
#include <termios.h>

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

static bool closes_on_exec(int fd) { return fcntl(fd, F_GETFD) == FD_CLOEXEC; }

IN_EACH_PLACE(each_way_to_set_close_on_exec_works) {
    FILE *plain = fopen("f", "w"), *closing = fopen("f", "re");
    VF_ASSERT(!closes_on_exec(fileno(plain)) && closes_on_exec(fileno(closing)));
    int ends[2];
    VF_ASSERT_EQ(pipe(ends), 0);
    const int sources[] = {fileno(plain), ends[0]};
    for (size_t i = 0; i < 2; i++) {
        const int kept = fcntl(sources[i], F_DUPFD, 0),
                  lost = fcntl(sources[i], F_DUPFD_CLOEXEC, 0);
        VF_ASSERT(!closes_on_exec(kept) && closes_on_exec(lost));
        VF_ASSERT_EQ(ioctl(kept, FIOCLEX) | ioctl(lost, FIONCLEX), 0);
        VF_ASSERT(closes_on_exec(kept) && !closes_on_exec(lost));
        VF_ASSERT_EQ(dup2(kept, kept), kept);
        VF_ASSERT_EQ(close(kept) | close(lost), 0);
    }
    VF_ASSERT_EQ(fclose(plain) | fclose(closing) | close(ends[0]) | close(ends[1]), 0);
}

IN_EACH_PLACE(a_new_descriptor_is_the_lowest_free_one) {
    enum { COUNT = 70 };
    int ends[2], files[COUNT];
    VF_ASSERT_EQ(pipe(ends), 0);
    for (int i = 0; i < COUNT; i++) files[i] = open("f", O_RDWR | O_CREAT, 0666);
    for (int i = 0; i < COUNT; i++) VF_ASSERT_EQ(close(files[i]), 0);
    for (int i = 0; i < COUNT; i++) VF_ASSERT_EQ(open("f", O_RDONLY), files[i]);
    for (int i = 0; i < COUNT; i++) VF_ASSERT_EQ(close(files[i]), 0);
    VF_ASSERT_EQ(close(ends[0]), 0);
    const int lowest = open("f", O_RDONLY);
    if (!strstr(vf_test_name(), "real_provider")) /* That one takes a descriptor for itself. */
        VF_ASSERT_EQ(lowest, ends[0]);
    VF_ASSERT_EQ(close(lowest) | close(ends[1]), 0);
}

IN_EACH_PLACE(a_pipe_is_polled_beside_a_file) {
    int ends[2];
    VF_ASSERT_EQ(pipe(ends), 0);
    const int fd = open("f", O_RDWR | O_CREAT, 0666);
    struct pollfd wanted[] = {{ends[0], POLLIN, 0}, {fd, POLLOUT, 0}, {ends[1], POLLOUT, 0}};
    VF_ASSERT_EQ(poll(wanted, 3, -1), 2);
    VF_ASSERT(!wanted[0].revents && wanted[1].revents == POLLOUT && wanted[2].revents == POLLOUT);
    fd_set readable, writable, exceptional;
    FD_ZERO(&readable);
    FD_SET((size_t)fd, &readable);
    FD_SET((size_t)ends[0], &readable);
    FD_SET((size_t)ends[1], &readable);
    writable = exceptional = readable;
    struct timeval timeout = {10, 0};
    VF_ASSERT_EQ(select(fd + 1, &readable, &writable, &exceptional, &timeout), 3);
    VF_ASSERT(FD_ISSET((size_t)fd, &readable) && !FD_ISSET((size_t)ends[0], &readable));
    VF_ASSERT(FD_ISSET((size_t)fd, &writable) && FD_ISSET((size_t)ends[1], &writable));
    VF_ASSERT(!FD_ISSET((size_t)fd, &exceptional));
    VF_ASSERT_EQ(select(fd, &readable, NULL, NULL, &(struct timeval){0}), 0);
    VF_ASSERT_EQ(close(fd) | close(ends[0]) | close(ends[1]), 0);
}

VF_TEST(a_standard_device_is_a_copy_of_its_descriptor) {
    on_the_fake();
    int ends[2];
    const int input = dup(STDIN_FILENO);
    VF_ASSERT_EQ(pipe(ends), 0);
    VF_ASSERT_EQ(dup2(ends[1], STDIN_FILENO), STDIN_FILENO);
    const int kept = open("/dev/stdin", O_WRONLY), lost = open("/dev/stdin", O_WRONLY | O_CLOEXEC);
    VF_ASSERT_EQ(dup2(input, STDIN_FILENO), STDIN_FILENO);
    VF_ASSERT(!closes_on_exec(kept) && closes_on_exec(lost));
    char byte = 0;
    VF_ASSERT_EQ(write(kept, "x", 1), 1);
    VF_ASSERT(read(ends[0], &byte, 1) == 1 && byte == 'x');
    VF_ASSERT_EQ(close(kept) | close(lost) | close(input) | close(ends[0]) | close(ends[1]), 0);
}

VF_TEST(a_standard_device_shares_its_descriptors_position) {
    on_the_kernel();
    put("f", "ab");
    const int input = dup(STDIN_FILENO), file = open("f", O_RDONLY);
    VF_ASSERT_EQ(lseek(file, 1, SEEK_SET) + dup2(file, STDIN_FILENO), 1);
    vf_redirect(.fs = vf_fake_fs_resource(vf_fake_fs_new(NULL)));
    const char *text = text_of("/dev/stdin");
    VF_ASSERT_EQ(dup2(input, STDIN_FILENO) | close(input) | close(file), 0);
    VF_ASSERT_EQ(text, "b");
}

VF_TEST_WITH(other_devices_belong_to_the_provider, (vf_fs, fs), (vf_fake_fs *, fake),
             (vf_random, random)) {
    vf_fake_fs_put(fake, "/dev/sensor", "21");
    vf_redirect(.fs = fs, .random = random);
    VF_ASSERT_EQ(text_of("/dev/sensor"), "21");
    VF_ASSERT_EQ(text_of("/dev/null"), "");
    VF_ASSERT_BYTES(text_of("/dev/zero"), 8, vf_alloc(8), 8);
}

VF_TEST_WITH(a_path_descriptor_is_no_fault_point, (vf_fs, fs), (vf_fake_fs *, fake)) {
    vf_redirect(.fs = fs);
    vf_fake_fs_fail(fake, "open", .error = EIO);
    VF_ASSERT_EQ(close(open(".", O_PATH)), 0);
    ASSERT_FAILS(open(".", O_RDONLY), EIO);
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

#ifdef __GLIBC__
VF_TEST(a_range_of_descriptors_can_be_closed) {
    on_the_fake();
    const int fd = creat("f", 0666);
    for (int copy = 200; copy < 204; copy++) VF_ASSERT_EQ(dup2(fd, copy), copy);
    close_range(201, 202, 0);
    VF_ASSERT_EQ(close(200) | close(203) | close(fd), 0);
    ASSERT_FAILS(close(201), EBADF);
    ASSERT_FAILS(close(202), EBADF);
}

VF_TEST(all_descriptors_from_one_on_can_be_closed) {
    on_the_fake();
    const int fd = creat("f", 0666);
    VF_ASSERT_EQ(dup2(fd, 900), 900);
    closefrom(900);
    ASSERT_FAILS(write(900, "x", 1), EBADF);
    VF_ASSERT_EQ(close(fd), 0);
}
#endif

IN_EACH_PLACE(a_file_is_no_terminal) {
    if (TEST_SANITIZER_TAKES_WEAK_NAMES) vf_skip("the sanitizer has some of these functions");
    const int fd = open("f", O_RDWR | O_CREAT, 0666);
    struct termios settings = {0};
    char name[64];
    ASSERT_FAILS(tcgetattr(fd, &settings), ENOTTY);
    ASSERT_FAILS(tcsetattr(fd, TCSANOW, &settings), ENOTTY);
    ASSERT_FAILS(tcdrain(fd), ENOTTY);
    ASSERT_FAILS(tcflush(fd, TCIFLUSH), ENOTTY);
    ASSERT_FAILS(tcflow(fd, TCOON), ENOTTY);
    ASSERT_FAILS(tcsendbreak(fd, 0), ENOTTY);
    ASSERT_FAILS(tcgetpgrp(fd), ENOTTY);
    ASSERT_FAILS(tcsetpgrp(fd, getpgrp()), ENOTTY);
    ASSERT_FAILS(tcgetsid(fd), ENOTTY);
    ASSERT_FAILS(ttyname(fd) ? 0 : -1, ENOTTY);
    ASSERT_FAILS(ptsname(fd) ? 0 : -1, ENOTTY);
    VF_ASSERT_EQ(ttyname_r(fd, name, sizeof name), ENOTTY);
    VF_ASSERT_EQ(ptsname_r(fd, name, sizeof name), ENOTTY);
    VF_ASSERT_EQ(close(fd), 0);
    ASSERT_FAILS(tcgetattr(fd, &settings), EBADF);
}
