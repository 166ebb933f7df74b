/* Looking at the fake past its failures and limits, given only a resource. */
#include <vfake/fakes/fs.h>
#include <vfake/test.h>

VF_SUITE("unit.fs.bypass");

VF_TEST(a_bypassed_file_is_the_same_open_file_with_no_failure_or_limit) {
    vf_fake_fs *fake = vf_fake_fs_new(&(vf_fake_fs_options){.max_write = 1});
    vf_file file;
    VF_ASSERT_EQ(vf_fs_open(vf_fake_fs_resource(fake), "f", VF_OPEN_WRITE | VF_OPEN_CREATE, &file),
                 0);
    vf_fake_fs_fail(fake, "write");
    VF_ASSERT_EQ(vf_file_write(vf_file_bypass(file), "abc", 3), 3);
    VF_ASSERT_EQ(vf_file_write(file, "de", 2), -ENOSPC);
    VF_ASSERT_EQ(vf_file_write(file, "de", 2), 1);
    VF_ASSERT_EQ(vf_file_close(vf_file_bypass(file)), 0);
    VF_ASSERT_DISPOSED(file);
    VF_ASSERT_FILE(vf_fake_fs_resource(fake), "f", "abcd");
}

VF_TEST(a_file_opened_through_a_bypass_leaves_the_limit_to_the_others) {
    const vf_fs fs = vf_fake_fs_resource(vf_fake_fs_new(&(vf_fake_fs_options){.max_open = 1}));
    vf_file hidden, file, extra;
    VF_ASSERT_EQ(vf_fs_open(vf_fs_bypass(fs), ".", VF_OPEN_READ, &hidden), 0);
    VF_ASSERT_EQ(vf_fs_open(fs, ".", VF_OPEN_READ, &file), 0);
    VF_ASSERT_EQ(vf_file_close(hidden), 0);
    VF_ASSERT_EQ(vf_fs_open(fs, ".", VF_OPEN_READ, &extra), -EMFILE);
    VF_ASSERT_EQ(vf_file_close(file), 0);
}

VF_TEST(another_provider_is_given_back) {
    static const vf_fs_impl fs_impl;
    static const vf_file_impl file_impl;
    VF_ASSERT_EQ(vf_fs_bypass(vf_fs_create_custom(2, &fs_impl)).handle, 2);
    VF_ASSERT_EQ(vf_file_bypass(vf_file_create_custom(2, &file_impl)).handle, 2);
}

VF_TEST(space_follows_the_quota) {
    vf_fake_fs *fake = vf_fake_fs_new(&(vf_fake_fs_options){.quota = 10});
    vf_space space;
    vf_fake_fs_put(fake, "f", "four");
    VF_ASSERT_EQ(vf_fs_space(vf_fake_fs_resource(fake), "f", &space), 0);
    VF_ASSERT_EQ(space.total, 10);
    VF_ASSERT_EQ(space.available, 6);
    vf_fake_fs_set_quota(fake, 3);
    VF_ASSERT_EQ(vf_fs_space(vf_fake_fs_resource(fake), "f", &space), 0);
    VF_ASSERT_EQ(space.available, 0);
}
