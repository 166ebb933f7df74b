/* All but the last fail on purpose. */
#include <vfake/fakes/fs.h>
#include <vfake/test.h>

static vf_fake_fs *fake;
static vf_fs fs;

VF_BEFORE_EACH {
    fake = vf_fake_fs_new(NULL);
    fs = vf_fake_fs_resource(fake);
    vf_fake_fs_put(fake, "saves/1", "one");
}

VF_TEST(left_open) {
    vf_file file;
    VF_ASSERT_EQ(vf_fs_open(fs, "log", VF_OPEN_WRITE | VF_OPEN_CREATE, &file), 0);
}

VF_TEST(stream_left_open) {
    VF_ASSERT_GE(fputs("unflushed", vf_fake_fs_fopen(fake, "log", "w")), 0);
}

VF_TEST(missing) { VF_ASSERT_EXISTS(fs, "saves/2"); }

VF_TEST(exists) { VF_ASSERT_MISSING(fs, "saves/1"); }

VF_TEST(unreadable) { VF_ASSERT_FILE(fs, "saves", ""); }

VF_TEST(other_text) { VF_ASSERT_FILE(fs, "saves/1", "two"); }

VF_TEST(text_with_a_nul) {
    vf_fake_fs_put_bytes(fake, "f", "one\0", 4);
    VF_ASSERT_FILE(fs, "f", "one");
}

VF_TEST(other_bytes) { VF_ASSERT_FILE_BYTES(fs, "saves/1", "on", 2, "slot %d", 1); }

VF_TEST(bytes_of_a_longer_text) { VF_ASSERT_FILE_BYTES(fs, "saves/1", "one", 2); }

VF_TEST(no_text) { VF_ASSERT_FILE(fs, "saves/1", NULL); }

VF_TEST(missing_from_nothing) { VF_ASSERT_EXISTS(vf_fake_fs_resource(vf_fake_fs_new(NULL)), "f"); }

VF_TEST(missing_from_many) {
    for (int i = 0; i < 40; i++) vf_fake_fs_put(fake, vf_format("%02d", i), "");
    VF_ASSERT_EXISTS(fs, "f");
}

VF_TEST(missing_behind_a_loop) {
    vf_fs_symlink(fs, "l", "l");
    VF_ASSERT_MISSING(fs, "l/f");
}

static void free_factory(void *factory) { vf_factory_free(factory); }

VF_TEST(missing_from_the_kernel) {
    vf_factory *factory = vf_factory_new(NULL);
    VF_ASSERT_EQ(vf_system_fs_open(factory, ".", &fs), 0);
    vf_defer(free_factory, factory);
    VF_ASSERT_EXISTS(fs, "no such file");
}

VF_TEST(fails_for_another_reason) {
    VF_ASSERT_EXISTS(fs, "saves/1");
    vf_fail("unrelated");
}

VF_TEST(many_left_open, .variants = "10,12") {
    vf_file file;
    for (int i = 0; i < 10 + vf_variant()[1] - '0'; i++)
        VF_ASSERT_EQ(vf_fs_open(fs, vf_format("%d", i), VF_OPEN_READ | VF_OPEN_CREATE, &file), 0);
}

VF_TEST(fails_while_open) {
    vf_file file;
    VF_ASSERT_NE(vf_fs_open(fs, "saves/1", VF_OPEN_READ, &file), 0);
}

static int pass_over(const char *name, void *context) {
    (void)name;
    (void)context;
    return 0;
}

#define TRY(call) \
    if (!vf_faulted()) VF_ASSERT(fails_only_by_fault(call))

static bool fails_only_by_fault(int64_t result) { return (result < 0) == vf_faulted(); }

VF_TEST(every_operation, .sweep = true) {
    vf_file file = {0};
    vf_stat status;
    char bytes[8];
    TRY(vf_fs_open(fs, "saves/1", VF_OPEN_READ | VF_OPEN_WRITE, &file));
    TRY(vf_file_read(file, bytes, 1));
    TRY(vf_file_pread(file, bytes, 1, 0));
    TRY(vf_file_write(file, "x", 1));
    TRY(vf_file_pwrite(file, "x", 1, 0));
    TRY(vf_file_seek(file, 0, VF_SEEK_END));
    TRY(vf_file_truncate(file, 0));
    TRY(vf_file_sync(file));
    TRY(vf_file_stat(file, &status));
    TRY(vf_file_close(file));
    TRY(vf_fs_stat(fs, "saves", &status));
    TRY(vf_fs_lstat(fs, "saves", &status));
    TRY(vf_fs_mkdir(fs, "d"));
    TRY(vf_fs_rmdir(fs, "d"));
    TRY(vf_fs_link(fs, "saves/1", "a"));
    TRY(vf_fs_rename(fs, "a", "b"));
    TRY(vf_fs_symlink(fs, "b", "l"));
    TRY(vf_fs_readlink(fs, "l", bytes, sizeof bytes));
    TRY(vf_fs_chmod(fs, "b", 0600));
    TRY(vf_fs_set_modified(fs, "b", 0));
    TRY(vf_fs_unlink(fs, "b"));
    TRY(vf_fs_list(fs, ".", pass_over, NULL));
    vf_file_dispose(file);
}

VF_TEST(empty_path) { VF_ASSERT_MISSING(fs, ""); }

VF_TEST(far_too_long) {
    vf_file file;
    VF_ASSERT_EQ(vf_fs_open(fs, "f", VF_OPEN_WRITE | VF_OPEN_CREATE, &file), 0);
    vf_file_truncate(file, INT64_C(1) << 40);
    VF_ASSERT_FILE(fs, "f", "");
}
