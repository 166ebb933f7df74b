/* One run in a process of its own. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "check/child.h"
#include "runner/posix/posix.h"

VF_DETAIL_NORETURN static void be_the_test(vf_run *run) {
    vf_worker_close_channel();
    vf_signals_watch(run);
    run->drive(run);
    run->completed = true;
    vf_sanitizers_check_leaks(true);
    exit(0); /* not _exit: coverage and leak reports are written now */
}

static void explain_end(const vf_run *run, const vf_child *child, vf_text *cause) {
    if (child->end == VF_CHILD_TIMED_OUT) {
        vf_run_explain_timeout(run, cause);
    } else if (run->outcome.sanitizer[0]) {
        return;
    } else if (child->end == VF_CHILD_SIGNALLED) {
        vf_run_explain_signal(run, child->code, cause);
    } else if (!run->completed) {
        vf_text_printf(cause, "the test exited midway, with status %d\n", child->code);
    } else if (child->code != 0) {
        vf_text_printf(cause, "the test finished, but its process then exited with status %d\n",
                       child->code);
    }
}

void vf_run_in_child(vf_run *run, vf_result *result) {
    vf_child child;
    vf_text cause = {0};
    const pid_t pid = vf_child_start(&child);
    if (pid == 0) be_the_test(run);
    if (pid < 0) {
        vf_text_printf(&cause, "cannot start a process for the test: %s\n", strerror(errno));
    } else {
        /* A property's deadline moves on with each of its runs. */
        vf_child_wait(&child, &run->deadline);
        explain_end(run, &child, &cause);
    }
    vf_run_judge(run, &cause, result);
    if (child.end == VF_CHILD_STOPPED) result->verdict = VF_NO_VERDICT;
    if (result->verdict == VF_FAILED || vf_settings.verbose)
        vf_text_add_bytes(&result->parts[VF_OUTPUT], child.output.items, child.output.count);
    vf_text_free(&child.output);
}
