/* The fake at its limits, and misused. */
#include <vfake/fakes/fs.h>
#include <vfake/test.h>

#include <string.h>

VF_SUITE("unit.fs.edges");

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

VF_TEST(a_disposed_one_says_so_and_a_new_one_has_its_files) {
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
