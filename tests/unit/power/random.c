/* What must hold for the crash states of any workload. */
#include <vfake/test.h>

#include <string.h>

#include "states.h"

VF_SUITE("unit.power.random");

enum { STEPS = 7, MOST_STATES = 20000 };

static uint64_t choices;

static int64_t below(uint64_t count) { return (int64_t)(vf_hash_number(++choices) % count); }

static const char *const paths[] = {"a", "b", "d", "e", "d/a", "d/e", "e/a", "e/d", "d/e/a", "."};
enum { PATH_COUNT = sizeof paths / sizeof *paths };

static int try_a_step(vf_fs fs) {
    const char *path = paths[below(PATH_COUNT)], *other = paths[below(PATH_COUNT)];
    const char *text = &"xyz"[below(3)];
    switch (below(10)) {
    case 0: return write_at(fs, path, below(4), text);
    case 1: return truncate_to(fs, path, below(5));
    case 2: return vf_fs_mkdir(fs, path);
    case 3: return vf_fs_rmdir(fs, path);
    case 4: return vf_fs_unlink(fs, path);
    case 5: return vf_fs_link(fs, path, other);
    case 6: return sync_path(fs, path);
    case 7: return below(4) ? -1 : vf_fs_chmod(fs, path, 0700);
    default: return vf_fs_rename(fs, path, other);
    }
}

typedef struct {
    vf_fs fs;
    const char *folder;
} folder_visit;

static int sync_all_below(const char *name, void *context) {
    const folder_visit *parent = context;
    folder_visit self = {parent->fs, vf_format("%s/%s", parent->folder, name)};
    VF_ASSERT_EQ(sync_path(self.fs, self.folder), 0);
    vf_fs_list(self.fs, self.folder, sync_all_below, &self);
    return 0;
}

static int remove_all_below(const char *name, void *context) {
    const folder_visit *parent = context;
    folder_visit self = {parent->fs, vf_format("%s/%s", parent->folder, name)};
    if (vf_fs_unlink(self.fs, self.folder) == 0) return 0;
    VF_ASSERT_EQ(vf_fs_list(self.fs, self.folder, remove_all_below, &self), 0);
    return vf_fs_rmdir(self.fs, self.folder);
}

static const char *state_now(vf_fs fs, size_t acknowledged) {
    vf_stat root;
    VF_ASSERT_EQ(vf_fs_stat(fs, ".", &root), 0);
    return vf_format("%zu: %o %s", acknowledged, root.mode, describe_files(fs, true));
}

static void check_a_workload(const char **states) {
    vf_fake_fs *fake = vf_fake_fs_new(NULL);
    const vf_fs fs = vf_fake_fs_resource(fake);
    vf_fake_fs_put(fake, "a", "abc");
    vf_fake_fs_put(fake, "d/e/a", "d");
    vf_power_watch(fake);
    VF_ASSERT_EQ(write_at(fs, "a", 0, "A"), 0);
    const char *passed_through[STEPS];
    size_t acknowledged = 0, count = 0;
    for (int i = 0; i < STEPS; i++) {
        while (try_a_step(fs) != 0) continue;
        passed_through[i] = state_now(fs, acknowledged);
        if (below(5) > 0) continue;
        vf_power_acknowledge(fake);
        acknowledged++;
    }
    sync_all_below(".", &(folder_visit){fs, "."});
    vf_power_acknowledge(fake);
    const char *final = state_now(fs, ++acknowledged);

    VF_POWER_CUTS(cut, fake, .sector = 2, .limit = 1000000) {
        const char *state = state_now(cut->fs, cut->acknowledged);
        if (count < 300) VF_ASSERT_ARRAY_LACKS(states, count, state, "states are distinct");
        if (cut->acknowledged == acknowledged) VF_ASSERT_EQ(state, final, "all was synced");
        VF_ASSERT_LT(count, MOST_STATES);
        states[count++] = state;
        VF_ASSERT_EQ(vf_fs_list(cut->fs, ".", remove_all_below, &(folder_visit){cut->fs, "."}), 0);
        VF_ASSERT_EQ(vf_fake_fs_used(cut->fake), 0, "links and sizes add up");
    }
    for (int i = 0; i < STEPS; i++) VF_ASSERT_ARRAY_CONTAINS(states, count, passed_through[i]);
    VF_ASSERT_EQ(state_now(fs, acknowledged), final, "the workload's files are untouched");

    VF_POWER_CUTS(cut, fake, .sector = 2, .limit = 30) {
        VF_ASSERT_ARRAY_CONTAINS(states, count, state_now(cut->fs, cut->acknowledged),
                                 "a sample is possible");
    }
}

VF_TEST(workloads_leave_distinct_and_sound_states, .timeout = 300) {
    const char **states = vf_alloc(MOST_STATES * sizeof *states);
    for (uint64_t workload = 0; workload < 300; workload++) {
        choices = workload << 32;
        check_a_workload(states);
    }
}

VF_TEST(a_sample_has_its_size_and_finds_a_single_lost_write) {
    enum { WRITES = 200 };
    vf_fake_fs *fake = vf_fake_fs_new(NULL);
    vf_fake_fs_put(fake, "f", memset(vf_alloc(WRITES + 1), 'o', WRITES));
    vf_power_watch(fake);
    for (int i = 0; i < WRITES; i++) write_at(vf_fake_fs_resource(fake), "f", i, "1");
    size_t rounds = 0, single_losses = 0;
    VF_POWER_CUTS(cut, fake, .sector = 1, .limit = 2000) {
        const char *state = describe_files(cut->fs, false), *lost = strchr(state, 'o');
        single_losses += lost && lost[1] && lost == strrchr(state, 'o');
        rounds = cut->number;
    }
    VF_ASSERT_EQ(rounds, 2000);
    VF_ASSERT_GT(single_losses, 20);
}

VF_TEST(a_large_stretch_among_small_ones_is_not_sampled_while_the_total_fits) {
    vf_fake_fs *fake = vf_fake_fs_new(NULL);
    vf_fake_fs_put(fake, "f", "000000");
    vf_power_watch(fake);
    write_at(vf_fake_fs_resource(fake), "f", 0, "111111");
    sync_path(vf_fake_fs_resource(fake), "f");
    for (int i = 0; i < 36; i++) vf_power_acknowledge(fake);
    size_t rounds = 0;
    VF_POWER_CUTS(cut, fake, .sector = 1, .limit = 100) {
        VF_ASSERT_EXISTS(cut->fs, "f");
        rounds++;
    }
    VF_ASSERT_EQ(rounds, 64 + 36);
}

VF_TEST(a_workload_far_past_the_limit_still_gets_torn_states) {
    vf_fake_fs *fake = vf_fake_fs_new(NULL);
    vf_fake_fs_put(fake, "f", "");
    vf_power_watch(fake);
    for (int i = 0; i < 50; i++) {
        write_at(vf_fake_fs_resource(fake), "f", i, "x");
        sync_path(vf_fake_fs_resource(fake), "f");
        vf_power_acknowledge(fake);
    }
    size_t torn = 0;
    VF_POWER_CUTS(cut, fake, .limit = 10) {
        torn += strchr(describe_files(cut->fs, false), '.') != NULL;
    }
    VF_ASSERT_GT(torn, 0);
}
