#include "ledger.h"

#include <stdlib.h>
#include <string.h>

#include "vfs.h"
#include <vfake/containers/table.h>

/* They grow the file, rewrite pages, free pages and use them again. */
static int transact(sqlite3 *db, size_t number) {
    char sql[1024];
    snprintf(sql, sizeof sql,
             "BEGIN;"
             "CREATE TABLE IF NOT EXISTS entry(id INTEGER PRIMARY KEY, amount, memo);"
             "CREATE INDEX IF NOT EXISTS by_amount ON entry(amount);"
             "WITH RECURSIVE n(i) AS (SELECT %zu * 6 UNION ALL SELECT i + 1 FROM n LIMIT 6)"
             "  INSERT INTO entry SELECT i, i * 7919 %% 101, printf('%%.*c', i * 613 %% 1500, 'm') "
             "FROM n;"
             "UPDATE entry SET amount = amount + 1 WHERE id %% 5 = %zu %% 5;"
             "DELETE FROM entry WHERE id %% 11 = %zu %% 11;"
             "PRAGMA user_version = %zu;"
             "COMMIT",
             number, number, number, number);
    return sqlite3_exec(db, sql, NULL, NULL, NULL);
}

size_t ledger_run_on(vf_fs fs, vf_fake_fs *fake, const char *synchronous, size_t transactions) {
    sqlite3 *db = NULL;
    int code =
        sqlite3_open_v2("ledger", &db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, vfs_over(fs));
    const char *settings =
        vf_format("PRAGMA temp_store = MEMORY; PRAGMA synchronous = %s", synchronous);
    if (code == SQLITE_OK) code = sqlite3_exec(db, settings, NULL, NULL, NULL);
    size_t done = 0;
    for (; code == SQLITE_OK && done < transactions && transact(db, done + 1) == SQLITE_OK; done++)
        vf_power_acknowledge(fake);
    sqlite3_close(db);
    return done;
}

size_t ledger_run(vf_fake_fs *fake, const char *synchronous, size_t transactions) {
    return ledger_run_on(vf_fake_fs_resource(fake), fake, synchronous, transactions);
}

static int hash_row(void *context, int count, char **values, char **names) {
    (void)names;
    uint64_t *hash = context;
    for (int i = 0; i < count; i++)
        *hash =
            vf_hash_number(*hash) ^ (values[i] ? vf_hash_bytes(values[i], strlen(values[i])) : 1);
    return 0;
}

static uint64_t hash_of_rows(sqlite3 *db) {
    uint64_t hash = 0;
    sqlite3_exec(db, "SELECT * FROM entry", hash_row, &hash, NULL); /* none before it exists */
    return hash;
}

/* From a database in memory, which no file has a part in. */
static uint64_t expected_rows(size_t transactions) {
    static uint64_t hashes[MOST_TRANSACTIONS + 1];
    if (hashes[1]) return hashes[transactions];
    sqlite3 *db = NULL;
    sqlite3_open(":memory:", &db);
    for (size_t number = 1; number <= MOST_TRANSACTIONS; number++) {
        VF_ASSERT_EQ(transact(db, number), SQLITE_OK);
        hashes[number] = hash_of_rows(db);
    }
    sqlite3_close(db);
    return hashes[transactions];
}

typedef struct {
    char text[32];
} answer;

static int keep_answer(void *out, int count, char **values, char **names) {
    (void)count, (void)names;
    snprintf(out, sizeof(answer), "%s", values[0]);
    return 0;
}

static answer ask(sqlite3 *db, const char *sql) {
    answer result = {""};
    return sqlite3_exec(db, sql, keep_answer, result.text, NULL) == SQLITE_OK ? result
                                                                              : (answer){""};
}

static ledger_health examine(sqlite3 *db, size_t acknowledged) {
    if (strcmp(ask(db, "PRAGMA integrity_check").text, "ok") != 0) return LEDGER_CORRUPT;
    const size_t done = strtoul(ask(db, "PRAGMA user_version").text, NULL, 10);
    if (done < acknowledged) return LEDGER_LOST_COMMIT;
    if (done > acknowledged + 1 || done > MOST_TRANSACTIONS) return LEDGER_WRONG_ROWS;
    return hash_of_rows(db) == expected_rows(done) ? LEDGER_SOUND : LEDGER_WRONG_ROWS;
}

ledger_health ledger_check(const char *path, const char *vfs, size_t acknowledged) {
    sqlite3 *db = NULL;
    const int code = sqlite3_open_v2(path, &db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, vfs);
    const ledger_health health = code == SQLITE_OK ? examine(db, acknowledged) : LEDGER_CORRUPT;
    sqlite3_close(db);
    return health;
}
