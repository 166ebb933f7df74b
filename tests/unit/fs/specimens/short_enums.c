/* This is built with -fshort-enums, and the libraries are not. */
#include <vfake/fakes/fs.h>
#include <vfake/test.h>

static void keep_change(const vf_fs_change *change, void *kind) {
    *(vf_fs_change_kind *)kind = change->kind;
}

VF_TEST(enums_have_the_size_that_the_library_gives_them) {
    vf_fs_change_kind *kind = VF_NEW(vf_fs_change_kind);
    const vf_fs fs = vf_fake_fs_resource(
        vf_fake_fs_new(&(vf_fake_fs_options){.on_change = keep_change, .context = kind}));
    vf_stat status;
    VF_ASSERT_EQ(vf_fs_mkdir(fs, "d"), 0);
    VF_ASSERT_EQ(vf_fs_stat(fs, "d", &status), 0);
    VF_ASSERT_EQ(*kind, VF_FS_MKDIR);
    VF_ASSERT_EQ(status.type, VF_FOLDER);
    VF_ASSERT_EQ(status.mode, 0755);
    VF_ASSERT_EQ(sizeof status.type + sizeof *kind + sizeof(vf_seek_origin), 12);
}
