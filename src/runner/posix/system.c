#include "runner/system.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "check/child.h"

uint64_t vf_core_count(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint64_t)CPU_COUNT(&cores) : 1;
}

void *vf_runner_shared(size_t size) { return vf_shared_new(size); }

void vf_runner_shared_free(void *memory, size_t size) { vf_shared_free(memory, size); }

unsigned vf_terminal_width(FILE *stream) {
    const char *type = getenv("TERM");
    struct winsize size;
    if (ioctl(fileno(stream), TIOCGWINSZ, &size) != 0 || (type && strcmp(type, "dumb") == 0))
        return 0;
    return size.ws_col ? size.ws_col : 80;
}

FILE *vf_divert_stdout(void) {
    fflush(stdout);
    FILE *real = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3), "w");
    if (real) dup2(STDERR_FILENO, STDOUT_FILENO);
    return real;
}

const char *vf_readable_headline(const char *headline) {
    Dl_info info;
    return headline && dladdr(headline, &info) ? headline : NULL;
}
