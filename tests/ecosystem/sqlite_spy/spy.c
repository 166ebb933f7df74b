/* Spies in the slots of SQLite's own vtables, with no casts. */
#include <vfake/mock.h>
#include <vfake/test.h>

#include <sqlite3.h>

#include "support/shell.h"

VF_SUITE("ecosystem.sqlite_spy");

VF_MOCK_FUNCTION(int, vfs_open, (sqlite3_vfs *, self), (const char *, path, VF_STRING),
                 (sqlite3_file *, file), (int, flags), (int *, out_flags));
VF_MOCK_FUNCTION(int, vfs_delete, (sqlite3_vfs *, self), (const char *, path, VF_STRING),
                 (int, sync_folder));
VF_MOCK_FUNCTION(int, vfs_now, (sqlite3_vfs *, self), (sqlite3_int64 *, julian_milliseconds));

VF_MOCK_FUNCTION(void *, mem_malloc, (int, size));
VF_MOCK_FUNCTION(void *, mem_realloc, (void *, block), (int, size));
VF_MOCK_FUNCTION(void, mem_free, (void *, block));

static sqlite3_vfs vfs;
static sqlite3_mem_methods real_memory;
static sqlite3 *db;

VF_BEFORE_EACH {
    VF_ASSERT_EQ(sqlite3_config(SQLITE_CONFIG_GETMALLOC, &real_memory), SQLITE_OK);
    sqlite3_mem_methods memory = real_memory;
    VF_SPY(mem_malloc_mock, memory.xMalloc);
    VF_SPY(mem_realloc_mock, memory.xRealloc);
    VF_SPY(mem_free_mock, memory.xFree);
    memory.xMalloc = mem_malloc;
    memory.xRealloc = mem_realloc;
    memory.xFree = mem_free;
    VF_ASSERT_EQ(sqlite3_config(SQLITE_CONFIG_MALLOC, &memory), SQLITE_OK);

    vfs = *sqlite3_vfs_find(NULL);
    VF_SPY(vfs_open_mock, vfs.xOpen);
    VF_SPY(vfs_delete_mock, vfs.xDelete);
    VF_SPY(vfs_now_mock, vfs.xCurrentTimeInt64);
    vfs.zName = "spy";
    vfs.xOpen = vfs_open;
    vfs.xDelete = vfs_delete;
    vfs.xCurrentTimeInt64 = vfs_now;
    VF_ASSERT_EQ(sqlite3_vfs_register(&vfs, false), SQLITE_OK);
}

static void shut_down(void) {
    sqlite3_close(db);
    db = NULL;
    sqlite3_shutdown();
}

VF_AFTER_EACH {
    sqlite3_vfs_unregister(&vfs);
    shut_down();
    sqlite3_config(SQLITE_CONFIG_MALLOC, &real_memory);
}

static int open_database(const char *path) {
    return sqlite3_open_v2(path, &db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, "spy");
}

static int execute(const char *sql) { return sqlite3_exec(db, sql, NULL, NULL, NULL); }

VF_TEST(a_commit_opens_a_journal_and_then_deletes_it) {
    VF_ASSERT_EQ(open_database(vf_format("%s/shop.db", scratch_folder())), SQLITE_OK);
    VF_ASSERT_EQ(execute("CREATE TABLE item (name)"), SQLITE_OK);
    VF_ASSERT_IN_ORDER(VF_CALLS(vfs_open_mock, .path = VF_CONTAINS("shop.db"), .self = VF_EQ(&vfs)),
                       VF_CALLS(vfs_open_mock, .path = VF_CONTAINS("shop.db-journal")),
                       VF_CALLS(vfs_delete_mock, .path = VF_CONTAINS("shop.db-journal")));
    VF_ASSERT_NO_OTHER_CALLS(vfs_open_mock);
}

VF_TEST(a_journal_that_cannot_be_opened_fails_only_that_commit) {
    VF_STUB(vfs_open_mock, .when.path = VF_CONTAINS("-journal"), .times = 1,
            .returns = SQLITE_CANTOPEN);
    VF_ASSERT_EQ(open_database(vf_format("%s/shop.db", scratch_folder())), SQLITE_OK);
    VF_ASSERT_EQ(execute("CREATE TABLE item (name)"), SQLITE_CANTOPEN);
    VF_ASSERT_EQ(execute("CREATE TABLE item (name)"), SQLITE_OK);
}

VF_TEST(a_stub_sets_the_time) {
    VF_STUB(vfs_now_mock, VF_SETS(julian_milliseconds, 2451545 * 86400000LL), .returns = SQLITE_OK);
    VF_ASSERT_EQ(open_database(":memory:"), SQLITE_OK);
    sqlite3_stmt *query = NULL;
    VF_ASSERT_EQ(sqlite3_prepare_v2(db, "SELECT datetime('now')", -1, &query, NULL), SQLITE_OK);
    VF_ASSERT_EQ(sqlite3_step(query), SQLITE_ROW);
    const char *now = vf_format("%s", sqlite3_column_text(query, 0));
    sqlite3_finalize(query);
    VF_ASSERT_EQ(now, "2000-01-01 12:00:00");
}

VF_TEST(every_block_is_freed) {
    VF_ASSERT_EQ(open_database(":memory:"), SQLITE_OK);
    VF_ASSERT_EQ(execute("CREATE TABLE item (name); INSERT INTO item VALUES ('a')"), SQLITE_OK);
    shut_down();
    VF_ASSERT_GT(mem_malloc_mock.count, 50);
    VF_ASSERT_CALLED(mem_free_mock, mem_malloc_mock.count, .block = VF_NOT_NULL);
}

VF_TEST(any_allocation_may_fail, .sweep = true, .faults = "mem_malloc") {
    VF_STUB(mem_malloc_mock, .fault = true, .returns = NULL);
    int status = open_database(":memory:");
    if (status == SQLITE_OK) status = execute("CREATE TABLE item (name)");
    VF_ASSERT(status == SQLITE_OK || (vf_faulted() && status == SQLITE_NOMEM), "status %d", status);
    shut_down();
    VF_ASSERT_EQ(sqlite3_memory_used(), 0);
}
