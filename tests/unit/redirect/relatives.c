/* The less common relatives of the calls on files. */
#include <dirent.h>
#include <sys/mman.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <sys/time.h>

#include <vfake/fakes/allocator.h>
#include <vfake/fakes/power.h>

#include "places.h"

VF_SUITE("redirect.relatives");
VF_PROVIDERS(places, const char *, MAIN_PLACES);

IN_EACH_PLACE(a_file_without_holes_is_all_data) {
    put("f", "abcde");
    const int fd = open("f", O_RDONLY);
    VF_ASSERT_EQ(lseek(fd, 0, SEEK_DATA), 0);
    VF_ASSERT_EQ(lseek(fd, 4, SEEK_DATA), 4);
    VF_ASSERT_EQ(lseek(fd, 1, SEEK_HOLE), 5);
    ASSERT_FAILS(lseek(fd, 5, SEEK_DATA), ENXIO);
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

IN_EACH_PLACE(truncating_clears_a_large_mapping) {
    enum { SIZE = 300000 };
    const int fd = open("f", O_RDWR | O_CREAT, 0666);
    VF_ASSERT_EQ(ftruncate(fd, SIZE), 0);
    char *bytes = map(fd, SIZE, PROT_READ | PROT_WRITE, MAP_SHARED);
    memset(bytes, 'x', SIZE);
    VF_ASSERT_EQ(ftruncate(fd, 3) | ftruncate(fd, SIZE), 0);
    VF_ASSERT_BYTES(bytes + 3, SIZE - 3, vf_alloc(SIZE), SIZE - 3);
    ASSERT_FAILS(munmap(bytes + 1, 1), EINVAL);
    ASSERT_FAILS(munmap(bytes, 0), EINVAL);
    VF_ASSERT_EQ(munmap(bytes, SIZE) | close(fd), 0);
    VF_ASSERT_EQ(text_of("f"), "xxx");
}

IN_EACH_PLACE(a_mapped_byte_can_return_to_zero) {
    put("f", "abc");
    const int fd = open("f", O_RDWR);
    char *bytes = map(fd, 3, PROT_READ | PROT_WRITE, MAP_SHARED);
    memset(bytes, 0, 3);
    VF_ASSERT_EQ(munmap(bytes, 3) | close(fd), 0);
    VF_ASSERT_EQ(text_of("f"), "");
}

IN_EACH_PLACE(freopen_without_a_path_changes_the_mode) {
    put("f", "old");
    FILE *stream = freopen(NULL, "r", fopen("f", "r+"));
    VF_ASSERT(stream);
    VF_ASSERT_EQ(fgetc(stream), 'o');
#ifdef __GLIBC__ /* musl's own freopen leaves the stream writable. */
    VF_ASSERT_EQ(fputc('x', stream), EOF);
#endif
    VF_ASSERT_EQ(fclose(stream), 0);
}

IN_EACH_PLACE(a_loop_of_symlinks_has_no_real_path) {
    VF_ASSERT_EQ(symlink("a", "b") | symlink("b", "a"), 0);
    VF_ASSERT(!realpath("a", (char[VF_PATH_SIZE]){0}) && errno == ELOOP);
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

VF_TEST_WITH((scandir_leaks_nothing_when_it_fails, .sweep = true), (vf_fs, fs),
             (vf_fake_fs *, fake), (vf_allocator, memory)) {
    for (int i = 0; i < 12; i++) vf_fake_fs_put(fake, vf_format("d/%d", i), "");
    vf_redirect(.fs = fs, .allocator = memory);
    struct dirent **entries = NULL;
    const int count = scandir("d", &entries, NULL, alphasort);
    VF_ASSERT(count == 14 || (count == -1 && vf_faulted()), "%d", count);
    for (int i = 0; i < count; i++) free(entries[i]);
    if (count > 0) free((void *)entries);
}

IN_EACH_PLACE(each_mode_of_fopen_keeps_or_clears_the_file) {
    static const struct {
        const char *mode, *after;
    } modes[] = {{"w", "n"}, {"w+", "n"}, {"a", "oldn"}, {"a+", "oldn"}, {"r+", "nld"}};
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++) {
        put("f", "old");
        FILE *stream = fopen("f", modes[i].mode);
        VF_ASSERT(stream && fputc('n', stream) == 'n' && fclose(stream) == 0);
        VF_ASSERT_EQ(text_of("f"), modes[i].after, "mode %s", modes[i].mode);
    }
    VF_ASSERT_EQ(truncate("f", 0), 0);
    VF_ASSERT_EQ(text_of("f"), "");
}

VF_TEST_WITH(dprintf_reports_a_failed_write, (vf_fs, fs), (vf_fake_fs *, fake)) {
    vf_redirect(.fs = fs);
    const int fd = creat("f", 0666);
    vf_fake_fs_fail(fake, "write", .error = ENOSPC);
    ASSERT_FAILS(dprintf(fd, "%d", 42), ENOSPC);
    VF_ASSERT_EQ(close(fd), 0);
}
