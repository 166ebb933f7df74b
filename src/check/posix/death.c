/* Assertions that a statement ends its process. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "check/assertion.h"
#include "check/child.h"
#include "check/death_log.h"

typedef struct {
    bool survived;
    vf_outcome outcome;
} last_words;

static VF_THREAD_LOCAL vf_child child;
static VF_THREAD_LOCAL last_words *shared;
static VF_THREAD_LOCAL vf_death_entries *entries;
static VF_THREAD_LOCAL size_t first_entry;
static VF_THREAD_LOCAL int start_errno;

static last_words *own_words; /* in the child, whose statement may make a death assertion too */

static void leave_child(void) { _exit(1); }

bool vf_detail_death_fork(void) {
    shared = vf_shared_new(sizeof *shared);
    entries = vf_death_depth() ? vf_death_entries_here : vf_shared_new(VF_DEATH_LOG_SIZE);
    first_entry = entries->used;
    fflush(NULL);
    const pid_t pid = vf_child_start(&child);
    start_errno = errno;
    if (pid == 0) {
        vf_death_entries_here = entries;
        vf_detail_death_depth++;
        own_words = shared;
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        setvbuf(stdout, NULL, _IONBF, 0);
        vf_scope_detach(&(vf_scope){.outcome = &shared->outcome,
                                    .name = vf_current.name,
                                    .seed = vf_current.seed,
                                    .panics_abort = true,
                                    .on_leave = leave_child});
    }
    return pid == 0;
}

void vf_detail_death_survived(void) {
    own_words->survived = true;
    _exit(0);
}

static void explain(vf_text *details, vf_child_end expected_end, int code, const char *message) {
    const vf_outcome *outcome = &shared->outcome;
    if (outcome->failed) {
        vf_text_printf(details, "the statement failed a check:\n%s", outcome->report);
    } else if (outcome->sanitizer[0] && !(*message && strstr(outcome->sanitizer, message))) {
        vf_text_printf(details, "the statement drew a report: %s\n", outcome->sanitizer);
    } else if (shared->survived || child.end != expected_end || child.code != code) {
        vf_text_add(details, "actual:   ");
        if (shared->survived)
            vf_text_add(details, "it returned");
        else
            vf_describe_end(details, child.end, child.code);
        vf_text_add(details, "\nexpected: ");
        vf_describe_end(details, expected_end, code);
        vf_text_add(details, "\n");
    } else if (!outcome->sanitizer[0] && !memmem(vf_text_chars(&child.output), child.output.count,
                                                 message, strlen(message))) {
        vf_text_add(details, "it ended as expected, but never printed ");
        vf_text_add_quoted(details, message, strlen(message));
        vf_text_add(details, "\n");
    }
    if (details->count == 0 || child.output.count == 0) return;
    vf_text_add(details, "it printed:\n");
    vf_text_add_lines(details, "  | ", child.output.items, child.output.count);
}

void vf_death_explain(bool by_signal, int code, const char *message, vf_text *problem) {
    if (child.pid < 0) {
        vf_text_printf(problem, "cannot start a process: %s", strerror(start_errno));
    } else {
        vf_child_wait(&child, NULL);
        explain(problem, by_signal ? VF_CHILD_SIGNALLED : VF_CHILD_EXITED, code,
                message ? message : "");
    }
    vf_text_free(&child.output);
    vf_shared_free(shared, sizeof *shared);
    vf_death_log_replay(entries, first_entry);
    if (!vf_death_depth()) vf_shared_free(entries, VF_DEATH_LOG_SIZE);
}
