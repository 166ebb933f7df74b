/* Unmodified SQLite, under every I/O fault and under power cuts. */
#include <vfake/test.h>

#include "ledger.h"
#include "vfs.h"

VF_SUITE("ecosystem.sqlite");

static vf_fake_fs *watched_fake(const vf_fake_fs_options *options) {
    vf_fake_fs *fake = vf_fake_fs_new(options);
    vf_power_watch(fake);
    return fake;
}

static ledger_health health_of(vf_fs fs, size_t acknowledged) {
    return ledger_check("ledger", vfs_over(fs), acknowledged);
}

/* Gives the number of states. */
static size_t check_power_cuts(const char *synchronous, size_t found[LEDGER_WRONG_ROWS + 1]) {
    vf_fake_fs *fake = watched_fake(NULL);
    VF_ASSERT_EQ(ledger_run(fake, synchronous, 12), 12);
    size_t states = 0;
    VF_POWER_CUTS(cut, fake, .limit = 12000) {
        const ledger_health health = health_of(cut->fs, cut->acknowledged);
        if (found)
            found[health]++;
        else
            VF_ASSERT_EQ(health, LEDGER_SOUND);
        states++;
    }
    return states;
}

VF_TEST(extra_survives_ten_thousand_power_cuts, .timeout = 300) {
    VF_ASSERT_GE(check_power_cuts("EXTRA", NULL), 10000);
}

VF_TEST(off_is_found_damaged, .timeout = 300) {
    size_t found[LEDGER_WRONG_ROWS + 1] = {0};
    check_power_cuts("OFF", found);
    VF_ASSERT_GT(found[LEDGER_CORRUPT], 0);
    VF_ASSERT_GT(found[LEDGER_LOST_COMMIT], 0);
    VF_ASSERT_GT(found[LEDGER_SOUND], 0);
}

/* FULL does not sync the folder after deleting the journal, which may then come back. */
VF_TEST(full_is_never_damaged_but_can_lose_its_last_commit, .timeout = 300) {
    size_t found[LEDGER_WRONG_ROWS + 1] = {0};
    check_power_cuts("FULL", found);
    VF_ASSERT_EQ(found[LEDGER_CORRUPT] + found[LEDGER_WRONG_ROWS], 0);
    VF_ASSERT_GT(found[LEDGER_LOST_COMMIT], 0);
}

VF_TEST(extra_survives_every_io_fault, .sweep = true) {
    vf_fake_fs *fake = watched_fake(NULL);
    const size_t acknowledged = ledger_run(fake, "EXTRA", 6);
    vf_faults_pause();
    if (!vf_faulted()) VF_ASSERT_EQ(acknowledged, 6);
    VF_ASSERT_EQ(health_of(vf_fake_fs_resource(fake), acknowledged), LEDGER_SOUND);
}

VF_TEST(extra_survives_a_fault_and_then_a_power_cut, .sweep = true) {
    vf_fake_fs *fake = watched_fake(NULL);
    ledger_run(fake, "EXTRA", 2);
    vf_faults_pause();
    VF_POWER_CUTS(cut, fake, .limit = 60) {
        VF_ASSERT_EQ(health_of(cut->fs, cut->acknowledged), LEDGER_SOUND);
    }
}

VF_TEST(extra_survives_a_power_cut_during_its_recovery, .timeout = 300) {
    vf_fake_fs *fake = watched_fake(NULL);
    VF_ASSERT_EQ(ledger_run(fake, "EXTRA", 3), 3);
    VF_POWER_CUTS(cut, fake, .limit = 100) {
        vf_power_watch(cut->fake);
        VF_ASSERT_EQ(health_of(cut->fs, cut->acknowledged), LEDGER_SOUND);
        VF_POWER_CUTS(again, cut->fake, .limit = 30) {
            VF_ASSERT_EQ(health_of(again->fs, cut->acknowledged), LEDGER_SOUND);
        }
    }
}

VF_TEST(extra_survives_a_full_disk_and_short_transfers) {
    vf_fake_fs *fake =
        watched_fake(&(vf_fake_fs_options){.quota = 80000, .max_read = 1000, .max_write = 700});
    const size_t acknowledged = ledger_run(fake, "EXTRA", MOST_TRANSACTIONS);
    VF_ASSERT_GT(acknowledged, 0);
    VF_ASSERT_LT(acknowledged, MOST_TRANSACTIONS);
    VF_ASSERT_EQ(health_of(vf_fake_fs_resource(fake), acknowledged), LEDGER_SOUND);
}
