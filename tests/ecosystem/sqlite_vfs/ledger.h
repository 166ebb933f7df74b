/* A database workload, and the check that it has survived. */
#ifndef VFAKE_TESTS_SQLITE_LEDGER_H
#define VFAKE_TESTS_SQLITE_LEDGER_H

#include <vfake/fakes/power.h>

enum { MOST_TRANSACTIONS = 40 };

/* Runs transactions on the file "ledger" until one fails, and acknowledges each that succeeds.
 * Gives how many did. The fake must be watched. */
size_t ledger_run(vf_fake_fs *fake, const char *synchronous, size_t transactions);

/* Does the same through `fs`, which leads to the fake. */
size_t ledger_run_on(vf_fs fs, vf_fake_fs *fake, const char *synchronous, size_t transactions);

typedef enum { LEDGER_SOUND, LEDGER_CORRUPT, LEDGER_LOST_COMMIT, LEDGER_WRONG_ROWS } ledger_health;

/* Sound: it passes integrity_check, and its rows are exactly those after the acknowledged
 * transactions, or after one more. `vfs` is NULL for SQLite's own. */
ledger_health ledger_check(const char *path, const char *vfs, size_t acknowledged);

#endif
