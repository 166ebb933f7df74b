/* One run in a process of its own. */
#include <errno.h>

#include "runner/watch.h"

#if VF_DETAIL_HAS_OS
void vf_run_as_child(void *request) {
    vf_run *run = request;
    vf_watch_run(run);
    vf_run_drive(run);
    (void)vf_checkers_finish(true);
    vf_test_runs = false;
    vf_test_process_exit();
}

static void explain_childs_end(const vf_run *run, const vf_child *child, vf_text *cause) {
    if (child->end == VF_CHILD_TIMED_OUT) {
        vf_run_explain_timeout(run, cause);
    } else if (run->outcome.sanitizer[0] || child->end == VF_CHILD_STOPPED) {
        return;
    } else if (child->end == VF_CHILD_SIGNALLED) {
        vf_run_explain_crash(run, child->code, cause);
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
    if (vf_test_process_start(&child, vf_run_as_child, run)) {
        vf_child_wait(&child, &run->deadline);
        vf_checkers_read(child.output.items, child.output.count, run->outcome.sanitizer);
        explain_childs_end(run, &child, &cause);
    } else {
        vf_text_printf(&cause, "cannot start a process for the test: %s\n", strerror(errno));
    }
    vf_run_judge(run, &cause, result);
    if (result->verdict == VF_FAILED || vf_settings.verbose)
        vf_text_add_bytes(&result->parts[VF_OUTPUT], child.output.items, child.output.count);
    vf_text_free(&child.output);
}
#endif
