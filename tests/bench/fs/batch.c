#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fs.h"

enum { BATCH = 500, SIZE = 4096 };

static char block[SIZE];

static bool on_fake(vf_fs fs, int operation, const char *name, const char *new_name) {
    vf_file file;
    vf_stat status;
    switch (operation) {
    case CREATE:
        return vf_fs_open(fs, name, VF_OPEN_WRITE | VF_OPEN_CREATE, &file) == 0 &&
               vf_file_write(file, block, SIZE) == SIZE && vf_file_close(file) == 0;
    case READ:
        return vf_fs_open(fs, name, VF_OPEN_READ, &file) == 0 &&
               vf_file_read(file, block, SIZE) == SIZE && vf_file_close(file) == 0;
    case STAT: return vf_fs_stat(fs, name, &status) == 0;
    case RENAME: return vf_fs_rename(fs, name, new_name) == 0;
    default: return vf_fs_unlink(fs, new_name) == 0;
    }
}

static bool on_kernel(int operation, const char *name, const char *new_name) {
    int file = -1;
    struct stat status;
    switch (operation) {
    case CREATE:
        file = open(name, O_WRONLY | O_CREAT, 0666);
        return write(file, block, SIZE) == SIZE && close(file) == 0;
    case READ:
        file = open(name, O_RDONLY);
        return read(file, block, SIZE) == SIZE && close(file) == 0;
    case STAT: return stat(name, &status) == 0;
    case RENAME: return rename(name, new_name) == 0;
    default: return unlink(new_name) == 0;
    }
}

void time_batch(vf_fs fs, bool new_names, double best[OPERATION_COUNT]) {
    static char names[BATCH][2][24];
    static unsigned serial;
    if (!new_names) serial = 0;
    for (int i = 0; i < BATCH; i++, serial++) {
        snprintf(names[i][0], sizeof names[i][0], "save%07u.tmp", serial);
        snprintf(names[i][1], sizeof names[i][1], "save%07u.dat", serial);
    }
    for (int operation = 0; operation < OPERATION_COUNT; operation++) {
        const double start = bench_now();
        for (int i = 0; i < BATCH; i++) {
            if (fs.impl ? on_fake(fs, operation, names[i][0], names[i][1])
                        : on_kernel(operation, names[i][0], names[i][1]))
                continue;
            vf_fail("operation %d failed on %s", operation, names[i][0]);
        }
        best[operation] = fmin(best[operation], (bench_now() - start) / BATCH);
    }
}
