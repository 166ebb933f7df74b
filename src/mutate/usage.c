/* The limit on a command's memory and writing. It is measured from outside the command, because
 * sanitizers can't start under a limit on address space. */
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mutate/job.h"

enum { TIMES_USUAL = 4, SPARE_BYTES = 512 << 20 };

static uint64_t read_figure(long pid, const char *file, const char *key) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/%s", pid, file);
    vf_text text = {0};
    const char *at = read_file(path, &text) ? strstr(vf_text_chars(&text), key) : NULL;
    const uint64_t figure = at ? strtoull(at + strlen(key), NULL, 10) : 0;
    vf_text_free(&text);
    return figure;
}

/* Returns the bytes that the process's descendants hold in memory, plus those that they have
 * written. */
static uint64_t usage_below(long pid) {
    char pattern[64];
    snprintf(pattern, sizeof pattern, "/proc/%ld/task/*/children", pid);
    glob_t lists;
    if (glob(pattern, GLOB_NOSORT, NULL, &lists) != 0) return 0;
    vf_text children = {0};
    for (size_t i = 0; i < lists.gl_pathc; i++) read_file(lists.gl_pathv[i], &children);
    globfree(&lists);

    uint64_t total = 0;
    char *at = children.items;
    for (long child; at && (child = strtol(at, &at, 10)) > 0;)
        total += read_figure(child, "status", "\nVmRSS:") * 1024 +
                 read_figure(child, "io", "\nwchar:") + usage_below(child);
    vf_text_free(&children);
    return total;
}

void limit_usage(job_state *job) {
    int64_t deadline = job->deadline;
    const uint64_t usage = usage_below(job->pid);
    if (!deadline) {
        if (!job->deadline && usage > job->usual_usage) job->usual_usage = usage;
    } else if (usage > TIMES_USUAL * job->usual_usage + SPARE_BYTES &&
               atomic_compare_exchange_strong(&job->deadline, &deadline, 1)) {
        kill(job->pid, SIGCHLD); /* The job wakes, and sees the new deadline. */
    }
}
