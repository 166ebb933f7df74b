/* What the mutation tool adds to each mutant: a whole run with two jobs, start-up included, less
 * the same commands run by two shell loops. */
#include "bench/support/bench.h"

#include <stdlib.h>

#include "support/shell.h"

enum { MUTANTS = 2000, JOBS = 2 };

#define BUILD "{ read -r first; read -r second; } <a.c; [ \"${second%% *}\" = int ] && echo >>built"
#define TEST ":"

static void measure(const char *what, const char *tool, int folders) {
    const char *root = scratch_folder();
    bench_command(1,
                  "cd %s && yes 'int a = 1 + 2;' | head -n %d >a.c && for d in $(seq %d); do "
                  "mkdir -p $d && (cd $d && touch $(seq 20)); done",
                  root, MUTANTS, folders);
    const double whole =
        bench_command(2, "cd %s; '%s' --jobs %d --build '%s' --test '%s' a.c; [ $? = 1 ]", root,
                      tool, JOBS, BUILD, TEST);
    const double commands = bench_command(2,
                                          "cd %s; for j in $(seq %d); do for i in $(seq %d); do sh "
                                          "-c '%s'; sh -c '%s'; done & done; wait",
                                          root, JOBS, MUTANTS / JOBS, BUILD, TEST);
    bench_limit(what, (whole - commands) * JOBS / MUTANTS, BENCH_NANOSECONDS, 5e6);
}

int main(void) {
    char *tool = realpath(BUILD_DIR "/vfake-mutate", NULL);
    if (!tool) return 1;
    measure("vfake-mutate: a job's overhead for a mutant, in a tree of 1,000 files", tool, 50);
    free(tool);
    return 0;
}
