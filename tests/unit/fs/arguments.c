/* How the assertions about files take their arguments. */
#include <vfake/fakes/power.h>
#include <vfake/test.h>

#include "support/shell.h"

VF_SUITE("unit.fs.arguments");

static vf_fake_fs *fake;
static const char *order;

VF_BEFORE_EACH {
    fake = vf_fake_fs_new(NULL);
    order = "";
    vf_fake_fs_put(fake, "ab", "cd");
}

static const char *noted(const char *text) {
    order = vf_format("%s%s ", order, text);
    return text;
}

static vf_fs noted_fs(void) { return noted("fs"), vf_fake_fs_resource(fake); }

static size_t noted_size(void) { return noted("size"), 2; }

VF_TEST(they_run_once_from_left_to_right) {
    VF_ASSERT_EXISTS(noted_fs(), noted("ab"));
    VF_ASSERT_MISSING(noted_fs(), noted("no"), "%s", noted("note"));
    VF_ASSERT_FILE(noted_fs(), noted("ab"), noted("cd"));
    VF_ASSERT_FILE_BYTES(noted_fs(), noted("ab"), noted("cd"), noted_size());
    VF_ASSERT_EQ(order, "fs ab fs no fs ab cd fs ab cd size ");
}

VF_TEST(a_char_array_is_not_read_past_its_size) {
    const struct { char path[2], text[2], more[2]; } full = {{'a', 'b'}, {'c', 'd'}, "e"};
    VF_ASSERT_FILE(vf_fake_fs_resource(fake), full.path, full.text);
}

VF_TEST(they_may_hold_compound_literals) {
    VF_ASSERT_FILE((vf_fs[]){vf_fake_fs_resource(fake)}[0], (char[]){"ab"},
                   ((char[]){'c', 'd', 0}));
    VF_ASSERT_FILE_BYTES(vf_fake_fs_resource(fake), "ab", ((char[]){'c', 'd'}), (size_t){2});
    vf_power_watch(fake);
    vf_fake_fs_put(fake, "new", "");
    VF_POWER_CUTS(cut, (vf_fake_fs *[]){fake}[0], .limit = (size_t){9}) {
        VF_ASSERT_EXISTS(cut->fs, "ab");
    }
}

VF_TEST(short_enums_change_nothing) {
    const shell_result run = shell(SPECIMEN("unit/fs", "short_enums"));
    VF_ASSERT_EQ(run.status, 0, "%s", run.output);
}
