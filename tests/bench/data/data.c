/* Properties, shrinking and injection, through whole test programs. */
#include <vfake/check/scope.h>

#include <stdlib.h>
#include <string.h>

#include "bench/support/bench.h"
#include "support/shell.h"

#define SUBJECTS SPECIMEN("bench/data", "subjects")
#define LONG_LISTS SPECIMEN("bench/data", "long_lists")

static void time_shrinking(const char *what, const char *test) {
    const double time = bench_command(3, "! " SUBJECTS " subjects.%s", test);
    const char *report = read_text(BUILD_DIR "/bench.log"), *runs = strstr(report, "shrunk in ");
    const bool is_minimal = strstr(report, "actual:   0\n    expected: at most -1\n") ||
                            strstr(report, "actual:   1\n    expected: at most 0\n");
    if (!runs || !is_minimal) vf_fail("not shrunk to the minimum:\n%s", report);
    bench_limit(vf_format("%s (%ld runs)", what, strtol(runs + strlen("shrunk in "), NULL, 10)),
                time, BENCH_NANOSECONDS, 1e9);
}

static double time_long_list(const char *test, int length) {
    return bench_command(3, "! LENGTH=%d " LONG_LISTS " long_lists.%s", length, test);
}

/* Each run draws ten times as much, and there are a few more runs. */
static void compare_lengths(const char *what, const char *test) {
    bench_within(vf_format("Shrinking a list of 10,000 integers %s", what), "of 1,000",
                 (bench_pair){time_long_list(test, 10000), time_long_list(test, 1000)},
                 BENCH_NANOSECONDS, 12);
}

static double time_test(const char *test) {
    enum { REPEAT = 100000 };
    return bench_command(7, SUBJECTS " --no-fork --repeat %d subjects.%s", REPEAT, test) / REPEAT;
}

int main(void) {
    bench_limit("Run of a property that draws two integers",
                bench_command(5, SUBJECTS " subjects.two_integers") / 1e6, BENCH_NANOSECONDS, 500);
    time_shrinking("Shrinking a list of 1,000 integers to two", "long_list");
    time_shrinking("Shrinking an array of 1,000 integers to zeroes and a 1", "fixed_list");
    compare_lengths("that must stay long", "must_stay_long");
    compare_lengths("whose length is fixed", "has_a_fixed_length");
    const double bare = time_test("bare");
    bench_limit("Injecting a file system, a clock and two paths", time_test("injected") - bare,
                BENCH_NANOSECONDS, 2000);
    bench_limit("The same, with both paths existing", time_test("existing") - bare,
                BENCH_NANOSECONDS, 2000);
    return 0;
}
