/* Debian's SQLite with its own default VFS. The workload is that of the hand-written VFS's tests.
 */
#include <vfake/fakes/allocator.h>
#include <vfake/redirect.h>
#include <vfake/test.h>

#include "ecosystem/sqlite_vfs/ledger.h"
#include "ecosystem/sqlite_vfs/vfs.h"

VF_SUITE("ecosystem.redirect.sqlite");

static vf_allocator memory;

/* The first check works out the expected rows, which no run of a sweep should repeat. */
VF_BEFORE_EACH {
    VF_ASSERT_EQ(ledger_check(":memory:", NULL, 0), LEDGER_SOUND);
    memory = vf_fake_allocator_resource(vf_fake_allocator_new(NULL));
}

/* The workload asks for the name of a VFS on that file system. NULL is SQLite's default. */
const char *vfs_over(vf_fs fs) {
    vf_redirect(.fs = fs, .allocator = memory);
    return NULL;
}

static size_t run_ledger(vf_fake_fs *fake, const char *synchronous, size_t transactions) {
    vf_power_watch(fake);
    return ledger_run(fake, vf_format("%s; PRAGMA journal_mode = %s", synchronous, vf_variant()),
                      transactions);
}

static ledger_health health_of(vf_fs fs, size_t acknowledged) {
    return ledger_check("ledger", vfs_over(fs), acknowledged);
}

static void survive_faults(vf_fake_fs *fake) {
    const size_t acknowledged = run_ledger(fake, "EXTRA", 2);
    vf_faults_pause();
    if (!vf_faulted()) VF_ASSERT_EQ(acknowledged, 2);
    VF_ASSERT_EQ(health_of(vf_fake_fs_resource(fake), acknowledged), LEDGER_SOUND);
}

#define IN_BOTH_MODES .variants = "DELETE,WAL", .timeout = 300

VF_TEST_WITH((survives_every_allocation_failure, IN_BOTH_MODES, .sweep = true,
              .faults = "allocator"),
             (vf_fake_fs *, fake)) {
    survive_faults(fake);
}

VF_TEST_WITH((survives_every_io_failure, IN_BOTH_MODES, .sweep = true, .faults = "fs"),
             (vf_fake_fs *, fake)) {
    survive_faults(fake);
}

VF_TEST_WITH((survives_power_cuts, IN_BOTH_MODES), (vf_fake_fs *, fake)) {
    VF_ASSERT_EQ(run_ledger(fake, "EXTRA", 6), 6);
    VF_POWER_CUTS(cut, fake, .limit = 2000) {
        VF_ASSERT_EQ(health_of(cut->fs, cut->acknowledged), LEDGER_SOUND);
    }
}

VF_TEST_WITH((is_caught_with_synchronous_off, IN_BOTH_MODES), (vf_fake_fs *, fake)) {
    VF_ASSERT_EQ(run_ledger(fake, "OFF", 6), 6);
    size_t found[LEDGER_WRONG_ROWS + 1] = {0};
    VF_POWER_CUTS(cut, fake, .limit = 500) found[health_of(cut->fs, cut->acknowledged)]++;
    VF_ASSERT_GT(found[LEDGER_CORRUPT], 0);
    VF_ASSERT_GT(found[LEDGER_LOST_COMMIT], 0);
}

VF_TEST_WITH(uses_a_log_and_shared_memory_in_wal_mode, (vf_fs, fs)) {
    vfs_over(fs);
    sqlite3 *writer = NULL, *reader = NULL;
    VF_ASSERT_EQ(sqlite3_open("db", &writer) | sqlite3_open("db", &reader), SQLITE_OK);
    VF_ASSERT_EQ(
        sqlite3_exec(writer, "PRAGMA journal_mode = WAL; CREATE TABLE t(x)", NULL, NULL, NULL),
        SQLITE_OK);
    VF_ASSERT_EQ(sqlite3_exec(reader, "SELECT x FROM t", NULL, NULL, NULL), SQLITE_OK);
    VF_ASSERT_EXISTS(fs, "db-wal");
    VF_ASSERT_EXISTS(fs, "db-shm");
    VF_ASSERT_EQ(sqlite3_close(writer) | sqlite3_close(reader), SQLITE_OK);
}

VF_TEST_WITH(maps_a_database_that_grows, (vf_fs, fs)) {
    vfs_over(fs);
    sqlite3 *db = NULL;
    sqlite3_stmt *check = NULL;
    VF_ASSERT_EQ(sqlite3_open("db", &db), SQLITE_OK);
    VF_ASSERT_EQ(
        sqlite3_exec(db, "PRAGMA mmap_size = 10000000; CREATE TABLE t(x)", NULL, NULL, NULL),
        SQLITE_OK);
    for (int i = 0; i < 20; i++)
        VF_ASSERT_EQ(sqlite3_exec(db, "INSERT INTO t VALUES (randomblob(9000))", NULL, NULL, NULL),
                     SQLITE_OK);
    VF_ASSERT_EQ(sqlite3_prepare_v2(db, "PRAGMA integrity_check", -1, &check, NULL), SQLITE_OK);
    VF_ASSERT_EQ(sqlite3_step(check), SQLITE_ROW);
    VF_ASSERT_EQ((const char *)sqlite3_column_text(check, 0), "ok");
    VF_ASSERT_EQ(sqlite3_finalize(check), SQLITE_OK);
    VF_ASSERT_EQ(sqlite3_close(db), SQLITE_OK);
}
