/* What Linux can do better than POSIX. */
#include "port/posix/posix.h"

#if VF_LINUX_EXTRAS

unsigned vf_core_count(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}

void vf_adopt_orphans(void) { prctl(PR_SET_CHILD_SUBREAPER, 1); }

void vf_die_with_parent(void) { prctl(PR_SET_PDEATHSIG, SIGKILL); }

void vf_kill_orphans(void) {
    while (waitpid(-1, NULL, WNOHANG) >= 0) {
        char *word = NULL;
        size_t capacity = 0;
        FILE *children = fopen("/proc/thread-self/children", "r");
        if (!children) return;
        while (getdelim(&word, &capacity, ' ', children) > 0) {
            const pid_t orphan = (pid_t)strtol(word, NULL, 10);
            if (orphan > 0 && kill(orphan, SIGKILL) == 0) waitpid(orphan, NULL, 0);
        }
        const bool any = word && *word;
        free(word);
        fclose(children);
        if (!any) return;
    }
}

/* Leaves `line` as the first line of the file that starts with `start`. */
static bool find_proc_line(const char *path, const char *start, char *line, int size) {
    FILE *file = fopen(path, "r");
    if (!file) return false;
    bool found = false;
    while (!found && fgets(line, size, file)) found = strncmp(line, start, strlen(start)) == 0;
    fclose(file);
    return found;
}

/* strace and its kin trace too, but they must not change how tests run: a trap would kill the run.
 */
bool vf_under_debugger(void) {
    static const char key[] = "TracerPid:";
    char line[128], path[64];
    if (!find_proc_line("/proc/self/status", key, line, sizeof line)) return false;
    const long tracer = strtol(line + strlen(key), NULL, 10);
    if (tracer == 0) return false;
    snprintf(path, sizeof path, "/proc/%ld/comm", tracer);
    return find_proc_line(path, "", line, sizeof line) &&
           (strstr(line, "gdb") || strstr(line, "lldb"));
}

#else

unsigned vf_core_count(void) {
    const long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (unsigned)count : 1;
}

void vf_adopt_orphans(void) {}

void vf_die_with_parent(void) {}

void vf_kill_orphans(void) {}

bool vf_under_debugger(void) { return false; }

#endif
