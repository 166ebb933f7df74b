#include <stdlib.h>

#include <vfake/fakes/fs.h>
#include <vfake/redirect.h>
#include <vfake/test.h>

static _Noreturn void give_up(void) { exit(3); }

VF_TEST_WITH(exits, (vf_fs, fs), (vf_fake_fs *, fake)) {
    const char *before = vf_fake_fs_tree(fake);
    vf_redirect(.fs = fs);
    VF_ASSERT_EXITS(3, "", give_up());
    VF_ASSERT_EQ(vf_fake_fs_tree(fake), before);
}
