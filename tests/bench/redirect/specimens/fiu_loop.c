/* fiu_loop PATH: the sweep as one would write it with libfiu's preloaded POSIX faults. Each run is
 * a process, and each call is failed twice: alone, and with all later ones. */
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define FIU_ENABLE
#include <fiu-control.h>
#include <fiu.h>

#include "../commits.h"

static size_t reached, first_failed = SIZE_MAX, last_failed;
static bool is_armed;

static int decide(const char *name, int *number, void **error, unsigned *flags) {
    (void)name, (void)number, (void)flags;
    *error = (void *)EIO; // NOLINT(performance-no-int-to-ptr): libfiu takes an errno this way.
    if (!is_armed) return 0;
    reached++;
    return reached >= first_failed && reached <= last_failed;
}

static bool run(const char *path) {
    char journal[256];
    snprintf(journal, sizeof journal, "%s-journal", path);
    reached = 0;
    is_armed = true;
    const bool has_worked = make_commits(path, SWEPT_COMMITS);
    is_armed = false;
    unlink(path);
    unlink(journal);
    return has_worked;
}

int main(int argc, char **argv) {
    if (argc != 2 || fiu_init(0) != 0 ||
        fiu_enable_external("posix/io/*", 1, NULL, 0, decide) != 0 ||
        fiu_enable_external("posix/stat/*", 1, NULL, 0, decide) != 0 || !run(argv[1]) ||
        reached == 0)
        return 1;
    const size_t points = reached;
    for (size_t attempt = 0; attempt < 2 * points; attempt++) {
        first_failed = attempt / 2 + 1;
        last_failed = attempt % 2 ? SIZE_MAX : first_failed;
        if (fork() == 0) _exit(!run(argv[1]) && reached < first_failed);
        int status = 0;
        if (wait(&status) < 0 || status != 0) return 1;
    }
    printf("%zu points\n", points);
    return 0;
}
