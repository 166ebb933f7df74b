/* What only the real provider does. */
#include <vfake/fakes/allocator.h>
#include <vfake/fakes/fs.h>
#include <vfake/test.h>

#include <stdlib.h>

#include "support/shell.h"

VF_SUITE("unit.fs.system");

VF_TEST(a_real_factory_refuses_the_fakes_resources) {
    vf_factory *factory = vf_factory_new(NULL);
    const vf_fs fs = vf_fake_fs_resource(vf_fake_fs_new(NULL));
    vf_file file;
    VF_ASSERT_EQ(vf_fs_open(fs, ".", VF_OPEN_READ, &file), 0);
    VF_ASSERT_STATUS(vf_factory_accept(factory, VF_AS_RESOURCE(fs)), VF_ERR_FAKE);
    VF_ASSERT_STATUS(vf_factory_accept(factory, VF_AS_RESOURCE(file)), VF_ERR_FAKE);
    vf_file_close(file);
    vf_factory_free(factory);
}

VF_TEST(a_file_in_use_stays_open_and_the_factory_closes_survivors) {
    vf_factory *factory = vf_factory_new(NULL);
    vf_fs fs;
    vf_file used, user;
    VF_ASSERT_EQ(vf_system_fs_open(NULL, ".", &fs), -EINVAL);
    VF_ASSERT_EQ(vf_system_fs_open(factory, scratch_file("f", ""), &fs), -ENOTDIR);
    VF_ASSERT_EQ(vf_system_fs_open(factory, scratch_folder(), &fs), 0);
    VF_ASSERT_EQ(vf_fs_open(fs, "f", VF_OPEN_WRITE, &used), 0);
    VF_ASSERT_EQ(vf_fs_open(fs, "f", VF_OPEN_READ, &user), 0);
    VF_ASSERT_OK(vf_factory_use(factory, VF_AS_RESOURCE(user), VF_AS_RESOURCE(used)));
    VF_ASSERT_EQ(vf_file_close(used), -EBUSY);
    VF_ASSERT_EQ(vf_file_write(used, "x", 1), 1);
    VF_ASSERT_EQ(vf_factory_free(factory), 3);
    VF_ASSERT_DISPOSED(used);
}

VF_TEST(a_file_that_hides_its_size_is_read_to_its_end) {
    vf_factory *factory = vf_factory_new(NULL);
    vf_fs fs;
    vf_contents contents;
    VF_ASSERT_EQ(vf_system_fs_open(factory, "/proc/self", &fs), 0);
    VF_ASSERT_EQ(vf_fs_read_file(fs, "status", &contents), 0);
    vf_defer(free, contents.bytes);
    VF_ASSERT_GT(contents.size, 512);
    vf_factory_free(factory);
}

VF_TEST(opening_and_disposing_keeps_no_memory) {
    vf_fake_allocator *memory = vf_fake_allocator_new(NULL);
    vf_factory *factory =
        vf_factory_new(&(vf_factory_options){.allocator = vf_fake_allocator_resource(memory)});
    size_t after_first = 0;
    for (int round = 0; round < 100; round++) {
        vf_fs fs;
        VF_ASSERT_EQ(vf_system_fs_open(factory, ".", &fs), 0);
        VF_ASSERT_OK(vf_fs_dispose(fs));
        if (round == 0) after_first = vf_fake_allocator_counts(memory).live_bytes;
    }
    VF_ASSERT_EQ(vf_fake_allocator_counts(memory).live_bytes, after_first);
    vf_factory_free(factory);
}
