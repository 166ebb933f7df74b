#ifndef VFAKE_TESTS_BENCH_FS_H
#define VFAKE_TESTS_BENCH_FS_H

#include <vfake/fakes/fs.h>

#include "bench/support/bench.h"

enum { CREATE, READ, STAT, RENAME, UNLINK, OPERATION_COUNT };

/* Takes a batch of files through each operation in turn, on a vf_fs or by plain system calls in the
 * current folder if that is zeroed. Lowers `best`, the nanoseconds for each, where it beats them.
 */
void time_batch(vf_fs fs, bool new_names, double best[OPERATION_COUNT]);

#endif
