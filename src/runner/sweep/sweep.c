#include "runner/sweep/sweep.h"

#include <stdlib.h>
#include <string.h>

#include "base/pattern.h"
#include "scope/scope.h"

static vf_sweep *current_sweep;

static void sweep_points(vf_sweep *self) {
    vf_result *result = self->result;
    const int64_t started = vf_now() - result->duration;
    self->attempts = 2 * self->board->trace.count;
    vf_sweep_settle_attempts(self);
    const size_t left = self->attempts - self->settled;
    if (self->findings.in_order.count) {
        vf_findings_report(&self->findings, self->test_case, self->attempts, result);
        if (left && self->board->hangs >= VF_MOST_HANGS)
            vf_text_printf(&result->parts[VF_REPORT],
                           "sweep: stopped after %d runs had timed out\n", VF_MOST_HANGS);
    } else if (left) {
        vf_result_fail(result, self->test_case, "the sweep of %zu points %s\n", self->attempts / 2,
                       vf_interrupted() ? "was interrupted" : "lost a worker process");
    } else if (result->verdict == VF_PASSED) {
        vf_text_printf(&result->parts[VF_REPORT], "sweep: %zu point%s, %zu runs\n",
                       self->attempts / 2, self->attempts == 2 ? "" : "s", self->attempts + 1);
    }
    result->duration = vf_now() - started;
}

static const char *unmatched_pattern(const char *patterns, const vf_trace *trace) {
    for (; *patterns; patterns += strlen(patterns) + 1) {
        size_t point = 0;
        while (point < trace->count && !vf_pattern_matches(patterns, vf_trace_label(trace, point)))
            point++;
        if (point == trace->count) return patterns;
    }
    return NULL;
}

static void survey_and_sweep(vf_sweep *self) {
    vf_result *result = self->result;
    const vf_trace *trace = &self->board->trace;
    const vf_run *run = vf_sweep_execute(self, VF_FAULT_SURVEY, 0, result);
    self->board->sections = run->sections;
    if (result->verdict == VF_FAILED) vf_sweep_name_fault(&run->faults, result);
    if (result->verdict != VF_PASSED) return;

    vf_text patterns = {0};
    vf_fault_patterns_add(&patterns, self->test_case->test->faults);
    const char *unmatched = unmatched_pattern(vf_text_chars(&patterns), trace);
    if (trace->overflowed)
        vf_result_fail(result, self->test_case,
                       "%zu fault points are too many to remember; narrow them with .faults\n",
                       run->faults.reached);
    else if (trace->count == 0 || unmatched)
        vf_result_fail(result, self->test_case,
                       "the sweep reached no fault point%s%s; use a fake that calls vf_fault, "
                       "or a stub with .fault = true\n",
                       unmatched ? " that matches " : "", unmatched ? unmatched : "");
    else
        sweep_points(self);
    vf_text_free(&patterns);
}

/* Reports a failed run that will not come back as an attempt, after any earlier findings. */
void vf_sweep_explain(const vf_run *run, vf_result *result) {
    if (run->faults.mode == VF_FAULT_OFF) return;
    vf_sweep *self = current_sweep;
    vf_sweep_name_fault(&run->faults, result);
    vf_findings_add(&self->findings, result, &self->board->trace,
                    self->board->is_replay ? 0 : run->faults.target - 1);
    vf_findings_report(&self->findings, self->test_case, self->attempts, result);
}

static void replay_point(const vf_sweep *self, const char *point) {
    char *end = NULL;
    const size_t target = strtoul(point, &end, 10);
    self->board->is_replay = true;
    const vf_run *run = vf_sweep_execute(self, *end == '+' ? VF_FAULT_ONWARDS : VF_FAULT_ONCE,
                                         target, self->result);
    self->board->sections = run->sections;
    if (self->result->verdict == VF_FAILED)
        vf_sweep_explain(run, self->result);
    else if (self->result->verdict == VF_PASSED && !run->faults.fired)
        vf_result_fail(self->result, self->test_case,
                       "--replay names no point of this test, whose points are 1 to %zu\n",
                       run->faults.reached);
}

void vf_sweep_run(const vf_case *test_case, const vf_section_path *from, vf_sections *learned,
                  vf_result *result) {
    vf_sweep self = {test_case, from, result, .board = vf_shared_new(sizeof *self.board)};
    current_sweep = &self;
    size_t length = 0;
    const char *point = vf_replay_find(vf_settings.replay, "fault", &length);
    if (point)
        replay_point(&self, point);
    else
        survey_and_sweep(&self);
    current_sweep = NULL;
    *learned = self.board->sections;
    vf_shared_free(self.board, sizeof *self.board);
}

/* The reference brings in the other file that runner/optional.h names. */
void vf_detail_link_sweeps(void) {
    void (*volatile const needed)(vf_run * run) = vf_points_follow;
    (void)needed;
}
