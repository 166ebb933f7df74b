/* Rules for paths and sizes that random steps seldom meet. */
#include <vfake/fakes/fs.h>
#include <vfake/test.h>

#include <string.h>

VF_SUITE("unit.fs.paths");

static vf_fake_fs *fake;
static vf_fs fs;

VF_BEFORE_EACH {
    fake = vf_fake_fs_new(&(vf_fake_fs_options){.max_open = 1});
    fs = vf_fake_fs_resource(fake);
    vf_fake_fs_put(fake, "a/b/c/f", "text");
}

VF_TEST(a_folder_cannot_move_below_itself_or_onto_one_above) {
    VF_ASSERT_EQ(vf_fs_rename(fs, "a", "a/b/c/d"), -EINVAL);
    VF_ASSERT_EQ(vf_fs_rename(fs, "a/b/c/f", "a"), -ENOTEMPTY);
}

VF_TEST(a_name_cannot_leave_a_folder_that_is_read_only) {
    vf_fs_chmod(fs, "a/b/c", 0555);
    VF_ASSERT_EQ(vf_fs_rename(fs, "a/b/c/f", "f"), -EACCES);
}

VF_TEST(only_one_or_two_dots_are_special, .variants = "x.,.x,..x") {
    VF_ASSERT_EQ(vf_fs_mkdir(fs, vf_variant()), 0);
}

VF_TEST(a_bad_path_is_refused_before_the_limit_on_open_files) {
    vf_file file, other;
    VF_ASSERT_EQ(vf_fs_mkdir(fs, NULL), -EFAULT);
    VF_ASSERT_EQ(vf_fs_open(fs, "a", VF_OPEN_READ, &file), 0);
    VF_ASSERT_EQ(vf_fs_open(fs, "", VF_OPEN_READ, &other), -ENOENT);
    vf_file_close(file);
}

VF_TEST(a_path_has_at_most_4095_bytes) {
    const char *slashes = memset(vf_alloc(VF_PATH_SIZE + 1), '/', VF_PATH_SIZE);
    vf_stat status;
    VF_ASSERT_EQ(vf_fs_stat(fs, slashes + 1, &status), 0);
    VF_ASSERT_EQ(vf_fs_stat(fs, slashes, &status), -ENAMETOOLONG);
}

VF_TEST(unlink_and_rmdir_are_failed_apart) {
    vf_fake_fs_fail(fake, "rmdir");
    VF_ASSERT_EQ(vf_fs_unlink(fs, "a/b/c/f"), 0);
    VF_ASSERT_EQ(vf_fs_rmdir(fs, "a/b/c"), -EIO);
}

VF_TEST(no_transfer_or_seek_passes_the_largest_offset) {
    vf_file file;
    char byte;
    VF_ASSERT_EQ(vf_fs_open(fs, "a/b/c/f", VF_OPEN_READ | VF_OPEN_WRITE, &file), 0);
    VF_ASSERT_EQ(vf_file_pread(file, &byte, 1, INT64_MAX), -EINVAL);
    VF_ASSERT_EQ(vf_file_read(file, &byte, (size_t)PTRDIFF_MAX + 1), -EFAULT);
    VF_ASSERT_EQ(vf_file_read(file, NULL, 1), -EFAULT);
    VF_ASSERT_EQ(vf_file_read(file, NULL, 0), 0);
    VF_ASSERT_EQ(vf_file_seek(file, INT64_MAX - 3, VF_SEEK_END), -EINVAL);
    VF_ASSERT_EQ(vf_file_seek(file, INT64_MAX - 4, VF_SEEK_END), INT64_MAX);
    VF_ASSERT_EQ(vf_file_write(file, "x", 1), -EINVAL);
    vf_file_close(file);
}
