/* Panics inside a test: expected ones are caught, and the others fail it. */
#include <vfake/check/assert.h>

#include "scope/scope.h"

void vf_on_panic(vf_status status, const char *message) {
    vf_panic_trap *trap = vf_thread_jumps.trap;
    if (trap && !trap->sprung) {
        trap->status = status;
        trap->sprung = true;
        vf_own_depth = trap->own_depth;
        longjmp(trap->jump, 1);
    }
    vf_outcome *outcome = vf_current.outcome;
    if (!outcome || vf_current.panics_abort) return;

    vf_text lines = {0};
    if (vf_current.site) vf_text_printf(&lines, "%s: ", vf_current.site);
    vf_text_printf(&lines, "panic%s: %s: %s\n", vf_is_test_thread ? "" : " on another thread",
                   vf_status_name(status), message);
    vf_add_last_check(&lines, outcome->last_check);
    vf_report_failure(&lines);
    if (vf_stop_test()) {
        VF_TRAP();
        vf_detail_leave();
    }
    outcome->abort_is_explained = true;
}

jmp_buf *vf_detail_expect_panic(void) { return &vf_panic_trap_set(vf_on_panic)->jump; }

void vf_panic_explain(vf_status expected, vf_text *problem) {
    const vf_panic_trap *trap = vf_thread_jumps.trap;
    if (!trap->sprung)
        vf_text_add(problem, "actual:   no panic");
    else if (trap->status != expected)
        vf_text_printf(problem, "actual:   %s: %s", vf_status_name(trap->status), vf_last_error());
    if (problem->count) vf_text_printf(problem, "\nexpected: %s", vf_status_name(expected));
    vf_jumps_unwind_to((vf_jumps){vf_thread_jumps.guard, trap->outer, trap->landing});
}
