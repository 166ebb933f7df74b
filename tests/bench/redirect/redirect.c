/* The redirect beside tmpfs, libfiu and the bare malloc. */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <vfake/check/scope.h>
#include <vfake/fakes/clock.h>
#include <vfake/fakes/fs.h>
#include <vfake/redirect.h>

#include "bench/support/bench.h"
#include "commits.h"
#include "support/shell.h"

static char folder[] = "/dev/shm/vfake-bench-XXXXXX";
static const char *path;

static void commit(size_t count) {
    if (!make_commits(path, count) || unlink(path) != 0) abort();
}

static void open_and_close(size_t count) {
    if (close(creat(path, 0644)) != 0) abort();
    for (size_t i = 0; i < count; i++)
        if (close(open(path, O_RDONLY)) != 0) abort();
    unlink(path);
}

static bench_work *work;

/* The fake has a folder of the same name, so both sides walk the same path. */
static void on_the_fake(size_t count) {
    vf_test_begin(NULL);
    vf_redirect(.fs = vf_fake_fs_resource(vf_fake_fs_new(&(vf_fake_fs_options){.folder = folder})));
    work(count);
    vf_test_end();
}

static bench_pair beside_tmpfs(bench_work *job, size_t count) {
    work = job;
    return bench_both(on_the_fake, job, count);
}

static void *(*volatile allocate)(size_t);
static void (*volatile release)(void *);

static void allocate_and_free(void *library, size_t count) {
    const void *found[] = {dlsym(library, "malloc"), dlsym(library, "free")};
    void *(*allocator)(size_t) = NULL;
    void (*releaser)(void *) = NULL;
    memcpy(&allocator, &found[0], sizeof allocator);
    memcpy(&releaser, &found[1], sizeof releaser);
    allocate = allocator, release = releaser;
    for (size_t i = 0; i < count; i++) release(allocate(32));
}

static void through_idle_redirect(size_t count) { allocate_and_free(RTLD_DEFAULT, count); }

static void straight_to_libc(size_t count) { allocate_and_free(RTLD_NEXT, count); }

static double time_per_test(const char *variant) {
    enum { REPEATS = 1000 };
    return bench_command(7, SPECIMEN("bench/redirect", "switching") " --jobs 1 --repeat %d '*.%s'",
                         REPEATS, variant) /
           REPEATS;
}

enum { SLEEPERS = 8 };

static void *sleep_often(void *times) {
    const size_t count = *(const size_t *)times;
    static atomic_uint started;
    usleep(started++ % SLEEPERS + 1); /* No two threads wake at one time. */
    for (size_t i = 1; i < count; i++) usleep((useconds_t)(3600000000U / count));
    return NULL;
}

static void an_hour_of_wake_ups(size_t count) {
    pthread_t threads[SLEEPERS];
    size_t each = count / SLEEPERS;
    vf_test_begin(NULL);
    vf_redirect(.clock = vf_fake_clock_resource(vf_fake_clock_new(NULL)));
    for (size_t i = 0; i < SLEEPERS; i++) pthread_create(&threads[i], NULL, sleep_often, &each);
    for (size_t i = 0; i < SLEEPERS; i++) pthread_join(threads[i], NULL);
    vf_test_end();
}

static pthread_mutex_t turn_mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t turn_changed = PTHREAD_COND_INITIALIZER;
static size_t turns_left;

static void *take_turns(void *parity) {
    pthread_mutex_lock(&turn_mutex);
    while (turns_left > 0) {
        if (turns_left % 2 == (parity != NULL)) turns_left--, pthread_cond_signal(&turn_changed);
        if (turns_left > 0) pthread_cond_wait(&turn_changed, &turn_mutex);
    }
    pthread_mutex_unlock(&turn_mutex);
    return NULL;
}

static void real_hand_overs(size_t count) {
    pthread_t other;
    turns_left = count;
    pthread_create(&other, NULL, take_turns, &turns_left);
    take_turns(NULL);
    pthread_join(other, NULL);
}

int main(void) {
    if (!mkdtemp(folder)) return 1;
    path = vf_format("%s/db", folder);
    bench_faster("SQLite commit through the redirect", "tmpfs", beside_tmpfs(commit, 1000), 6);
    bench_faster("`open` and `close` through the redirect", "tmpfs",
                 beside_tmpfs(open_and_close, 20000), 10);
    bench_within("`malloc` and `free`, with the redirect linked but idle", "glibc",
                 bench_both(through_idle_redirect, straight_to_libc, 2000000), BENCH_NANOSECONDS,
                 1.5);
    bench_within("Isolated test that calls `vf_redirect`", "one that does not",
                 (bench_pair){time_per_test("on"), time_per_test("off")}, BENCH_NANOSECONDS, 1.1);
    const bench_pair sweeps = {
        bench_command(1, SPECIMEN("bench/redirect", "sweep") " --jobs 1"),
        bench_command(1, "fiu-run -x -f '' " SPECIMEN("bench/redirect", "fiu_loop") " %s", path)};
    bench_faster("Sweep of the I/O of 100 SQLite commits, on one core", "libfiu on tmpfs", sweeps,
                 10);
    const double tenth =
        bench_command(3, "TENTH=1 " SPECIMEN("bench/redirect", "sweep") " --jobs 1");
    bench_within("The same sweep", "that of 10 commits", (bench_pair){sweeps.ours, tenth},
                 BENCH_NANOSECONDS, 15);
    /* This comes last, because a process that has had a thread locks more slowly. */
    bench_within("A wake-up among 8 threads that sleep through an hour", "a real hand-over",
                 bench_both(an_hour_of_wake_ups, real_hand_overs, 10000), BENCH_NANOSECONDS, 5);
    return rmdir(folder);
}
