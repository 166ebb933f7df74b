#include "check/host.h"

#include <errno.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <vfake/detail/stop.h>

#include "check/own.h"

enum { BILLION = 1000000000 };

int64_t vf_now(void) {
    struct timespec now;
    vf_own_enter();
    clock_gettime(CLOCK_MONOTONIC, &now);
    vf_own_leave();
    return (int64_t)now.tv_sec * BILLION + now.tv_nsec + 1;
}

void vf_sleep(int64_t nanoseconds) {
    const int saved_errno = errno;
    vf_own_enter();
    nanosleep(&(struct timespec){(time_t)(nanoseconds / BILLION), (long)(nanoseconds % BILLION)},
              NULL);
    vf_own_leave();
    errno = saved_errno;
}

bool vf_glob_matches(const char *pattern, const char *text) {
    return fnmatch(pattern, text, 0) == 0;
}

void vf_detail_trap(void) { raise(SIGTRAP); }

/* Leaves `line` as the first line of the file that starts with `start`. */
static bool find_line(const char *path, const char *start, char *line, int size) {
    FILE *file = fopen(path, "r");
    if (!file) return false;
    bool found = false;
    while (!found && fgets(line, size, file)) found = strncmp(line, start, strlen(start)) == 0;
    fclose(file);
    return found;
}

bool vf_under_debugger(void) {
    static const char key[] = "TracerPid:";
    char line[128], path[64];
    if (!find_line("/proc/self/status", key, line, sizeof line)) return false;
    const long tracer = strtol(line + strlen(key), NULL, 10);
    if (tracer == 0) return false;
    /* strace and its kin trace too, but must not change how tests run: a trap would kill the run.
     */
    snprintf(path, sizeof path, "/proc/%ld/comm", tracer);
    return find_line(path, "", line, sizeof line) && (strstr(line, "gdb") || strstr(line, "lldb"));
}
