/* stdio on a fake file. */
#include <vfake/fakes/fs.h>
#include <vfake/test.h>

#include "support/shell.h"
#include <vfake/containers/table.h>

VF_SUITE("unit.fs.streams");

VF_TEST(stdio_writes_seeks_and_reads_through_short_transfers) {
    vf_fake_fs *fake = vf_fake_fs_new(&(vf_fake_fs_options){.max_read = 3, .max_write = 2});
    FILE *stream = vf_fake_fs_fopen(fake, "f", "wb+");
    char line[16];
    VF_ASSERT_EQ(fprintf(stream, "score %d\n", 42), 9);
    VF_ASSERT_EQ(fseek(stream, -3, SEEK_END), 0);
    VF_ASSERT_EQ(fgets(line, sizeof line, stream), "42\n");
    VF_ASSERT_EQ(fclose(stream), 0);

    stream = vf_fake_fs_fopen(fake, "f", "a");
    fputs("more", stream);
    VF_ASSERT_EQ(fclose(stream), 0);
    VF_ASSERT_FILE(vf_fake_fs_resource(fake), "f", "score 42\nmore");
}

VF_TEST(a_stream_takes_over_a_file_of_any_provider) {
    vf_factory *factory = vf_factory_new(NULL);
    vf_fs fs;
    vf_file file;
    char line[8];
    VF_ASSERT_EQ(vf_system_fs_open(factory, scratch_folder(), &fs), 0);
    VF_ASSERT_EQ(vf_fs_open(fs, scratch_file("f", "text"), VF_OPEN_READ, &file), 0);
    VF_ASSERT_EQ(vf_file_seek(file, 1, VF_SEEK_SET), 1);
    VF_ASSERT(!vf_file_stream(file, "?") && errno == EINVAL);
    FILE *stream = vf_file_stream(file, "r");
    VF_ASSERT_EQ(fgets(line, sizeof line, stream), "ext");
    VF_ASSERT_EQ(fclose(stream), 0);
    VF_ASSERT_DISPOSED(file);
    vf_factory_free(factory);
}

static int error_of_opening(vf_fake_fs *fake, const char *path, const char *mode) {
    return vf_fake_fs_fopen(fake, path, mode) ? 0 : errno;
}

VF_TEST(opening_fails_with_errno) {
    vf_fake_fs *fake = vf_fake_fs_new(NULL);
    vf_fake_fs_put(fake, "f", "kept");
    VF_ASSERT_EQ(error_of_opening(fake, "missing", "r"), ENOENT);
    VF_ASSERT_EQ(error_of_opening(fake, "f", "wx"), EEXIST);
    VF_ASSERT_EQ(error_of_opening(fake, "f", "qw"), EINVAL);
    VF_ASSERT_EQ(error_of_opening(fake, "f", ""), EINVAL);
    VF_ASSERT_EQ(error_of_opening(fake, "new", "+"), EINVAL);
    VF_ASSERT_MISSING(vf_fake_fs_resource(fake), "new");
    VF_ASSERT_EQ(error_of_opening(fake, "f", NULL), EINVAL);
    VF_ASSERT_FILE(vf_fake_fs_resource(fake), "f", "kept");
}

VF_TEST(a_full_disk_shows_when_the_stream_is_closed) {
    vf_fake_fs *fake = vf_fake_fs_new(&(vf_fake_fs_options){.quota = 3});
    FILE *stream = vf_fake_fs_fopen(fake, "f", "w");
    fputs("too long", stream);
    const int error = fclose(stream) == EOF ? errno : 0;
    VF_ASSERT_EQ(error, ENOSPC);
    VF_ASSERT_FILE(vf_fake_fs_resource(fake), "f", "too");
}

VF_TEST(a_flush_stops_at_its_first_failed_write) {
    vf_fake_fs *fake = vf_fake_fs_new(&(vf_fake_fs_options){.max_write = 2});
    FILE *stream = vf_fake_fs_fopen(fake, "f", "w");
    vf_fake_fs_fail(fake, "write", .after = 1);
    fputs("abcdef", stream);
    VF_ASSERT_EQ(fflush(stream), EOF);
    VF_ASSERT_FILE(vf_fake_fs_resource(fake), "f", "ab");
    fclose(stream);
}

VF_TEST(a_stream_starts_where_its_mode_says) {
    vf_fake_fs *fake = vf_fake_fs_new(NULL);
    vf_fake_fs_put(fake, "f", "text");
    static const char *const opening_modes[] = {"r", "r+", "a", "a+"};
    for (size_t i = 0; i < 4; i++) {
        FILE *ours = vf_fake_fs_fopen(fake, "f", opening_modes[i]);
        FILE *real = fopen(scratch_file("f", "text"), opening_modes[i]);
        VF_ASSERT_EQ(ftell(ours), ftell(real), "%s", opening_modes[i]);
        VF_ASSERT_EQ(fclose(ours), fclose(real));
    }
}

/* Seeks, reads or writes, and gives a hash of all that stdio said. */
static uint64_t use_stream(FILE *stream, uint64_t choice) {
    static const int origins[] = {SEEK_SET, SEEK_CUR, SEEK_END};
    char bytes[10000];
    const size_t size = (size_t)(choice >> 8) % (choice & 16 ? sizeof bytes : 20);
    for (size_t i = 0; i < size; i++) bytes[i] = (char)('a' + (choice + i) % 26);
    const int sought = fseek(stream, (long)((choice >> 32) % 40) - 20, origins[choice % 3]);
    if (sought != 0) fseek(stream, 0, SEEK_SET);
    const size_t count =
        choice & 32 ? fwrite(bytes, 1, size, stream) : fread(bytes, 1, size, stream);
    const long facts[] = {sought, (long)count, ftell(stream), feof(stream) != 0,
                          ferror(stream) != 0};
    clearerr(stream);
    return vf_hash_bytes(facts, sizeof facts) ^ vf_hash_bytes(bytes, count);
}

static const struct {
    const char *name, *mode;
} modes[] = {{"read", "r"},     {"update", "r+"},      {"write", "w"},
             {"rewrite", "w+"}, {"append", "a"},       {"append_and_read", "a+"},
             {"text", "rt"},    {"plus_last", "rbe+"}, {"unknown_letters", "wqcm+"}};

VF_TEST(a_mode_ends_at_a_comma) {
    vf_fake_fs *fake = vf_fake_fs_new(NULL);
    vf_fake_fs_put(fake, "f", "old");
    FILE *stream = vf_fake_fs_fopen(fake, "f", "w,ccs=x-mac-roman");
    VF_ASSERT(stream);
    VF_ASSERT_EQ(fclose(stream), 0);
}

VF_TEST_EACH(a_stream_acts_as_one_on_a_real_file, modes) {
    vf_fake_fs *fake = vf_fake_fs_new(NULL);
    vf_fake_fs_put(fake, "f", "what was there before");
    FILE *ours = vf_fake_fs_fopen(fake, "f", row->mode);
    FILE *real = fopen(scratch_file("f", "what was there before"), row->mode);
    for (uint64_t step = 1; step <= 2000; step++)
        VF_ASSERT_EQ(use_stream(ours, vf_hash_number(step)), use_stream(real, vf_hash_number(step)),
                     "step %d", (int)step);
    VF_ASSERT_EQ(fclose(ours), fclose(real));
}
