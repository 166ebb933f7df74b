/* stdio on a fake file. */
#include <vfake/fakes/fs.h>
#include <vfake/test.h>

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
    VF_ASSERT_EQ(ftell(stream), 9);
    fputs("more", stream);
    VF_ASSERT_EQ(fclose(stream), 0);
    VF_ASSERT_FILE(vf_fake_fs_resource(fake), "f", "score 42\nmore");
}

static int error_of_opening(vf_fake_fs *fake, const char *path, const char *mode) {
    return vf_fake_fs_fopen(fake, path, mode) ? 0 : errno;
}

VF_TEST(opening_fails_with_errno) {
    vf_fake_fs *fake = vf_fake_fs_new(NULL);
    vf_fake_fs_put(fake, "f", "kept");
    VF_ASSERT_EQ(error_of_opening(fake, "missing", "r"), ENOENT);
    VF_ASSERT_EQ(error_of_opening(fake, "f", "wx"), EEXIST);
    VF_ASSERT_EQ(error_of_opening(fake, "f", "wq"), EINVAL);
    VF_ASSERT_EQ(error_of_opening(fake, "f", ""), EINVAL);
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
