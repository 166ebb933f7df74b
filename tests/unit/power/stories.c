/* The account that a failure gives of its state, word for word. */
#include <vfake/test.h>

#include <string.h>

#include "states.h"
#include "support/failure.h"

VF_SUITE("unit.power.stories");

static vf_fake_fs *fake;
static vf_fs fs;
static const char *bad_state;
static size_t bad_acknowledged;

VF_BEFORE_EACH {
    fake = vf_fake_fs_new(NULL);
    fs = vf_fake_fs_resource(fake);
    vf_fake_fs_put(fake, "f", "ab");
    vf_power_watch(fake);
}

static void fail_in_the_bad_state(void) {
    VF_POWER_CUTS(cut, fake, .sector = 2, .limit = 400) {
        if (cut->acknowledged != bad_acknowledged) continue;
        if (strcmp(describe_files(cut->fs, false), bad_state) != 0) continue;
        vf_fake_fs_put(cut->fake, "recovered", "");
        vf_record_failure(NULL, "bad");
    }
}

static const char *story_of(const char *state, size_t acknowledged) {
    bad_state = state;
    bad_acknowledged = acknowledged;
    const char *report = failure_of(fail_in_the_bad_state);
    VF_ASSERT_CONTAINS(report, vf_format("with %zu acknowledged:\n", acknowledged));
    return strchr(strstr(report, "acknowledged:"), '\n') + 1;
}

VF_TEST(each_kind_of_step_is_named) {
    write_at(fs, "f", 1, "X");
    truncate_to(fs, "f", 1);
    vf_fs_chmod(fs, "f", 0600);
    sync_path(fs, "f");
    vf_fs_mkdir(fs, "d");
    vf_fs_rmdir(fs, "d");
    vf_fs_symlink(fs, "t", "l");
    vf_fs_link(fs, "f", "g");
    vf_fs_rename(fs, "g", "h");
    sync_path(fs, ".");
    vf_fs_unlink(fs, "l");
    vf_fs_set_modified(fs, ".", 1);
    vf_fs_set_modified(fs, "f", 1);
    vf_fs_link(fs, "f", "i");
    vf_power_acknowledge(fake);
    vf_fs_mkdir(fs, "later");
    VF_ASSERT_EQ(story_of("f=a h=a l>t", 1),
                 "    1. write \"f\", 1 byte at 1\n"
                 "    2. truncate \"f\" to 1\n"
                 "    3. chmod \"f\" to 600\n"
                 "    4. sync \"f\"\n"
                 "    5. mkdir \"d\"\n"
                 "    6. rmdir \"d\"\n"
                 "    7. symlink \"t\" as \"l\"\n"
                 "    8. link \"f\" as \"g\"\n"
                 "    9. rename \"g\" to \"h\"\n"
                 "    10. sync \".\"\n"
                 "    11. unlink \"l\": LOST; its folder was not synced\n"
                 "    12. set_modified \".\": LOST; its folder was not synced\n"
                 "    13. set_modified \"f\": LOST; its file was not synced\n"
                 "    14. link \"f\" as \"i\": LOST; its folder was not synced\n"
                 "    15. acknowledge\n"
                 "    -- the power fails, before: mkdir \"later\"\n"
                 "it left:\n"
                 "    f \"a\" (mode 600)\n"
                 "    h \"a\" (mode 600)\n"
                 "    l -> t\n");
}

VF_TEST(a_failed_sync_and_an_unspoken_acknowledgement_are_named) {
    write_at(fs, "f", 0, "X");
    VF_ASSERT_CONTAINS(story_of("f=ab", 1), "2. end, which counts as an acknowledgement");
    vf_fake_fs_fail(fake, "sync");
    sync_path(fs, "f");
    sync_path(fs, "f");
    vf_power_acknowledge(fake);
    VF_ASSERT_CONTAINS(story_of("f=ab", 1),
                       "LOST; a failed sync dropped it, and it was not written again\n"
                       "    2. sync \"f\", which failed\n"
                       "    3. sync \"f\"\n");
}

static const struct {
    const char *name, *state, *fate;
} tears[] = {
    {"whole", "f=aXYZW", "kept, though not synced"},
    {"size_only", "f=ab...", "TORN; the file grew, but none of the data arrived"},
    {"first_lost", "f=abYZW", "TORN; 2 of 3 sectors arrived, but not the one with byte 1"},
    {"two_lost", "f=aX...", "TORN; 1 of 3 sectors arrived, but not the one with byte 2"},
};

VF_TEST_EACH(a_write_is_told_as, tears) {
    write_at(fs, "f", 1, "XYZW");
    VF_ASSERT_CONTAINS(story_of(row->state, 0),
                       vf_format("4 bytes at 1: %s\n    -- the power fails\n", row->fate));
}

VF_TEST(a_write_that_lost_only_its_size_is_told_so) {
    truncate_to(fs, "f", 3);
    sync_path(fs, "f");
    write_at(fs, "f", 2, "XY");
    VF_ASSERT_CONTAINS(story_of("f=abX", 0), "TORN; the data arrived, but not the file's new size");
}

VF_TEST(a_long_story_keeps_its_first_forty_losses_and_its_last_forty_steps) {
    vf_power_acknowledge(fake);
    for (int i = 0; i < 82; i++) vf_fs_chmod(fs, "f", 0600);
    vf_power_acknowledge(fake);
    const char *story = story_of("f=ab", 2);
    VF_ASSERT_EQ(strstr(story, "    ... 1 step, 0 lost or torn\n    2. chmod"), story);
    VF_ASSERT_CONTAINS(story, "    41. chmod \"f\" to 600: LOST; its file was not synced\n"
                              "    ... 3 steps, 3 lost or torn\n"
                              "    45. chmod \"f\" to 600: LOST; its file was not synced\n"
                              "    46. ");
}
