/* Timing, and the rows of `make bench`'s table. Every time is the best of several rounds. */
#ifndef VFAKE_TESTS_BENCH_H
#define VFAKE_TESTS_BENCH_H

#include <vfake/resource.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Does the job `count` times. */
typedef void bench_work(size_t count);

typedef struct {
    double ours, theirs;
} bench_pair;

/* Nanoseconds on a monotonic clock. */
double bench_now(void);

/* Nanoseconds for one job. The pair's rounds alternate, so that noise hits both alike. */
double bench_time(bench_work *work, size_t count);
bench_pair bench_both(bench_work *ours, bench_work *theirs, size_t count);

/* Nanoseconds for a shell command, whose output goes to a file. Exits if it fails. */
double bench_command(int rounds, const char *format, ...) VF_DETAIL_PRINTF(2, 3);

typedef enum { BENCH_NANOSECONDS, BENCH_BYTES, BENCH_COUNT } bench_unit;

/* Each prints a row. A target of 0 is none. */
void bench_faster(const char *what, const char *peer, bench_pair times, double at_least);
void bench_within(const char *what, const char *peer, bench_pair costs, bench_unit unit,
                  double at_most);
void bench_limit(const char *what, double cost, bench_unit unit, double at_most);

#ifdef __cplusplus
}
#endif

#endif
