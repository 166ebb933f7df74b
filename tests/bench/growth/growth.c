/* Whether anything grows faster than its job: the time for an item at a large size, against a tenth
 * of it. */
#include <vfake/check/scope.h>

#include "bench/support/bench.h"
#include "support/shell.h"

static const struct {
    const char *what, *test;
    int size;
    bool in_rows, fails;
} scenes[] = {
    {"stubs on one method, by integer", "integer_stubs", .size = 20000},
    {"`.times` stubs by text, used in reverse", "text_stubs", .size = 10000},
    {"calls, checked as they come", "long_history", .size = 100000},
    {"handles on one mock, stubbed and disposed", "many_handles", .size = 20000},
    {"mocks with an expectation, freed one by one", "freed_mocks", .size = 1000},
    {"KiB in copied buffers", "large_buffers", .size = 4000},
    {"folders in a path", "deep_paths", .size = 100},
    {"files in a printed tree", "listed_files", .size = 10000},
    {"timers", "timers", .size = 30000},
    {"exchanges in a stream's script", "script", .size = 30000},
    {"distinct values, compared in any order", "distinct_values", .size = 10000},
    {"deferred calls", "deferred_calls", .size = 100000},
    {"sections in a test", "sections", .size = 100},
    {"rows", "rows", .size = 500, .in_rows = true},
    {"failing rows", "failing_rows", .size = 500, .in_rows = true, .fails = true},
    {"unstubbed calls and leaks in one test", "failures_at_once", .size = 20000, .fails = true},
};

static const char *build(const char *level, int rows) {
    const char *path = vf_format(BUILD_DIR "/tests/bench/growth/scenes%s-%d", level, rows);
    bench_command(1,
                  TEST_CC
                  " -std=c11 %s -DROWS=%d -Iinclude tests/bench/growth/subject/scenes.c " USER_LIBS
                  " -o %s",
                  level, rows, path);
    return path;
}

static double time_item(const char *program, size_t scene, int size) {
    const double whole = bench_command(3, "%s SIZE=%d %s scenes.%s", scenes[scene].fails ? "!" : "",
                                       size, program, scenes[scene].test);
    return (whole - bench_command(3, "%s scenes.nothing", program)) / size;
}

int main(void) {
    static const char *const levels[] = {"-O0", "-O2"};
    const char *programs[2][2];
    for (int level = 0; level < 2; level++)
        for (int large = 0; large < 2; large++)
            programs[level][large] = build(levels[level], large ? 5000 : 500);

    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        const int size = scenes[i].size;
        bench_pair times[2];
        for (int level = 0; level < 2; level++)
            times[level] = (bench_pair){time_item(programs[level][scenes[i].in_rows], i, 10 * size),
                                        time_item(programs[level][0], i, size)};
        const int worse = times[1].ours / times[1].theirs > times[0].ours / times[0].theirs;
        bench_within(
            vf_format("Growth: each of %d %s, `%s`", 10 * size, scenes[i].what, levels[worse]),
            "a tenth as many", times[worse], BENCH_NANOSECONDS, 2);
    }
    return 0;
}
