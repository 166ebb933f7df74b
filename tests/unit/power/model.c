/* Each rule of docs/power-cuts.md, as the exact set of states that it gives. */
#include <vfake/test.h>

#include "fixture.h"

VF_SUITE("unit.power.model");

VF_TEST(a_write_tears_at_sector_boundaries_in_any_order) {
    start_with("f", "abcd");
    write_at(fs, "f", 1, "XY");
    VF_ASSERT_EQ(states_of(fake, 0), "[f=aXYd][f=aXcd][f=abYd][f=abcd]");
}

VF_TEST(one_sector_keeps_its_writes_in_order) {
    start_with("f", "ab");
    write_at(fs, "f", 0, "X");
    write_at(fs, "f", 1, "Y");
    VF_ASSERT_EQ(states_of(fake, 0), "[f=XY][f=Xb][f=ab]");
}

VF_TEST(a_size_can_come_before_its_data) {
    start_with("f", "");
    write_at(fs, "f", 0, "abc");
    VF_ASSERT_EQ(states_of(fake, 0), "[f=][f=..][f=...][f=..c][f=ab][f=ab.][f=abc]");
}

VF_TEST(a_header_can_come_before_the_append_that_it_counts) {
    start_with("f", "0");
    write_at(fs, "f", 1, "a");
    write_at(fs, "f", 0, "1");
    VF_ASSERT_EQ(states_of(fake, 0), "[f=0][f=0.][f=0a][f=1][f=1a]");
}

VF_TEST(a_write_can_come_before_an_earlier_truncation) {
    start_with("f", "abc");
    truncate_to(fs, "f", 0);
    write_at(fs, "f", 0, "X");
    VF_ASSERT_EQ(states_of(fake, 0), "[f=][f=.][f=X][f=Xbc][f=abc]");
}

VF_TEST(syncing_a_file_keeps_its_data_but_not_its_name) {
    vf_power_watch(fake);
    write_at(fs, "f", 0, "ab");
    sync_path(fs, "f");
    vf_power_acknowledge(fake);
    VF_ASSERT_EQ(states_of(fake, 1), "[][f=ab]");
}

VF_TEST(syncing_a_folder_keeps_its_names_but_not_their_data_or_its_own_name) {
    vf_power_watch(fake);
    vf_fs_mkdir(fs, "d");
    write_at(fs, "d/f", 0, "ab");
    sync_path(fs, "d");
    vf_power_acknowledge(fake);
    VF_ASSERT_EQ(states_of(fake, 1), "[][d/ d/f=][d/ d/f=..][d/ d/f=ab]");
}

VF_TEST(different_names_change_in_any_order) {
    start_with("a", "");
    vf_fs_symlink(fs, "t", "b");
    vf_fs_unlink(fs, "a");
    VF_ASSERT_EQ(states_of(fake, 0), "[][a=][a= b>t][b>t]");
}

VF_TEST(one_name_changes_in_order_so_a_rename_loses_nothing) {
    start_with("log", "x");
    vf_fs_rename(fs, "log", "old");
    vf_fs_mkdir(fs, "log");
    VF_ASSERT_EQ(states_of(fake, 0), "[log/ old=x][log=x][old=x]");
}

VF_TEST(a_sync_keeps_the_earlier_renames_that_it_needs) {
    vf_fake_fs_put(fake, "a/", NULL);
    vf_fake_fs_put(fake, "b/", NULL);
    start_with("f", "x");
    vf_fs_rename(fs, "f", "a/f");
    vf_fs_rename(fs, "a/f", "b/f");
    sync_path(fs, "b");
    vf_power_acknowledge(fake);
    VF_ASSERT_EQ(states_of(fake, 1), "[a/ b/ b/f=x]");
}

VF_TEST(a_folder_goes_only_after_what_emptied_it) {
    start_with("d/f", "x");
    vf_fs_rename(fs, "d/f", "f");
    vf_fs_rmdir(fs, "d");
    VF_ASSERT_EQ(states_of(fake, 0), "[d/ d/f=x][d/ f=x][f=x]");
}

VF_TEST(a_folder_is_replaced_only_after_what_emptied_it) {
    vf_fake_fs_put(fake, "e/", NULL);
    start_with("d/f", "x");
    vf_fs_unlink(fs, "d/f");
    vf_fs_rename(fs, "e", "d");
    VF_ASSERT_EQ(states_of(fake, 0), "[d/][d/ d/f=x e/][d/ e/]");
}

VF_TEST(removals_of_folders_and_renames_of_files_keep_no_order, .variants = "folders,files") {
    const bool folders = vf_variant()[1] == 'o';
    vf_fake_fs_put(fake, folders ? "a/" : "a", NULL);
    start_with(folders ? "b/" : "b", NULL);
    if (folders) {
        vf_fs_rmdir(fs, "a");
        vf_fs_rmdir(fs, "b");
        VF_ASSERT_EQ(states_of(fake, 0), "[][a/][a/ b/][b/]");
    } else {
        vf_fs_rename(fs, "a", "c");
        vf_fs_rename(fs, "b", "d");
        VF_ASSERT_EQ(states_of(fake, 0), "[a= b=][a= d=][b= c=][c= d=]");
    }
}

VF_TEST(a_lost_folder_takes_along_all_that_was_moved_into_it) {
    start_with("e/f", "x");
    vf_fs_mkdir(fs, "d");
    vf_fs_rename(fs, "e", "d/e");
    VF_ASSERT_EQ(states_of(fake, 0), "[][d/ d/e/ d/e/f=x][d/ e/ e/f=x][e/ e/f=x]");
    VF_POWER_CUTS(cut, fake) {
        VF_ASSERT_EQ(vf_fake_fs_used(cut->fake), *describe_files(cut->fs, false) ? 1 : 0);
    }
}

VF_TEST(a_write_can_land_on_a_sector_whose_truncation_was_lost) {
    start_with("f", "abcd");
    truncate_to(fs, "f", 2);
    write_at(fs, "f", 2, "XY");
    VF_ASSERT_EQ(states_of(fake, 0), "[f=ab][f=ab..][f=abXY][f=abcd]");
}

VF_TEST(folders_move_in_order_and_never_form_a_ring) {
    start_with("a/b/", NULL);
    vf_fs_rename(fs, "a/b", "b");
    vf_fs_rename(fs, "a", "b/a");
    VF_ASSERT_EQ(states_of(fake, 0), "[a/ a/b/][a/ b/][b/ b/a/]");
}

VF_TEST(a_mode_and_a_time_need_a_sync) {
    start_with("f", "");
    vf_fs_chmod(fs, "f", 0600);
    vf_fs_set_modified(fs, "f", 5);
    const char *seen = "";
    VF_POWER_CUTS(cut, fake) {
        vf_stat status;
        VF_ASSERT_EQ(vf_fs_stat(cut->fs, "f", &status), 0);
        if (cut->acknowledged) continue;
        seen = vf_format("%s%zu:%o,%d ", seen, cut->steps, status.mode, status.modified == 5);
    }
    VF_ASSERT_EQ(seen, "0:644,0 1:600,0 2:600,1 ");
}

VF_TEST(files_may_be_open_when_the_watch_begins) {
    vf_file named, nameless;
    vf_fake_fs_put(fake, "f", "a");
    vf_fake_fs_put(fake, "gone", "12345");
    VF_ASSERT_EQ(vf_fs_open(fs, "f", VF_OPEN_WRITE, &named), 0);
    VF_ASSERT_EQ(vf_fs_open(fs, "gone", VF_OPEN_WRITE, &nameless), 0);
    vf_fs_unlink(fs, "gone");
    vf_power_watch(fake);
    vf_file_write(named, "X", 1);
    vf_file_write(nameless, "X", 1);
    VF_ASSERT_EQ(states_of(fake, 0), "[f=X][f=a]");
    VF_POWER_CUTS(cut, fake) {
        VF_ASSERT_EQ(vf_fake_fs_used(cut->fake), 1);
    }
    vf_file_close(named);
    vf_file_close(nameless);
}

VF_TEST(a_recovery_can_be_cut_too) {
    start_with("f", "a");
    write_at(fs, "f", 0, "b");
    const char *seen = "";
    VF_POWER_CUTS(cut, fake) {
        if (cut->acknowledged) continue;
        vf_power_watch(cut->fake);
        vf_fs_rename(cut->fs, "f", "g");
        seen = vf_format("%s%s", seen, states_of(cut->fake, 0));
    }
    VF_ASSERT_EQ(seen, "[f=a][g=a][f=b][g=b]");
}

VF_TEST(a_state_is_disposed_when_its_round_ends) {
    start_with("f", "a");
    write_at(fs, "f", 0, "b");
    vf_fs *previous = VF_NEW(vf_fs);
    VF_POWER_CUTS(cut, fake) {
        if (cut->number > 1) VF_ASSERT_DISPOSED(*previous);
        *previous = cut->fs;
        VF_ASSERT_EXISTS(cut->fs, "f");
        VF_ASSERT_PANICS(VF_ERR_IN_USE, vf_power_watch(fake));
    }
    VF_ASSERT_PANICS(VF_ERR_DISPOSED, vf_fs_mkdir(*previous, "d"));
    VF_ASSERT_CONTAINS(vf_last_error(), "a crash state lasts for one round");
}

VF_TEST(a_move_between_folders_needs_a_sync_of_the_new_one) {
    vf_fake_fs_put(fake, "to/", "");
    start_with("from/f", "a");
    vf_fs_rename(fs, "from/f", "to/f");
    sync_path(fs, "from");
    vf_power_acknowledge(fake);
    sync_path(fs, "to");
    vf_power_acknowledge(fake);
    VF_ASSERT_EQ(states_of(fake, 1), "[from/ from/f=a to/][from/ to/ to/f=a]");
    VF_ASSERT_EQ(states_of(fake, 2), "[from/ to/ to/f=a]");
}

VF_TEST(a_sample_has_the_cut_after_each_step_with_nothing_lost) {
    enum { STEPS = 40 };
    vf_power_watch(fake);
    for (int step = 0; step < STEPS; step++) vf_fs_mkdir(fs, vf_format("%d", step));
    bool seen[STEPS + 1] = {0};
    VF_POWER_CUTS(cut, fake, .limit = 200) {
        vf_stat status;
        size_t kept = 0;
        while (vf_fs_stat(cut->fs, vf_format("%zu", kept), &status) == 0) kept++;
        seen[kept] |= kept == cut->steps;
    }
    VF_ASSERT_ARRAY_LACKS(seen, STEPS + 1, false);
}
