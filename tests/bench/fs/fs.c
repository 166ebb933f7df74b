/* The fake file system beside tmpfs, and as it grows. */
#include "fs.h"

#include <malloc.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { ROUNDS = 60 };

static const char *const labels[OPERATION_COUNT] = {
    "create + write 4 KiB + close", "open + read + close", "stat", "rename", "unlink"};

static vf_fs with_entries(int count) {
    vf_fake_fs *fake = vf_fake_fs_new(NULL);
    char name[24];
    for (int i = 0; i < count; i++) {
        snprintf(name, sizeof name, "other%d", i);
        vf_fake_fs_put(fake, name, "");
    }
    return vf_fake_fs_resource(fake);
}

static void time_side_by_side(vf_fs ours, vf_fs theirs, bool new_names,
                              bench_pair times[OPERATION_COUNT]) {
    double best[2][OPERATION_COUNT];
    for (int i = 0; i < OPERATION_COUNT; i++) best[0][i] = best[1][i] = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        time_batch(ours, new_names, best[0]);
        time_batch(theirs, new_names, best[1]);
    }
    for (int i = 0; i < OPERATION_COUNT; i++) times[i] = (bench_pair){best[0][i], best[1][i]};
}

static void beside_tmpfs(void) {
    char folder[] = "/dev/shm/vfake-bench-XXXXXX";
    bench_pair times[OPERATION_COUNT];
    VF_ASSERT(mkdtemp(folder) && chdir(folder) == 0);
    time_side_by_side(with_entries(0), (vf_fs){0}, false, times);
    VF_ASSERT(chdir("/") == 0 && rmdir(folder) == 0);
    for (int i = 0; i < OPERATION_COUNT; i++)
        bench_faster(vf_format("Fake file system: %s", labels[i]), "tmpfs", times[i], 10);
}

static void in_a_large_folder(void) {
    bench_pair times[OPERATION_COUNT];
    const vf_fs large = with_entries(1000000), small = with_entries(100);
    time_side_by_side(large, small, false, times);
    for (int i = 0; i < OPERATION_COUNT; i++)
        bench_within(vf_format("Fake file system: %s, among 1,000,000 entries", labels[i]),
                     "among 100", times[i], BENCH_NANOSECONDS, 2);

    /* The work is the same, but a large folder's table is not in the processor's cache. */
    time_side_by_side(large, small, true, times);
    bench_within("Fake file system: rename to a name never used, among 1,000,000 entries",
                 "among 100", times[RENAME], BENCH_NANOSECONDS, 0);
}

static vf_file new_file(void) {
    vf_file file;
    VF_ASSERT_EQ(vf_fs_open(with_entries(0), "f", VF_OPEN_WRITE | VF_OPEN_CREATE, &file), 0);
    return file;
}

/* The best of 32 MiB near the start of a GiB, and of its last 32. Both take fresh memory. */
static void appending(void) {
    static const char block[4096];
    const vf_file file = new_file();
    bench_pair best = {INFINITY, INFINITY};
    for (int megabyte = 0; megabyte < 1024; megabyte++) {
        const double start = bench_now();
        for (int i = 0; i < 256; i++) VF_ASSERT_EQ(vf_file_write(file, block, sizeof block), 4096);
        const double each = (bench_now() - start) / 256;
        if (megabyte >= 8 && megabyte < 40) best.theirs = fmin(best.theirs, each);
        if (megabyte >= 992) best.ours = fmin(best.ours, each);
    }
    vf_file_close(file);
    bench_within("Fake file system: append 4 KiB at 1 GiB", "at 8 MiB", best, BENCH_NANOSECONDS, 2);
}

static void far_away(void) {
    const vf_file file = new_file();
    const size_t before = mallinfo2().uordblks;
    VF_ASSERT_EQ(vf_file_pwrite(file, "x", 1, INT64_C(1) << 40), 1);
    bench_limit("Fake file system: memory for a byte at 2^40",
                (double)(mallinfo2().uordblks - before), BENCH_BYTES, 10000);
    vf_file_close(file);
}

static void set_up_and_tear_down(size_t count) {
    for (size_t i = 0; i < count; i++) {
        vf_test_begin(NULL);
        vf_fake_fs_put(vf_fake_fs_new(NULL), "settings.ini", "volume = 7\n");
        vf_test_end();
    }
}

int main(void) {
    void (*const parts[])(void) = {far_away, beside_tmpfs, appending, in_a_large_folder};
    const double set_up = bench_time(set_up_and_tear_down, 20000);
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        vf_test_begin(NULL);
        parts[i]();
        vf_test_end();
    }
    bench_limit("Fake file system: make one with a file, and free it", set_up, BENCH_NANOSECONDS,
                0);
}
