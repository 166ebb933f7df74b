#include <vfake/fakes/fs.h>
#include <vfake/fakes/twins.h>
#include <vfake/test.h>

#include "store.h"
#include "support/growth.h"

VF_SUITE("unit.twin.memory");

static store both;
static vf_fs both_disks;

static int ignore_name(const char *name, void *context) { return (void)name, (void)context, 0; }

static void call_with_buffers(void) {
    char buffer[100];
    cursor opened = {0};
    store_get(both, buffer, sizeof buffer);
    store_open(both, 1, &opened);
    store_owns(both, opened, &opened, 1);
    vf_fs_list(both_disks, ".", ignore_name, NULL);
}

VF_TEST(calls_leave_nothing_behind) {
    vf_fake_fs *one = vf_fake_fs_new(NULL), *other = vf_fake_fs_new(NULL);
    vf_fake_fs_put(one, "f", ""), vf_fake_fs_put(other, "f", "");
    both_disks = vf_fs_twin_new(vf_fake_fs_resource(one), vf_fake_fs_resource(other));
    both = drifting_in("");
    assert_leaves_no_memory(call_with_buffers, 5000);
}
