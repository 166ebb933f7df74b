#include "bench/support/bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "port/port.h"
#include <vfake/check/text.h>

enum { ROUNDS = 9 };

double bench_now(void) { return (double)vf_now(); }

static double time_once(bench_work *work, size_t count) {
    const double start = bench_now();
    work(count);
    return (bench_now() - start) / (double)count;
}

bench_pair bench_both(bench_work *ours, bench_work *theirs, size_t count) {
    bench_pair best = {INFINITY, INFINITY};
    for (int round = 0; round < ROUNDS; round++) {
        best.ours = fmin(best.ours, time_once(ours, count));
        if (theirs) best.theirs = fmin(best.theirs, time_once(theirs, count));
    }
    return best;
}

double bench_time(bench_work *work, size_t count) { return bench_both(work, NULL, count).ours; }

double bench_command(int rounds, const char *format, ...) {
    vf_text command = {0};
    va_list arguments;
    va_start(arguments, format);
    vf_text_add(&command, "exec >" BUILD_DIR "/bench.log 2>&1; ");
    vf_text_vprintf(&command, format, arguments);
    va_end(arguments);

    double best = INFINITY;
    for (int round = 0; round < rounds; round++) {
        remove(BUILD_DIR "/bench.log"); /* truncating it would be timed */
        const double start = bench_now();
        if (system(command.items) != 0) {
            fprintf(stderr, "bench: this failed: %s\n", command.items);
            exit(1);
        }
        best = fmin(best, bench_now() - start);
    }
    vf_text_free(&command);
    return best;
}

static void print_cost(double cost, bench_unit unit) {
    static const char *const names[][4] = {[BENCH_NANOSECONDS] = {"ns", "µs", "ms", "s"},
                                           [BENCH_BYTES] = {"B", "kB", "MB", "GB"},
                                           [BENCH_COUNT] = {"", "k", "M", "G"}};
    int scale = 0;
    for (; cost >= 999.5 && scale < 3; scale++) cost /= 1000;
    printf(" %.3g %s |", cost, names[unit][scale]);
}

static void print_pair(const char *what, const char *peer, bench_pair costs, bench_unit unit) {
    printf("| %s |", what);
    print_cost(costs.ours, unit);
    printf(" %s |", peer);
    print_cost(costs.theirs, unit);
}

static void end_row(double target, bool met) {
    puts(target > 0 ? (met ? " yes |" : " **no** |") : " | |");
    fflush(stdout);
}

void bench_faster(const char *what, const char *peer, bench_pair times, double at_least) {
    print_pair(what, peer, times, BENCH_NANOSECONDS);
    printf(" %.3gx as fast |", times.theirs / times.ours);
    if (at_least > 0) printf(" ≥ %gx |", at_least);
    end_row(at_least, times.theirs / times.ours >= at_least);
}

void bench_within(const char *what, const char *peer, bench_pair costs, bench_unit unit,
                  double at_most) {
    print_pair(what, peer, costs, unit);
    printf(" %.3gx the cost |", costs.ours / costs.theirs);
    if (at_most > 0) printf(" ≤ %gx |", at_most);
    end_row(at_most, costs.ours / costs.theirs <= at_most);
}

void bench_limit(const char *what, double cost, bench_unit unit, double at_most) {
    printf("| %s |", what);
    print_cost(cost, unit);
    printf(" | | |");
    if (at_most > 0) {
        printf(" ≤");
        print_cost(at_most, unit);
    }
    end_row(at_most, cost <= at_most);
}
