/* Spies on SQLite's VFS and on the methods of its files, both at once. */
#include <vfake/mock.h>
#include <vfake/test.h>

#include <sqlite3.h>

#include "support/shell.h"

VF_SUITE("ecosystem.sqlite_spy.tables");

VF_MOCK_TABLE(vfs, sqlite3_vfs, self,
              (int, xOpen, (sqlite3_vfs *, self), (const char *, path), (sqlite3_file *, file),
               (int, flags), (int *, out_flags)),
              (int, xDelete, (sqlite3_vfs *, self), (const char *, path, VF_STRING), (int, sync)));

VF_MOCK_TABLE(io, sqlite3_io_methods, self->pMethods,
              (int, xRead, (sqlite3_file *, file), (void *, data), (int, size),
               (sqlite3_int64, offset)),
              (int, xWrite, (sqlite3_file *, file), (const void *, data, VF_BYTES(size)),
               (int, size), (sqlite3_int64, offset)),
              (int, xSync, (sqlite3_file *, file), (int, flags)),
              (int, xLock, (sqlite3_file *, file), (int, level)),
              (int, xShmUnmap, (sqlite3_file *, file), (int, deletes)));

static sqlite3_vfs *real;
static vfs_mock *files;
static io_mock *database, *journal;

/* A database and a journal have different real tables: only the first takes locks. */
static int open_spied(sqlite3_vfs *self, const char *path, sqlite3_file *file, int flags,
                      int *out_flags) {
    (void)self;
    const int status = real->xOpen(real, path, file, flags, out_flags);
    if (!file->pMethods) return status;
    io_mock *spy = io_spy_new(file->pMethods);
    VF_FAULT_ALL(spy, SQLITE_IOERR);
    *(flags & SQLITE_OPEN_MAIN_DB ? &database : &journal) = spy;
    file->pMethods = &spy->impl;
    return status;
}

static const char *shop(void) { return vf_format("%s/shop.db", scratch_folder()); }

static int run_on_shop(const char *vfs, const char *sql, int *number) {
    sqlite3 *db = NULL;
    sqlite3_stmt *statement = NULL;
    int status = sqlite3_open_v2(shop(), &db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, vfs);
    if (status == SQLITE_OK) status = sqlite3_prepare_v2(db, sql, -1, &statement, NULL);
    if (status == SQLITE_OK) status = sqlite3_step(statement);
    if (status == SQLITE_ROW && number) *number = sqlite3_column_int(statement, 0);
    sqlite3_finalize(statement);
    VF_ASSERT_EQ(sqlite3_close(db), SQLITE_OK);
    return status;
}

VF_BEFORE_EACH {
    VF_ASSERT_EQ(run_on_shop(NULL, "CREATE TABLE item (name)", NULL), SQLITE_DONE);
    real = sqlite3_vfs_find(NULL);
    files = vfs_spy_new(real);
    files->impl.zName = "spy";
    VF_STUB(files->xOpen, .does = open_spied);
    VF_ASSERT_EQ(sqlite3_vfs_register(&files->impl, false), SQLITE_OK);
}

VF_AFTER_EACH {
    sqlite3_vfs_unregister(&files->impl);
    sqlite3_shutdown();
}

static int insert_two(const char *vfs) {
    return run_on_shop(vfs, "INSERT INTO item VALUES ('a'), ('b')", NULL);
}

VF_TEST(a_commit_syncs_the_journal_before_it_writes_the_database) {
    VF_ASSERT_EQ(insert_two("spy"), SQLITE_DONE);
    VF_ASSERT_IN_ORDER(VF_CALLS(journal->xSync), VF_CALLS(database->xWrite),
                       VF_CALLS(database->xSync),
                       VF_CALLS(files->xDelete, .path = VF_CONTAINS("-journal")));
    VF_ASSERT_CALLED(journal->xLock, 0);
    VF_ASSERT_CALLED(database->xLock, 1, .level = VF_EQ(SQLITE_LOCK_EXCLUSIVE));
    VF_ASSERT_EQ(insert_two(NULL), SQLITE_DONE);
}

VF_TEST(a_commit_is_whole_or_absent_whatever_fails, .sweep = true) {
    VF_FAULT_ALL(files, SQLITE_IOERR);
    const int status = insert_two("spy");
    VF_ASSERT(status == SQLITE_DONE || vf_faulted(), "status %d", status);
    int rows = -1;
    VF_ASSERT_EQ(run_on_shop(NULL, "SELECT count(*) FROM item", &rows), SQLITE_ROW);
    VF_ASSERT_EQ(rows, status == SQLITE_DONE ? 2 : 0);
    VF_ASSERT_EQ(insert_two(NULL), SQLITE_DONE);
}
