/* The fake at its limits, and misused. */
#include <vfake/fakes/fs.h>
#include <vfake/test.h>

#include <pthread.h>
#include <string.h>

VF_SUITE("unit.fs.limits");

static vf_fake_fs *fake;
static vf_fs fs;

VF_BEFORE_EACH {
    fake = vf_fake_fs_new(NULL);
    fs = vf_fake_fs_resource(fake);
}

static const char *repeated(char letter, size_t count) {
    return memset(vf_alloc(count + 1), letter, count);
}

VF_TEST(set_up_that_cannot_be_done_panics) {
    VF_ASSERT_PANICS(VF_ERR_INVALID, vf_fake_fs_put(fake, NULL, ""));
    VF_ASSERT_CONTAINS(vf_last_error(), "a null path or null contents");
    VF_ASSERT_PANICS(VF_ERR_INVALID, vf_fake_fs_put_bytes(fake, "f", NULL, 1));
    VF_ASSERT_CONTAINS(vf_last_error(), "a null path or null contents");
    VF_ASSERT_PANICS(VF_ERR_INVALID, vf_fake_fs_put(fake, "", ""));
    VF_ASSERT_PANICS(VF_ERR_INVALID, vf_fake_fs_put(fake, "d/", "text"));
    const vf_fake_fs_options options = {.folder = repeated('x', 256)};
    VF_ASSERT_PANICS(VF_ERR_INVALID, vf_fake_fs_new(&options));
    VF_ASSERT_CONTAINS(vf_last_error(), "cannot make the .folder");
}

static void *do_nothing(void *unused) { return unused; }

VF_TEST(a_disposed_one_says_so_and_a_new_one_has_its_files) {
    pthread_t thread; /* makes locks real, so that one kept by a panic blocks the next call */
    VF_ASSERT_EQ(pthread_create(&thread, NULL, do_nothing, NULL), 0);
    pthread_join(thread, NULL);
    vf_file file;
    VF_ASSERT_EQ(vf_fs_open(fs, "f", VF_OPEN_WRITE | VF_OPEN_CREATE, &file), 0);
    VF_ASSERT_EQ(vf_resource_name(VF_AS_RESOURCE(file)), "f");
    VF_ASSERT_OK(vf_file_dispose(file));
    VF_ASSERT_STATUS(vf_file_dispose(file), VF_ERR_DISPOSED);
    VF_ASSERT_PANICS(VF_ERR_DISPOSED, vf_file_sync(file));
    VF_ASSERT_CONTAINS(vf_last_error(), "sync on a fake vf_file, which is disposed");

    VF_ASSERT_EQ(vf_resource_name(VF_AS_RESOURCE(fs)), "fake");
    VF_ASSERT_OK(vf_fs_dispose(fs));
    const vf_fs second = vf_fake_fs_resource(fake);
    VF_ASSERT_STATUS(vf_fs_dispose(fs), VF_ERR_DISPOSED);
    VF_ASSERT_PANICS(VF_ERR_DISPOSED, vf_fs_mkdir(fs, "d"));
    VF_ASSERT_CONTAINS(vf_last_error(), "mkdir on a fake vf_fs, which is disposed");
    VF_ASSERT_LACKS(vf_last_error(), "crash state");
    VF_ASSERT_EXISTS(second, "f");
}

VF_TEST(the_tree_shows_odd_modes_and_whole_short_files) {
    vf_fake_fs_put(fake, "d/f", repeated('x', 40));
    vf_fake_fs_put(fake, "e\n", "");
    vf_fs_chmod(fs, "d/f", 0755);
    VF_ASSERT_EQ(vf_fake_fs_tree(fake),
                 vf_format("d/\n  f \"%s\" (mode 755)\ne\\n \"\"\n", repeated('x', 40)));
}

VF_TEST(the_tree_follows_no_symlink_and_obeys_no_limit) {
    fake = vf_fake_fs_new(&(vf_fake_fs_options){.max_read = 1});
    vf_fake_fs_put(fake, "d/f", "text");
    vf_fs_symlink(vf_fake_fs_direct(fake), "d", "l");
    VF_ASSERT_EQ(vf_fake_fs_tree(fake), "d/\n  f \"text\"\nl -> d\n");
}

VF_TEST(the_tree_says_where_it_is_too_deep_to_show) {
    const char *name = repeated('x', 255);
    vf_fs_mkdir(fs, name);
    for (int depth = 1; depth < 16; depth++) {
        vf_fs_mkdir(fs, "outer");
        vf_fs_rename(fs, name, vf_format("outer/%s", name));
        vf_fs_rename(fs, "outer", name);
    }
    const char *last_line = strrchr(vf_fake_fs_tree(fake), 'x') + 1;
    VF_ASSERT_EQ(last_line, vf_format(" (%s)\n", strerror(ENAMETOOLONG)));
}

VF_TEST(a_quota_below_what_is_used_leaves_no_room) {
    vf_fake_fs_put(fake, "f", "text");
    vf_fake_fs_set_quota(fake, 1);
    VF_ASSERT_EQ(vf_fs_write_file(fs, "g", "x", 1), -ENOSPC);
}

VF_TEST(a_failed_stat_fills_in_nothing) {
    vf_file file;
    vf_stat status = {.size = -1};
    VF_ASSERT_EQ(vf_fs_open(fs, ".", VF_OPEN_READ, &file), 0);
    vf_fake_fs_fail(fake, "stat");
    VF_ASSERT_EQ(vf_file_stat(file, &status), -EIO);
    VF_ASSERT_EQ(status.size, -1);
    vf_file_close(file);
}

VF_TEST(a_folder_that_was_large_lists_what_is_left) {
    vf_fake_fs *shrunk = vf_fake_fs_new(NULL);
    for (int i = 0; i < 1000; i++) vf_fake_fs_put(shrunk, vf_format("%d", i), "");
    for (int i = 2; i < 1000; i++) vf_fs_unlink(vf_fake_fs_resource(shrunk), vf_format("%d", i));
    VF_ASSERT_EQ(vf_fake_fs_tree(shrunk), "0 \"\"\n1 \"\"\n");
    VF_ASSERT_EXISTS(vf_fake_fs_resource(shrunk), "1");
}

VF_TEST(a_path_that_is_deeper_than_the_limit_has_no_real_path) {
    const char *name = repeated('d', 255), *deep = name;
    for (int i = 1; i < 15; i++) deep = vf_format("%s/%s", deep, name);
    vf_fake_fs_put(fake, vf_format("%s/%s/", deep, name + 1), NULL);
    VF_ASSERT_EQ(vf_fs_symlink(fs, deep, "s"), 0);
    VF_ASSERT_EQ(vf_fs_mkdir(fs, vf_format("s/%s", name)), 0);
    char *path = vf_alloc(2 * (size_t)VF_PATH_SIZE);
    VF_ASSERT_EQ(vf_fs_real_path(fs, vf_format("s/%s", name + 1), path, VF_PATH_SIZE),
                 VF_PATH_SIZE - 1);
    VF_ASSERT_EQ(vf_fs_real_path(fs, vf_format("s/%s", name), path, 2 * (size_t)VF_PATH_SIZE),
                 -ENAMETOOLONG);
}

VF_TEST(with_no_quota_there_is_a_tebibyte) {
    vf_space space;
    VF_ASSERT_EQ(vf_fs_space(fs, ".", &space), 0);
    VF_ASSERT_EQ(space.total, UINT64_C(1) << 40);
}

VF_TEST(only_a_folder_inherits_set_group_id) {
    vf_fake_fs_put(fake, "d/", NULL);
    VF_ASSERT_EQ(vf_fs_chmod(fs, "d", 02755) | vf_fs_mkdir(fs, "d/e") |
                     vf_fs_write_file(fs, "d/f", "", 0),
                 0);
    vf_stat folder, file;
    VF_ASSERT_EQ(vf_fs_stat(fs, "d/e", &folder) | vf_fs_stat(fs, "d/f", &file), 0);
    VF_ASSERT(folder.mode == 02755 && file.mode == 0644);
}

VF_TEST(a_failed_call_changes_nothing) {
    vf_fake_fs_put(fake, "f", "abc");
    vf_file file;
    vf_stat status;
    VF_ASSERT_EQ(vf_fs_open(fs, "f", VF_OPEN_READ | VF_OPEN_WRITE, &file), 0);
    vf_fake_fs_fail(fake, "truncate", .error = EIO);
    vf_fake_fs_fail(fake, "set_modified", .error = EIO);
    VF_ASSERT_EQ(vf_file_truncate(file, 0), -EIO);
    VF_ASSERT_EQ(vf_file_set_modified(file, 5), -EIO);
    VF_ASSERT_EQ(vf_file_pread(file, &(char){0}, 1, -1), -EINVAL);
    VF_ASSERT_EQ(vf_file_stat(file, &status) | vf_file_close(file), 0);
    VF_ASSERT(status.size == 3 && status.modified != 5);
}
