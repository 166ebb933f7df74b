#include <sys/mman.h>
#include <wchar.h>

#include <vfake/fakes/power.h>

#include "places.h"

VF_SUITE("redirect.streams");
PLACES;

IN_EACH_PLACE(a_stream_has_a_descriptor) {
    FILE *stream = fopen("f", "w+");
    fprintf(stream, "%d words\n", 2);
    VF_ASSERT_EQ(fflush(stream) | fsync(fileno(stream)), 0);
    VF_ASSERT_EQ(text_of("f"), "2 words\n");
    rewind(stream);
    char word[8];
    VF_ASSERT_EQ(fscanf(stream, "2 %7s", word), 1);
    VF_ASSERT_EQ(word, "words");
    const int fd = fileno(stream);
    VF_ASSERT_EQ(fclose(stream), 0);
    ASSERT_FAILS(close(fd), EBADF);
    VF_ASSERT(!fopen("f", "wx") && errno == EEXIST);
    VF_ASSERT(!fopen("f", "q") && errno == EINVAL);
}

IN_EACH_PLACE(fdopen_can_append) {
    put("f", "abc");
    FILE *stream = fdopen(open("f", O_WRONLY), "a");
    fputs("d", stream);
    VF_ASSERT_EQ(ftell(stream), 4);
    VF_ASSERT_EQ(fclose(stream), 0);
    VF_ASSERT_EQ(text_of("f"), "abcd");
}

IN_EACH_PLACE(freopen_changes_file_and_direction) {
    put("in", "abc");
    FILE *stream = fopen("first", "w");
    fputs("1", stream);
    VF_ASSERT(freopen("in", "r", stream) == stream);
    VF_ASSERT_EQ(fgetc(stream), 'a');
    VF_ASSERT_EQ(fputc('x', stream), EOF);
    VF_ASSERT(freopen("second", "w", stream) == stream);
    VF_ASSERT(!ferror(stream));
    fputs("2", stream);
    VF_ASSERT_EQ(fclose(stream), 0);
    VF_ASSERT_EQ(vf_format("%s %s %s", text_of("first"), text_of("in"), text_of("second")),
                 "1 abc 2");
}

#ifdef __GLIBC__
VF_TEST_WITH(freopen_captures_the_standard_streams, (vf_fs, fs), (vf_fake_fs *, fake)) {
    vf_fake_fs_put(fake, "in", "7");
    vf_redirect(.fs = fs);
    VF_ASSERT(freopen("in", "r", stdin) && freopen("out", "w", stdout));
    printf("got %c\n", getchar());
    fflush(stdout);
    VF_ASSERT_FILE(fs, "out", "got 7\n");
}
#endif

VF_TEST_WITH(tmpfile_needs_no_tmp_and_leaves_no_name, (vf_fs, fs), (vf_fake_fs *, fake)) {
    const char *before = vf_fake_fs_tree(fake);
    vf_redirect(.fs = fs);
    FILE *stream = tmpfile();
    fputs("x", stream);
    rewind(stream);
    VF_ASSERT_EQ(fgetc(stream), 'x');
    VF_ASSERT_EQ(vf_fake_fs_tree(fake), before);
    VF_ASSERT_EQ(fclose(stream), 0);
}

VF_TEST_WITH(a_planned_failure_reaches_fclose, (vf_fs, fs), (vf_fake_fs *, fake)) {
    vf_redirect(.fs = fs);
    vf_fake_fs_fail(fake, "write", .path = "save");
    FILE *stream = fopen("save", "w");
    fputs("x", stream);
    ASSERT_FAILS(fclose(stream), ENOSPC);
}

IN_EACH_PLACE(a_shared_mapping_and_its_file_see_each_other) {
    put("f", "abcd");
    const int fd = open("f", O_RDWR);
    char *bytes = map(fd, 4, PROT_READ | PROT_WRITE, MAP_SHARED);
    bytes[0] = 'A';
    VF_ASSERT_EQ(pwrite(fd, "B", 1, 1), 1);
    VF_ASSERT_EQ(bytes, "ABcd");
    bytes[2] = 'C';
    VF_ASSERT_EQ(text_of("f"), "ABCd");
    VF_ASSERT_EQ(ftruncate(fd, 3) | close(fd), 0);
    VF_ASSERT_EQ(bytes, "ABC");
    bytes[0] = '1';
    VF_ASSERT_EQ(munmap(bytes, 4), 0);
    VF_ASSERT_EQ(text_of("f"), "1BC");
}

IN_EACH_PLACE(a_private_mapping_changes_nothing) {
    put("f", "abc");
    const int fd = open("f", O_RDONLY);
    VF_ASSERT(mmap(NULL, 3, PROT_WRITE, MAP_SHARED, fd, 0) == MAP_FAILED && errno == EACCES);
    char *copy = map(fd, 3, PROT_READ | PROT_WRITE, MAP_PRIVATE),
         *view = map(fd, 3, PROT_READ, MAP_SHARED);
    copy[0] = 'X';
    VF_ASSERT_EQ(text_of("f"), "abc");
    put("f", "de");
    VF_ASSERT_EQ(view, "de");
    VF_ASSERT_EQ(munmap(copy, 3) | munmap(view, 3) | close(fd), 0);
}

IN_EACH_PLACE(the_middle_of_a_mapping_can_be_unmapped) {
    const size_t page = (size_t)getpagesize();
    const int fd = open("f", O_RDWR | O_CREAT, 0666);
    VF_ASSERT_EQ(ftruncate(fd, (off_t)(3 * page)), 0);
    char *bytes = map(fd, 3 * page, PROT_READ | PROT_WRITE, MAP_SHARED);
    bytes[page] = 'b';
    VF_ASSERT_EQ(munmap(bytes + page, page), 0);
    bytes[0] = 'a', bytes[2 * page] = 'c';
    VF_ASSERT_EQ(munmap(bytes, page) | munmap(bytes + 2 * page, page), 0);
    char firsts[4] = "";
    for (size_t i = 0; i < 3; i++) VF_ASSERT_EQ(pread(fd, &firsts[i], 1, (off_t)(i * page)), 1);
    VF_ASSERT_EQ(firsts, "abc");
    VF_ASSERT_EQ(close(fd), 0);
}

VF_TEST_WITH(msync_and_o_sync_survive_a_power_cut, (vf_fs, fs), (vf_fake_fs *, fake)) {
    vf_fake_fs_put(fake, "mapped", "old");
    vf_fake_fs_put(fake, "written", "old");
    vf_redirect(.fs = fs);
    vf_power_watch(fake);
    const int fd = open("mapped", O_RDWR), synced = open("written", O_WRONLY | O_SYNC);
    char *bytes = map(fd, 3, PROT_READ | PROT_WRITE, MAP_SHARED);
    memcpy(bytes, "new", sizeof "new");
    VF_ASSERT_EQ(msync(bytes, 3, MS_SYNC), 0);
    VF_ASSERT_EQ(write(synced, "new", 3), 3);
    vf_power_acknowledge(fake);
    VF_ASSERT_EQ(munmap(bytes, 3) | close(fd) | close(synced), 0);
    VF_POWER_CUTS(cut, fake) {
        vf_redirect(.fs = cut->fs);
        const char *both = vf_format("%s %s", text_of("mapped"), text_of("written"));
        if (cut->acknowledged) VF_ASSERT_EQ(both, "new new");
    }
}

VF_TEST(a_reopened_stream_keeps_nothing_of_its_old_file) {
    on_the_fake();
    put("old", "old text"), put("new", "new text");
    FILE *stream = fopen("old", "r");
    VF_ASSERT_EQ(ungetc(fgetc(stream) + 1, stream), 'p');
    VF_ASSERT(freopen("new", "r", stream) == stream);
    VF_ASSERT_EQ(ftell(stream), 0);
    VF_ASSERT_EQ(fgetc(stream), 'n');
    VF_ASSERT(freopen("new", "a", stream) == stream);
    VF_ASSERT(fgetc(stream) == EOF && ferror(stream));
    VF_ASSERT_EQ(fclose(stream), 0);
}

VF_TEST(a_failed_seek_fails_fseek) {
    on_the_fake();
    FILE *stream = fopen("f", "w");
    ASSERT_FAILS(fseek(stream, -1, SEEK_SET), EINVAL);
    VF_ASSERT_EQ(fclose(stream), 0);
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

IN_EACH_PLACE(a_stream_that_is_reopened_to_write_cannot_read) {
    FILE *stream = freopen("f", "w", fopen("f", "w+"));
    VF_ASSERT(stream && fgetc(stream) == EOF && ferror(stream));
    VF_ASSERT_EQ(fclose(stream), 0);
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

IN_EACH_PLACE(a_stream_on_dev_null_can_be_reopened) {
    FILE *stream = fopen("/dev/null", "w");
    VF_ASSERT(fputs("lost", stream) >= 0 && freopen("log", "w", stream) == stream);
    VF_ASSERT(fputs("kept", stream) >= 0 && fclose(stream) == 0);
    VF_ASSERT_EQ(text_of("log"), "kept");
}

IN_EACH_PLACE(a_stream_on_dev_null_takes_wide_characters) {
    FILE *output = fopen("/dev/null", "w"), *input = fopen("/dev/null", "r");
    VF_ASSERT_EQ(fwprintf(output, L"%d", 123), 3);
    VF_ASSERT(fputwc(L'a', output) == L'a' && fgetwc(input) == WEOF && feof(input));
    VF_ASSERT_EQ(fclose(output) | fclose(input), 0);
}
