/* Details of calls that succeed. */
#include <dirent.h>
#include <limits.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/statvfs.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <utime.h>

#include <vfake/fakes/clock.h>

#include "places.h"
#include "support/machine.h"

VF_SUITE("redirect.details");
PLACES;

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

IN_EACH_PLACE(an_appending_stream_writes_at_the_end) {
    put("f", "abc");
    FILE *stream = fopen("f", "a"), *adopted = fdopen(open("f", O_WRONLY), "a");
#ifdef __GLIBC__ /* musl moves there only when it writes. */
    VF_ASSERT_EQ(lseek(fileno(stream), 0, SEEK_CUR), 3);
    VF_ASSERT_EQ(lseek(fileno(adopted), 0, SEEK_CUR), 3);
#endif
    VF_ASSERT(fputc('d', stream) == 'd' && fputc('e', adopted) == 'e');
    VF_ASSERT_EQ(fclose(stream), 0);
    VF_ASSERT_EQ(fclose(adopted), 0);
    VF_ASSERT_EQ(text_of("f"), "abcde");
}

IN_EACH_PLACE(a_reopened_stream_forgets_its_old_file) {
    put("a", "aaaa"), put("b", "bc");
    FILE *stream = fopen("a", "r");
    VF_ASSERT_EQ(fgetc(stream), 'a');
    VF_ASSERT(freopen("b", "r", stream) == stream);
    VF_ASSERT_EQ(ftell(stream), 0);
    VF_ASSERT_EQ(fgetc(stream), 'b');
    VF_ASSERT(freopen(NULL, "r", stream) == stream);
    VF_ASSERT(freopen("/dev/null", "r", stream) == stream);
    VF_ASSERT_EQ(fgetc(stream), EOF);
    VF_ASSERT(feof(stream));
    VF_ASSERT_EQ(fclose(stream), 0);
}

IN_EACH_PLACE(a_temporary_file_reads_back) {
    FILE *stream = tmpfile();
    VF_ASSERT(stream && fputc('x', stream) == 'x');
    rewind(stream);
    VF_ASSERT_EQ(fgetc(stream), 'x');
    VF_ASSERT_EQ(fclose(stream), 0);
}

IN_EACH_PLACE(a_folder_can_be_left_by_dots_and_renamed_to_a_longer_name) {
    VF_ASSERT_EQ(mkdir("a", 0777) | mkdir("a/b", 0777) | mkdir("ab", 0777) | chdir("a/b"), 0);
    VF_ASSERT_EQ(rename("../../ab", "../../x") | rename("..//../a", "../../longer"), 0);
    char path[VF_PATH_SIZE];
    VF_ASSERT_EQ(getcwd(path, sizeof path), vf_format("%s/longer/b", home));
    VF_ASSERT_EQ(rename("../../longer", "../../s"), 0);
    VF_ASSERT_EQ(getcwd(path, sizeof path), vf_format("%s/s/b", home));
    if (!TEST_UNDER_QEMU) VF_ASSERT_EQ(realpath("/..", path), "/");
    struct stat status;
    VF_ASSERT_EQ(fstatat(AT_FDCWD, "", &status, AT_EMPTY_PATH), 0);
    VF_ASSERT_EQ(status.st_ino, status_of(".").st_ino);
}

static int backwards(const struct dirent **a, const struct dirent **b) { return alphasort(b, a); }

IN_EACH_PLACE(scandir_takes_any_order_or_none) {
    put("a", ""), put("c", ""), put("b", "");
    struct dirent **entries = NULL;
    VF_ASSERT_EQ(scandir(".", &entries, NULL, backwards), 5);
    VF_ASSERT(*entries[0]->d_name == 'c' && *entries[1]->d_name == 'b');
    for (int i = 0; i < 5; i++) free(entries[i]);
    free((void *)entries);
    VF_ASSERT_EQ(scandir(".", &entries, NULL, NULL), 5);
    for (int i = 0; i < 5; i++) free(entries[i]);
    free((void *)entries);
}

IN_EACH_PLACE(an_owner_can_be_set_through_an_empty_path) {
    const int fd = creat("f", 0666);
    VF_ASSERT_EQ(fchownat(fd, "", geteuid(), getegid(), AT_EMPTY_PATH), 0);
    ASSERT_FAILS(fchownat(AT_FDCWD, "none", geteuid(), getegid(), AT_EMPTY_PATH), ENOENT);
    VF_ASSERT_EQ(fstatvfs(fd, &(struct statvfs){0}) | close(fd), 0);
}

IN_EACH_PLACE(a_socket_can_be_bound_to_no_path) {
    int ends[2];
    VF_ASSERT_EQ(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends), 0);
    const struct sockaddr_un unused = {AF_UNIX, "unused"};
    VF_ASSERT_EQ(bind(ends[0], (const struct sockaddr *)&unused, sizeof(sa_family_t)), 0);
    VF_ASSERT_EQ(close(ends[0]) | close(ends[1]), 0);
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

VF_TEST_WITH(a_failed_sync_fails_a_synchronous_write, (vf_fs, fs), (vf_fake_fs *, fake)) {
    vf_redirect(.fs = fs);
    const int fd = open("f", O_WRONLY | O_CREAT | O_SYNC, 0666);
    vf_fake_fs_fail(fake, "sync", .error = EIO);
    ASSERT_FAILS(write(fd, "x", 1), EIO);
    vf_fake_fs_fail(fake, "close", .error = EIO);
    ASSERT_FAILS(close(fd), EIO);
}

VF_TEST_WITH(a_failed_listing_can_be_tried_again, (vf_fs, fs), (vf_fake_fs *, fake)) {
    vf_fake_fs_put(fake, "d/f", "");
    vf_redirect(.fs = fs);
    DIR *folder = opendir("d");
    vf_fake_fs_fail(fake, "list", .error = EIO);
    VF_ASSERT(!readdir(folder) && errno == EIO);
    VF_ASSERT(readdir(folder) && readdir(folder));
    VF_ASSERT_EQ(readdir(folder)->d_name, "f");
    VF_ASSERT_EQ(close(dirfd(folder)), 0);
    rewinddir(folder);
    VF_ASSERT(!readdir(folder) && errno == EBADF);
    ASSERT_FAILS(closedir(folder), EBADF);
}

VF_TEST_WITH(tmpfile_uses_tmp_if_there_is_one, (vf_fs, fs), (vf_fake_fs *, fake)) {
    vf_fake_fs_put(fake, "/tmp/", NULL);
    vf_redirect(.fs = fs);
    VF_ASSERT_EQ(chmod("/tmp", 0555), 0);
    VF_ASSERT(!tmpfile() && errno == EACCES);
}

VF_TEST(a_stream_that_cannot_be_reopened_has_no_file) {
    on_the_fake();
    FILE *stream = fopen("f", "w");
    VF_ASSERT(!freopen("none", "r", stream) && errno == ENOENT);
    ASSERT_FAILS(fileno(stream), EBADF);
    VF_ASSERT(!freopen(NULL, "r", stream) && errno == EBADF);
    VF_ASSERT(freopen("f", "r", stream) == stream);
    VF_ASSERT_EQ(unlink("f"), 0);
    VF_ASSERT(!freopen(NULL, "r", stream) && errno == ENOENT);
    VF_ASSERT_EQ(fclose(stream), 0);
}

#ifdef __GLIBC__
VF_TEST_WITH(a_standard_stream_comes_back_when_it_is_closed, (vf_fs, fs)) {
    FILE *const before = stderr;
    vf_redirect(.fs = fs);
    VF_ASSERT(!freopen("none/log", "w", stderr) && errno == ENOENT);
    VF_ASSERT(freopen("log", "w", stderr));
    fputs("oops", stderr);
    VF_ASSERT_EQ(fclose(stderr), 0);
    VF_ASSERT(stderr == before);
    VF_ASSERT_FILE(fs, "log", "oops");
}
#endif

VF_TEST(temporary_names_are_the_same_on_every_run) {
    on_the_fake();
    char first[] = "XXXXXX", second[] = "XXXXXX";
    VF_ASSERT(mkdtemp(first) && mkdtemp(second));
    VF_ASSERT_EQ(vf_format("%s %s", first, second), "V6XAQP 4CDS2m");
}

VF_TEST_WITH(host_paths_are_copied_and_may_hold_dots, (vf_fs, fs)) {
    on_the_kernel();
    VF_ASSERT_EQ(mkdir("data", 0777), 0);
    put("data/..f", "real");
    char paths[] = "data//";
    vf_redirect(.fs = fs, .host_paths = paths);
    paths[0] = 'x';
    VF_ASSERT_EQ(text_of("data/..f"), "real");
    ASSERT_FAILS(open("data/..f", O_WRONLY), ENOENT);
    ASSERT_FAILS(open("data/new", O_RDONLY | O_CREAT, 0666), ENOENT);
}

VF_TEST_WITH(a_path_descriptor_is_no_fault_point, (vf_fs, fs), (vf_fake_fs *, fake)) {
    vf_redirect(.fs = fs);
    vf_fake_fs_fail(fake, "open", .error = EIO);
    VF_ASSERT_EQ(close(open(".", O_PATH)), 0);
    ASSERT_FAILS(open(".", O_RDONLY), EIO);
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

IN_EACH_PLACE(a_stream_that_is_reopened_to_write_cannot_read) {
    FILE *stream = freopen("f", "w", fopen("f", "w+"));
    VF_ASSERT(stream && fgetc(stream) == EOF && ferror(stream));
    VF_ASSERT_EQ(fclose(stream), 0);
}

VF_TEST(a_long_real_path_is_too_long, .variants = "fake,first_methods") {
    strcmp(vf_variant(), "fake") ? on_a_provider_with_the_first_methods() : on_the_fake();
    const char *name = vf_format("%0250d", 0);
    char *deep = vf_format("%s", name), path[VF_PATH_SIZE];
    for (int i = 0; i < 15; i++, deep = vf_format("%s/%s", deep, name))
        VF_ASSERT_EQ(mkdir(deep, 0777), 0);
    VF_ASSERT_EQ(mkdir(deep, 0777) | symlink(deep, "s") | mkdir(vf_format("s/%s", name), 0777), 0);
    VF_ASSERT(realpath("s", path));
    VF_ASSERT(!realpath(vf_format("s/%s", name), path) && errno == ENAMETOOLONG);
}
