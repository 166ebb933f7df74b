/* What a round is given, and how a loop is misused. */
#include <vfake/fakes/clock.h>
#include <vfake/test.h>

#include <string.h>

#include "states.h"
#include "support/failure.h"

VF_SUITE("unit.power.rounds");

static vf_fake_clock *clock;
static vf_fake_fs *fake;
static vf_fs fs;
static size_t changes_heard;

static void count_change(const vf_fs_change *change, void *context) {
    (void)change;
    (void)context;
    changes_heard++;
}

VF_BEFORE_EACH {
    clock = vf_fake_clock_new(&(vf_fake_clock_options){.wall = 1});
    fake = vf_fake_fs_new(&(vf_fake_fs_options){.clock = vf_fake_clock_resource(clock),
                                                .folder = "home",
                                                .quota = 2000,
                                                .on_change = count_change});
    fs = vf_fake_fs_resource(fake);
    vf_fake_fs_put(fake, "f", "ab");
    vf_power_watch(fake);
    vf_fake_clock_advance(clock, 1);
}

static size_t count_states(size_t sector) {
    size_t count = 0;
    VF_POWER_CUTS(cut, fake, .sector = sector) {
        VF_ASSERT_EXISTS(cut->fs, "/home/f");
        count += !cut->acknowledged;
    }
    return count;
}

VF_TEST(a_sector_has_512_bytes_or_any_number_asked_for) {
    truncate_to(fs, "f", 1024);
    vf_power_watch(fake);
    write_at(fs, "f", 511, "XY");
    VF_ASSERT_EQ(count_states(0), 4);
    VF_ASSERT_EQ(count_states(SIZE_MAX), 2);
}

VF_TEST(a_state_has_the_options_but_no_listener_and_no_earlier_plan) {
    write_at(fs, "f", 0, "X");
    const size_t heard = changes_heard;
    const char *large = memset(vf_alloc(2000), 'x', 2000);
    VF_POWER_CUTS(cut, fake) {
        VF_ASSERT_EQ(vf_fs_write_file(cut->fs, "g", large, 2000), -ENOSPC);
        vf_fake_fs_fail(cut->fake, "open", .times = VF_EVERY_TIME);
        VF_ASSERT_EQ(sync_path(cut->fs, "f"), -EIO);
    }
    VF_ASSERT_EQ(changes_heard, heard);
}

/* Such as "1:644 ", for each state. */
static const char *times_and_modes(const char *path) {
    const char *seen = "";
    VF_POWER_CUTS(cut, fake) {
        vf_stat status = {0};
        if (cut->acknowledged) continue;
        vf_fs_lstat(cut->fs, path, &status);
        seen = vf_format("%s%d:%o ", seen, (int)status.modified, status.mode);
    }
    return seen;
}

VF_TEST(a_kept_change_brings_its_time, .variants = "write,truncate") {
    if (*vf_variant() == 'w')
        write_at(fs, "f", 0, "X");
    else
        truncate_to(fs, "f", 1);
    vf_fake_clock_advance(clock, 1);
    vf_fs_chmod(fs, "f", 0600);
    VF_ASSERT_EQ(times_and_modes("f"), "1:644 1:600 2:644 2:600 ");
}

VF_TEST(a_kept_name_brings_its_time_and_its_folders) {
    vf_fs_mkdir(fs, "d");
    VF_ASSERT_EQ(times_and_modes("d"), "0:0 2:755 ");
    VF_ASSERT_EQ(times_and_modes("."), "1:755 2:755 ");
}

VF_TEST(a_kept_time_does_not_bring_a_mode_from_a_lost_write) {
    vf_fs_chmod(fs, "f", 04644);
    vf_power_watch(fake);
    write_at(fs, "f", 0, "X");
    vf_fs_set_modified(fs, "f", 7);
    VF_ASSERT_EQ(times_and_modes("f"), "1:4644 7:4644 2:644 7:644 ");
}

VF_TEST(misuse_panics) {
    VF_ASSERT_PANICS(VF_ERR_INVALID, vf_power_acknowledge(vf_fake_fs_new(NULL)));
    VF_ASSERT_PANICS(VF_ERR_INVALID, states_of(NULL, 0));
    write_at(fs, "f", 0, "X");
    vf_fake_fs **state = VF_NEW(vf_fake_fs *);
    VF_POWER_CUTS(cut, fake) {
        VF_ASSERT_PANICS(VF_ERR_IN_USE, vf_power_watch(fake));
        VF_ASSERT_EQ(vf_fake_fs_used(*state = cut->fake), 2);
    }
    VF_ASSERT_EQ(count_states(0), 2, "the refused watch changed nothing");
    VF_ASSERT_PANICS(VF_ERR_DISPOSED, vf_power_watch(*state));
    VF_ASSERT_PANICS(VF_ERR_INVALID, vf_power_acknowledge(*state));
    VF_ASSERT_EQ(vf_fake_fs_used(*state), 0);
}

static void loop_once(void) { count_states(0); }

VF_TEST(syncs_and_acknowledgements_alone_are_nothing_to_cut) {
    sync_path(fs, "f");
    vf_power_acknowledge(fake);
    const char *report = failure_of(loop_once);
    VF_ASSERT_CONTAINS(report, "has nothing to cut");
    VF_ASSERT_LACKS(report, "in the state after");
}

VF_TEST(a_workload_that_a_fault_stopped_may_have_nothing_to_cut, .sweep = true) {
    const int error = vf_fs_mkdir(fs, "d");
    VF_POWER_CUTS(cut, fake) {
        if (!error) VF_ASSERT_EXISTS(cut->fs, "f");
    }
    VF_ASSERT_EQ(error != 0, vf_faulted());
}

static void loop_within_a_loop(void) {
    VF_POWER_CUTS(cut, fake) {
        VF_ASSERT_EQ(count_states(0), 2);
        VF_ASSERT_DISPOSED(cut->fs);
    }
}

VF_TEST(a_second_loop_over_one_fake_ends_the_first_and_fails) {
    write_at(fs, "f", 0, "X");
    const char *report = failure_of(loop_within_a_loop);
    VF_ASSERT_CONTAINS(report, "was left in round 1");
    VF_ASSERT_LACKS(report, "in the state after");
    VF_ASSERT_LACKS(report, "checked no state");
    VF_ASSERT_LACKS(report, "VF_ASSERT");
}

VF_TEST(a_huge_truncation_is_one_small_step) {
    VF_ASSERT_EQ(truncate_to(fs, "f", INT64_C(1) << 60), 0);
    VF_ASSERT_EQ(count_states(0), 2);
}

VF_TEST(the_longest_names_are_recorded_whole) {
    const char *name = memset(vf_alloc(VF_NAME_MAX + 1), 'x', VF_NAME_MAX);
    vf_fs_rename(fs, "f", name);
    vf_fs_rename(fs, name, "g");
    VF_ASSERT_EQ(states_of(fake, 0), vf_format("[f=ab][g=ab][%s=ab]", name));
}

VF_TEST(each_watch_starts_from_all_that_came_before_it) {
    vf_file removed;
    VF_ASSERT_EQ(vf_fs_open(fs, "removed", VF_OPEN_WRITE | VF_OPEN_CREATE, &removed), 0);
    vf_fs_unlink(fs, "removed");
    for (int i = 0; i < 30000; i++) { /* Were each watch to slow the fake, this would time out. */
        vf_power_watch(fake);
        vf_fs_write_file(fs, "new", i % 2 ? "odd" : "two", 3);
        vf_fs_rename(fs, "new", "f");
        vf_file_pwrite(removed, "12345", 5, 0);
    }
    vf_power_watch(fake);
    VF_ASSERT_EQ(vf_fake_fs_used(fake), 8);
    vf_file_close(removed);
    VF_ASSERT_EQ(vf_fake_fs_used(fake), 3);
    vf_fs_unlink(fs, "f");
    VF_ASSERT_EQ(states_of(fake, 0), "[][f=odd]");
    VF_POWER_CUTS(cut, fake) {
        VF_ASSERT_EQ(vf_fake_fs_used(cut->fake), *describe_files(cut->fs, false) ? 3 : 0);
    }
}
