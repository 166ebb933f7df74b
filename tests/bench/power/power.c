/* What a crash state costs. */
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/support/bench.h"
#include "ecosystem/sqlite_vfs/ledger.h"
#include "ecosystem/sqlite_vfs/vfs.h"

enum { ROUNDS = 5, SQLITE_STATES = 1500 };

/* For each state, the loop's own set-up included. */
static double state_cost(int files, int unsynced_writes) {
    vf_fake_fs *fake = vf_fake_fs_new(NULL);
    const vf_fs fs = vf_fake_fs_resource(fake);
    char path[16];
    for (int i = 0; i < files; i++) {
        snprintf(path, sizeof path, "%d", i);
        vf_fake_fs_put(fake, path, "old");
    }
    vf_power_watch(fake);
    for (int i = 0; i < unsynced_writes; i++) {
        snprintf(path, sizeof path, "%d", i);
        VF_ASSERT_EQ(vf_fs_write_file(fs, "new", "new", 3), 0);
        VF_ASSERT_EQ(vf_fs_rename(fs, "new", path), 0);
    }
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        const double start = bench_now();
        size_t states = 0;
        vf_stat status;
        VF_POWER_CUTS(cut, fake, .limit = 2000) {
            VF_ASSERT_EQ(vf_fs_stat(cut->fs, "0", &status), 0);
            states++;
        }
        best = fmin(best, (bench_now() - start) / (double)states);
    }
    return best;
}

static const char *const names[] = {"ledger", "ledger-journal"};

typedef struct {
    vf_contents files[2]; /* with no bytes if it is missing */
    size_t acknowledged;
} copied_state;

static vf_fake_fs *workload;
static copied_state copies[SQLITE_STATES];
static char paths[2][64];

#define EACH_SQLITE_STATE(cut) VF_POWER_CUTS(cut, workload, .limit = SQLITE_STATES)

static void check_on_the_fake(size_t count) {
    (void)count;
    EACH_SQLITE_STATE(cut) {
        VF_ASSERT_EQ(ledger_check("ledger", vfs_over(cut->fs), cut->acknowledged), LEDGER_SOUND);
    }
}

/* The peer is handed its states ready-made. */
static void check_on_tmpfs(size_t count) {
    for (const copied_state *state = copies; state < copies + count; state++) {
        for (int i = 0; i < 2; i++) {
            const vf_contents *file = &state->files[i];
            if (!file->bytes) continue;
            const int descriptor = open(paths[i], O_WRONLY | O_CREAT | O_EXCL, 0644);
            VF_ASSERT_EQ(write(descriptor, file->bytes, file->size), file->size);
            close(descriptor);
        }
        VF_ASSERT_EQ(ledger_check(paths[0], NULL, state->acknowledged), LEDGER_SOUND);
        for (int i = 0; i < 2; i++) unlink(paths[i]);
    }
}

static void compare_sqlite(void) {
    char folder[] = "/dev/shm/vfake-bench-XXXXXX";
    VF_ASSERT(mkdtemp(folder));
    for (int i = 0; i < 2; i++) snprintf(paths[i], sizeof paths[i], "%s/%s", folder, names[i]);
    workload = vf_fake_fs_new(NULL);
    vf_power_watch(workload);
    VF_ASSERT_EQ(ledger_run(workload, "EXTRA", 12), 12);
    size_t count = 0;
    EACH_SQLITE_STATE(cut) {
        for (int i = 0; i < 2; i++) vf_fs_read_file(cut->fs, names[i], &copies[count].files[i]);
        copies[count++].acknowledged = cut->acknowledged;
    }
    const bench_pair times = bench_both(check_on_the_fake, check_on_tmpfs, count);
    bench_faster("SQLite crash state: make, recover and check", "copied to tmpfs", times, 2);
    bench_limit("SQLite crash states checked a second", 1e9 / times.ours, BENCH_COUNT, 0);
    bench_limit("The same, copied to tmpfs", 1e9 / times.theirs, BENCH_COUNT, 0);
    for (size_t i = 0; i < 2 * count; i++) free(copies[i / 2].files[i % 2].bytes);
    rmdir(folder);
}

int main(void) {
    const double small = state_cost(100, 8);
    bench_within("Crash state, 8 unsynced saves among 1,000,000 files", "among 100",
                 (bench_pair){state_cost(1000000, 8), small}, BENCH_NANOSECONDS, 1.5);
    bench_within("Crash state, 80 unsynced saves", "8", (bench_pair){state_cost(100, 80), small},
                 BENCH_NANOSECONDS, 10);
    compare_sqlite();
}
