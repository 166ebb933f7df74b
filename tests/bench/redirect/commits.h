/* The SQLite workload: one row in each commit, with the default settings. */
#ifndef VFAKE_BENCH_REDIRECT_COMMITS_H
#define VFAKE_BENCH_REDIRECT_COMMITS_H

#include <sqlite3.h>
#include <stdbool.h>
#include <stddef.h>

enum { SWEPT_COMMITS = 100 };

/* It stops at the first failure, and gives whether there was none. */
static inline bool make_commits(const char *path, size_t count) {
    sqlite3 *db = NULL;
    sqlite3_stmt *insert = NULL;
    bool works = sqlite3_open(path, &db) == SQLITE_OK &&
                 sqlite3_exec(db, "CREATE TABLE t(x)", NULL, NULL, NULL) == SQLITE_OK &&
                 sqlite3_prepare_v2(db, "INSERT INTO t VALUES (1)", -1, &insert, NULL) == SQLITE_OK;
    for (size_t i = 0; works && i < count; i++) works = sqlite3_step(insert) == SQLITE_DONE;
    sqlite3_finalize(insert);
    sqlite3_close(db);
    return works;
}

#endif
