/* What fault points and sweeps cost. */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <vfake/check/fault.h>

#include "bench/support/bench.h"
#include "port/port.h"
#include "support/shell.h"

static void pass_points(size_t count) {
    for (size_t i = 0; i < count; i++)
        if (vf_fault("disk.write")) abort();
}

static void fork_on_all_cores(size_t count) {
    const uint64_t cores = vf_core_count();
    for (uint64_t core = 0; core < cores; core++) {
        if (fork() != 0) continue;
        for (size_t i = 0; i < count / cores; i++) {
            if (fork() == 0) exit(0);
            wait(NULL);
        }
        _exit(0);
    }
    while (wait(NULL) > 0) continue;
}

static double time_per_run(const char *flags, int points, int repeat) {
    const double sweeps = bench_command(
        7, "POINTS=%d " SPECIMEN("bench/sweep", "points") " --repeat %d %s", points, repeat, flags);
    return sweeps / (2 * points + 1) / repeat;
}

static double time_of_allocations(const char *environment, int points) {
    return bench_command(3, "%s POINTS=%d " SPECIMEN("bench/sweep", "allocations"), environment,
                         points);
}

int main(void) {
    bench_limit("Fault point outside a sweep", bench_time(pass_points, 10000000), BENCH_NANOSECONDS,
                2);
    bench_within("Run of a sweep of 1,000 points", "bare fork, all cores",
                 (bench_pair){time_per_run("", 1000, 1), bench_time(fork_on_all_cores, 2000)},
                 BENCH_NANOSECONDS, 1.3);
    bench_limit("Run of a sweep of 100 points, `--no-fork`", time_per_run("--no-fork", 100, 200),
                BENCH_NANOSECONDS, 2000);
    const double forked = time_of_allocations("FORK=1", 1000);
    bench_faster("Forked sweep of 1,000 allocations with work between them", "rerunning",
                 (bench_pair){forked, time_of_allocations("", 1000)}, 0);
    bench_within("The same, of 10,000", "of 1,000",
                 (bench_pair){time_of_allocations("FORK=1", 10000), forked}, BENCH_NANOSECONDS, 15);
    return 0;
}
