/* What a failed sync leaves, and what a workload has promised by ending. */
#include <vfake/test.h>

#include "fixture.h"

VF_SUITE("unit.power.failures");

VF_TEST(a_failed_sync_keeps_nothing) {
    start_with("f", "a");
    write_at(fs, "f", 0, "X");
    vf_fake_fs_fail(fake, "sync");
    VF_ASSERT_EQ(sync_path(fs, "f"), -EIO);
    vf_power_acknowledge(fake);
    VF_ASSERT_EQ(states_of(fake, 1), "[f=X][f=a]");
}

static void fail_a_sync(const char *path, int error) {
    vf_fake_fs_fail(fake, "sync", .error = error);
    VF_ASSERT_EQ(sync_path(fs, path), -error);
}

static const char *states_after_syncing(const char *path) {
    VF_ASSERT_EQ(sync_path(fs, path), 0);
    vf_power_acknowledge(fake);
    return states_of(fake, 1);
}

VF_TEST(a_retried_sync_saves_only_the_sectors_that_were_written_again) {
    start_with("f", "abcd");
    write_at(fs, "f", 0, "WXYZ");
    fail_a_sync("f", EIO);
    write_at(fs, "f", 3, "!");
    VF_ASSERT_EQ(states_after_syncing("f"), "[f=WXY!][f=abY!]");
}

VF_TEST(a_retried_sync_saves_an_appends_size_but_not_its_data) {
    start_with("f", "");
    write_at(fs, "f", 0, "abc");
    fail_a_sync("f", ENOSPC);
    VF_ASSERT_EQ(states_after_syncing("f"), "[f=...][f=..c][f=ab.][f=abc]");
}

VF_TEST(what_a_failed_sync_dropped_never_outlives_a_synced_truncation) {
    start_with("f", "abcdef");
    write_at(fs, "f", 0, "UVWXYZ");
    fail_a_sync("f", EIO);
    truncate_to(fs, "f", 3);
    truncate_to(fs, "f", 6);
    VF_ASSERT_EQ(states_after_syncing("f"), "[f=UVW...][f=abW...]");
}

VF_TEST(a_failed_sync_drops_no_name_and_no_other_files_data) {
    vf_fake_fs_put(fake, "g", "a");
    start_with("f", "a");
    write_at(fs, "f", 0, "X");
    vf_fs_unlink(fs, "f");
    write_at(fs, "g", 0, "Y");
    vf_fake_fs_put(fake, "h", "");
    fail_a_sync("h", EIO);
    fail_a_sync(".", EIO);
    sync_path(fs, ".");
    VF_ASSERT_EQ(states_after_syncing("g"), "[g=Y h=]");
}

VF_TEST(an_interrupted_sync_may_be_retried) {
    start_with("f", "a");
    write_at(fs, "f", 0, "X");
    fail_a_sync("f", EINTR);
    VF_ASSERT_EQ(states_after_syncing("f"), "[f=X]");
}

VF_TEST(the_end_of_a_workload_that_never_acknowledges_counts_as_one_acknowledgement) {
    start_with("f", "a");
    write_at(fs, "f", 0, "X");
    VF_ASSERT_EQ(states_of(fake, 1), "[f=X][f=a]");
    sync_path(fs, "f");
    VF_ASSERT_EQ(states_of(fake, 1), "[f=X]", "the end has moved");
    vf_power_acknowledge(fake);
    write_at(fs, "f", 0, "Y");
    VF_ASSERT_EQ(states_of(fake, 2), "");
}

VF_TEST(a_workload_that_was_made_to_fail_has_promised_nothing, .variants = "plan,quota,max_open") {
    fake = vf_fake_fs_new(&(vf_fake_fs_options){.quota = 2, .max_open = 1});
    fs = vf_fake_fs_resource(fake);
    vf_power_watch(fake);
    vf_file file, second;
    VF_ASSERT_EQ(vf_fs_open(fs, "f", VF_OPEN_WRITE | VF_OPEN_CREATE, &file), 0);
    if (*vf_variant() == 'p') vf_fake_fs_fail(fake, "write");
    if (*vf_variant() == 'm')
        VF_ASSERT_EQ(vf_fs_open(fs, "f", VF_OPEN_READ, &second), -EMFILE);
    else
        VF_ASSERT_EQ(vf_file_write_all(file, "abc", 3), -ENOSPC);
    vf_file_close(file);
    VF_ASSERT_EQ(states_of(fake, 1), "");
}

VF_TEST(a_workload_that_another_fake_failed_has_promised_nothing) {
    vf_fake_fs *other = vf_fake_fs_new(NULL);
    vf_fake_fs_fail(other, "mkdir");
    vf_power_watch(fake);
    vf_fs_mkdir(fs, "d");
    vf_fs_mkdir(vf_fake_fs_resource(other), "d");
    VF_ASSERT_EQ(states_of(fake, 1), "");
}

VF_TEST(a_workload_that_a_sweep_failed_has_promised_nothing, .sweep = true) {
    vf_power_watch(fake);
    vf_fs_mkdir(fs, "d");
    vf_fault("elsewhere");
    vf_faults_pause();
    VF_ASSERT_EQ(states_of(fake, 1), vf_faulted() ? "" : "[][d/]");
}
