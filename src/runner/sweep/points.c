/* Answers vf_fault in the test's process, by the run's plan. */
#include <string.h>

#include "base/pattern.h"
#include "port/branch.h"
#include "runner/sweep/sweep.h"
#include "scope/scope.h"

static vf_run *swept_run;
static vf_text wanted_labels;

void vf_fault_patterns_add(vf_text *patterns, const char *faults) {
    for (size_t length = 0; faults && *(faults += strspn(faults, ", ")); faults += length) {
        length = strcspn(faults, ",");
        vf_text_printf(patterns, "%.*s%c", (int)length, faults, 0);
    }
}

static bool is_wanted_label(const char *label) {
    for (const char *it = vf_text_chars(&wanted_labels); *it; it += strlen(it) + 1)
        if (vf_pattern_matches(it, label)) return true;
    return wanted_labels.count == 0;
}

static bool follows_trace(vf_fault_plan *plan, const char *label) {
    const vf_trace *trace = &plan->board->trace;
    const char *expected =
        plan->reached <= trace->count ? vf_trace_label(trace, plan->reached - 1) : NULL;
    if (expected && strcmp(label, expected) == 0) return true;
    plan->diverged = true;
    vf_record_failure(NULL,
                      "the fault points differ from run to run: point %zu is \"%s\", but was "
                      "\"%s\" in the clean run\n" VF_SWEEP_ADVICE,
                      plan->reached, label, expected ? expected : "");
    return false;
}

static bool point_fires(const char *label) {
    vf_fault_plan *plan = &swept_run->faults;
    vf_sweep_board *board = plan->board;
    if (plan->diverged || !is_wanted_label(label)) return false;
    if (plan->fired) return plan->mode == VF_FAULT_ONWARDS;
    plan->reached++;
    if (plan->mode == VF_FAULT_SURVEY) {
        vf_trace_add(&board->trace, label);
        board->may_branch |= vf_faults_may_fork();
        return false;
    }
    if (!board->is_replay && !follows_trace(plan, label)) return false;
    if (plan->mode == VF_FAULT_BRANCH && vf_faults_may_fork()) vf_branches_try_point(swept_run);
    plan->fired = plan->reached == plan->target;
    if (plan->fired && board->is_replay) vf_trace_add(&board->trace, label);
    return plan->fired;
}

static bool a_point_has_fired(void) { return swept_run->faults.fired; }

static bool surveys_label(const char *label) {
    return swept_run->faults.mode == VF_FAULT_SURVEY && is_wanted_label(label);
}

void vf_points_follow(vf_run *run) {
    static const vf_fault_source source = {point_fires, a_point_has_fired, surveys_label};
    if (run && run->faults.mode != VF_FAULT_OFF) {
        swept_run = run;
        vf_text_truncate(&wanted_labels, 0);
        vf_fault_patterns_add(&wanted_labels, vf_case_of(run)->test->faults);
        if (run->faults.mode == VF_FAULT_BRANCH) vf_branch_prepare();
        vf_faults_follow(&source);
    } else if (swept_run) {
        vf_faults_follow(NULL);
        vf_trace_finish();
    }
}
