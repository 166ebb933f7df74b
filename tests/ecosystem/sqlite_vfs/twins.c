/* SQLite on a twin of the kernel's file system and the fake, which must answer each call alike. */
#include <vfake/fakes/twins.h>
#include <vfake/test.h>

#include <stdlib.h>

#include "ledger.h"
#include "support/shell.h"
#include "vfs.h"

VF_SUITE("ecosystem.sqlite.twins");

static vf_fs real;

static void free_factory(void *factory) { vf_factory_free(factory); }

VF_BEFORE_EACH {
    vf_factory *factory = vf_factory_new(NULL);
    vf_defer(free_factory, factory);
    VF_ASSERT_EQ(vf_system_fs_open(factory, scratch_folder(), &real), 0);
}

VF_TEST(agree_on_transactions, .variants = "DELETE,TRUNCATE,PERSIST", .timeout = 120) {
    vf_fake_fs *fake = vf_fake_fs_new(NULL);
    const vf_fs both = vf_fs_twin_new(real, vf_fake_fs_resource(fake));
    const char *settings = vf_format("EXTRA; PRAGMA journal_mode = %s", vf_variant());
    vf_power_watch(fake);
    VF_ASSERT_EQ(ledger_run_on(both, fake, settings, 20), 20);
    VF_ASSERT_EQ(ledger_check("ledger", vfs_over(both), 20), LEDGER_SOUND);
    VF_ASSERT_EQ(ledger_check("ledger", vfs_over(vf_fake_fs_resource(fake)), 20), LEDGER_SOUND);
}

/* Says whether the state has the file. */
static bool copy_to_real(vf_fs state, const char *name) {
    vf_contents contents;
    vf_fs_unlink(real, name);
    if (vf_fs_read_file(state, name, &contents) != 0) return false;
    const int error = vf_fs_write_file(real, name, contents.bytes, contents.size);
    free(contents.bytes);
    VF_ASSERT_EQ(error, 0);
    return true;
}

VF_TEST(agree_on_recoveries_from_power_cuts, .timeout = 300) {
    vf_fake_fs *fake = vf_fake_fs_new(NULL);
    vf_power_watch(fake);
    VF_ASSERT_EQ(ledger_run(fake, "EXTRA", 3), 3);
    size_t journals = 0;
    VF_POWER_CUTS(cut, fake, .limit = 150) {
        copy_to_real(cut->fs, "ledger");
        journals += copy_to_real(cut->fs, "ledger-journal");
        const vf_fs both = vf_fs_twin_new(real, cut->fs);
        VF_ASSERT_EQ(ledger_check("ledger", vfs_over(both), cut->acknowledged), LEDGER_SOUND);
    }
    VF_ASSERT_GT(journals, 50);
}
