/* What a death test does to the fake counts in the test. */
#include <vfake/test.h>

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "states.h"
#include "support/failure.h"

VF_SUITE("unit.power.deaths");

static vf_fake_fs *fake;
static vf_fs fs;

VF_BEFORE_EACH {
    fake = vf_fake_fs_new(NULL);
    fs = vf_fake_fs_resource(fake);
    vf_fake_fs_put(fake, "f", "ab");
}

static vf_file open_for_writing(const char *path) {
    vf_file file;
    VF_ASSERT_EQ(vf_fs_open(fs, path, VF_OPEN_READ | VF_OPEN_WRITE | VF_OPEN_CREATE, &file), 0);
    return file;
}

static void change_everything(void) {
    vf_fs_mkdir_with(fs, "d", 0700);
    vf_fs_symlink(fs, "f", "l");
    vf_fs_link(fs, "f", "d/g");
    vf_fs_write_file(fs, "new", "xyz", 3);
    vf_fs_rename(fs, "new", "f");
    truncate_to(fs, "d/g", 1);
    vf_fs_chmod(fs, "f", 0600);
    vf_fs_set_modified(fs, "f", 7);
    vf_fake_fs_set_quota(fake, 5);
    vf_file_write(open_for_writing("left open"), "12", 2);
}

VF_TEST(the_changes_of_a_killed_child_are_there_afterwards) {
    VF_ASSERT_DIES(SIGKILL, "", (change_everything(), raise(SIGKILL)));
    VF_ASSERT_EQ(vf_fake_fs_tree(fake),
                 "d/ (mode 700)\n  g \"a\"\nf \"xyz\" (mode 600)\nl -> f\nleft open \"1\"\n");
    vf_stat status;
    VF_ASSERT_EQ(vf_fs_stat(fs, "f", &status), 0);
    VF_ASSERT_EQ(status.modified, 7);
    VF_ASSERT_EQ(vf_fs_write_file(fs, "more", "x", 1), -ENOSPC);
}

static void save_and_die(void) {
    vf_power_watch(fake);
    write_at(fs, "f", 0, "X");
    sync_path(fs, "f");
    vf_power_acknowledge(fake);
    write_at(fs, "f", 1, "Y");
    _exit(3);
}

VF_TEST(power_cuts_follow_a_workload_that_died) {
    VF_ASSERT_EXITS(3, "", save_and_die());
    VF_ASSERT_EQ(states_of(fake, 0), "[f=Xb][f=ab]");
    VF_ASSERT_EQ(states_of(fake, 1), "[f=XY][f=Xb]");
}

VF_TEST(a_sync_that_failed_in_the_child_has_dropped_its_data) {
    vf_power_watch(fake);
    write_at(fs, "f", 0, "X");
    vf_fake_fs_fail(fake, "sync");
    VF_ASSERT_EXITS(EIO, "", _exit(-sync_path(fs, "f")));
    VF_ASSERT_EQ(sync_path(fs, "f"), 0);
    vf_power_acknowledge(fake);
    VF_ASSERT_EQ(states_of(fake, 1), "[f=Xb][f=ab]");
}

VF_TEST(a_state_may_be_checked_by_a_death_test_alone) {
    vf_power_watch(fake);
    write_at(fs, "f", 0, "X");
    VF_POWER_CUTS(cut, fake) {
        VF_ASSERT_EXITS(0, "", _exit(sync_path(cut->fs, "f")));
    }
}

VF_TEST(a_file_shares_its_position_and_may_be_closed_on_either_side, .variants = "child,both") {
    const vf_file file = open_for_writing("f");
    VF_ASSERT_EXITS(0, "", (vf_file_write(file, "X", 1), _exit(vf_file_close(file))));
    VF_ASSERT_EQ(vf_file_write(file, "Y", 1), 1);
    VF_ASSERT_FILE(fs, "f", "XY");
    if (*vf_variant() == 'b') VF_ASSERT_EQ(vf_file_close(file), 0);
}

static void write_to_removed_files(vf_file shared) {
    const vf_file own = open_for_writing("f");
    vf_fs_unlink(fs, "f");
    vf_fs_unlink(fs, "shared");
    if (*vf_variant() == 'i') vf_power_watch(fake);
    vf_file_write(own, "X", 1);
    vf_file_write(shared, "xyz", 3);
    _exit(0);
}

VF_TEST(only_the_removed_files_that_the_test_holds_take_room, .variants = "outside,inside") {
    const vf_file shared = open_for_writing("shared");
    if (*vf_variant() == 'o') vf_power_watch(fake);
    VF_ASSERT_EXITS(0, "", write_to_removed_files(shared));
    VF_ASSERT_CONTAINS(states_of(fake, 0), "[]");
    VF_ASSERT_EQ(vf_fake_fs_used(fake), 3);
    vf_power_watch(fake);
    vf_file_close(shared);
    VF_ASSERT_EQ(vf_fake_fs_used(fake), 0);
}

VF_TEST(a_fake_that_the_child_makes_is_its_own) {
    VF_ASSERT_EXITS(0, "", (vf_fake_fs_put(vf_fake_fs_new(NULL), "f", "other"), _exit(0)));
    VF_ASSERT_FILE(fs, "f", "ab");
}

static int to_thread[2], to_child[2];

static void *change_while_the_child_runs(void *written) {
    char byte = 0;
    if (read(to_thread[0], &byte, 1) == 1) vf_fs_unlink(fs, "f");
    /* An assertion here would race with failure_of, so the test checks this after joining. */
    *(ssize_t *)written = write(to_child[1], &byte, 1);
    return NULL;
}

static void race_with_the_thread(void) {
    char byte = 0;
    write_at(fs, "f", 0, "X");
    write_at(fs, "f", 1, "Y");
    _exit(write(to_thread[1], &byte, 1) != 1 || read(to_child[0], &byte, 1) != 1);
}

static void die_racing(void) { VF_ASSERT_EXITS(0, "", race_with_the_thread()); }

VF_TEST(changes_on_both_sides_at_once_are_refused) {
    pthread_t thread;
    ssize_t written = 0;
    VF_ASSERT(pipe(to_thread) == 0 && pipe(to_child) == 0);
    VF_ASSERT_EQ(pthread_create(&thread, NULL, change_while_the_child_runs, &written), 0);
    VF_ASSERT_CONTAINS(failure_of(die_racing), "a death test and another thread changed");
    pthread_join(thread, NULL);
    VF_ASSERT_EQ(written, 1);
    VF_ASSERT_MISSING(fs, "f");
}
