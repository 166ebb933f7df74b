/* Directs a sweep: its clean run, and then all its attempts, on all cores. */
#include <stdlib.h>
#include <string.h>

#include "runner/sweep/sweep.h"
#include "scope/scope.h"

typedef struct {
    const vf_case *test_case;
    const vf_section_path *from;
    vf_result *result; /* It holds the clean run's result until there is a worse one. */
    vf_sweep_board *board;
    size_t attempts, settled;
    VF_ARRAY(size_t) reruns; /* These attempts are being run from the start. */
    vf_finding **outcomes;   /* Each attempt that was rerun and failed has its finding here. */
    vf_findings findings;
    int64_t next_progress;
} sweep_state;

enum { PROGRESS_EVERY = 500000000 };

/* Runs the test from its start. The record is valid until the next run. */
static const vf_run *run_from_start(const sweep_state *self, vf_fault_mode mode, size_t target,
                                    vf_result *result) {
    vf_run *run = vf_run_prepare(self->test_case, self->from);
    run->faults = (vf_fault_plan){.mode = mode, .target = target, .board = self->board};
    vf_run_execute(run, result);
    return run;
}

/* Says in a failed result which run it was. */
static void name_fault(const vf_fault_plan *plan, vf_result *result) {
    if (plan->mode == VF_FAULT_SURVEY)
        vf_text_add(&result->parts[VF_REPORT],
                    "sweep: this was the clean run, with no fault injected\n");
    else if (plan->fired || plan->board->is_replay)
        vf_text_printf(&result->parts[VF_REPLAY], "fault=%zu%s,", plan->target,
                       plan->mode == VF_FAULT_ONWARDS ? "+" : "");
}

static void show_sweep_progress(size_t finished, void *context) {
    (void)finished;
    sweep_state *self = context;
    const int64_t now = vf_now();
    if (now < self->next_progress) return;
    self->next_progress = now + PROGRESS_EVERY;
    const size_t done = self->outcomes ? self->settled : 2 * self->board->claimed_points;
    vf_emit_progress("sweep: %zu of %zu runs", done, self->attempts);
}

/* ---- Attempts in copies of a clean run ---- */

/* Each job is a clean run that makes copies of itself. That run must still pass. If it doesn't, its
 * copies have disturbed it, and none counts. */
static void run_with_branches(size_t job, void *context) {
    (void)job;
    static vf_result result;
    const sweep_state *self = context;
    vf_sweep_board *board = self->board;
    if (board->claimed_points < board->trace.count && !board->branches_are_void) {
        const vf_run *run = run_from_start(self, VF_FAULT_BRANCH, 0, &result);
        if (result.verdict != VF_PASSED || run->faults.reached != board->trace.count)
            board->branches_are_void = true;
    }
    vf_emit(&(vf_result){.ends_job = true});
}

static void ignore_result(const vf_result *result, void *context) { (void)result, (void)context; }

static void find_leaders(sweep_state *self, size_t *leaders) {
    vf_sweep_board *board = self->board;
    const size_t jobs = (size_t)vf_settings.jobs, size = self->attempts * sizeof *board->ends;
    if (VF_DETAIL_HAS_FORK && board->may_branch && !VF_IN_PROCESS) {
        board->ends = vf_shared_new(size);
        board->branch_limit = 20 * self->result->duration + 2 * (int64_t)VF_BILLION;
        if (vf_jobs_run(&(vf_jobs){jobs, run_with_branches, ignore_result, show_sweep_progress,
                                   self, false}) < jobs)
            board->branches_are_void = true;
    }
    vf_branches_find_leaders(board, leaders);
    if (board->ends) vf_shared_free(board->ends, size);
}

/* ---- Attempts from the start ---- */

static void rerun_attempt(size_t job, void *context) {
    static vf_result result;
    const sweep_state *self = context;
    vf_sweep_board *board = self->board;
    const size_t attempt = self->reruns.items[job];
    if (board->is_stopped) {
        vf_emit(&(vf_result){.ends_job = true});
        return;
    }
    const vf_run *run = run_from_start(self, attempt % 2 ? VF_FAULT_ONWARDS : VF_FAULT_ONCE,
                                       attempt / 2 + 1, &result);
    const vf_fault_plan *plan = &run->faults;
    const bool hung = run->limit && !run->completed && vf_now() >= run->deadline;
    if (!plan->fired || (hung && ++board->hangs >= VF_MOST_HANGS)) board->is_stopped = true;
    if (!plan->fired && !plan->diverged && !vf_interrupted())
        vf_result_fail(&result, self->test_case,
                       "the fault points differ from run to run: this run ended after %zu of the "
                       "clean run's %zu\n" VF_SWEEP_ADVICE,
                       plan->reached, board->trace.count);
    if (!vf_interrupted() && !vf_sections_cover(&board->sections, &run->sections))
        vf_result_fail(&result, self->test_case, VF_SECTIONS_DIFFER);
    if (result.verdict == VF_FAILED) name_fault(plan, &result);
    if (result.verdict == VF_NO_VERDICT && !vf_interrupted()) result.verdict = VF_PASSED;
    result.ends_job = true;
    vf_emit(&result);
}

static void receive_attempt(const vf_result *result, void *context) {
    sweep_state *self = context;
    const size_t attempt = self->reruns.items[result->job];
    self->settled += result->verdict != VF_NO_VERDICT;
    if (result->verdict == VF_FAILED)
        self->outcomes[attempt] =
            vf_findings_add(&self->findings, result, &self->board->trace, attempt / 2);
    else if (result->verdict == VF_SKIPPED && self->result->verdict == VF_PASSED)
        vf_result_copy(self->result, result);
}

static void run_reruns(sweep_state *self) {
    const bool stops_early = vf_settings.fail_fast || vf_settings.debugging;
    if (self->reruns.count && !vf_interrupted() && !(stops_early && self->findings.in_order.count))
        vf_jobs_run(&(vf_jobs){self->reruns.count, rerun_attempt, receive_attempt,
                               show_sweep_progress, self, stops_early});
    self->reruns.count = 0;
}

/* An attempt shares its leader's finding. If the leader did not fail after all, the attempt is
 * rerun too. Afterwards `settled` counts every attempt, unless the sweep was stopped. */
static void settle_attempts(sweep_state *self) {
    self->next_progress = vf_now() + PROGRESS_EVERY;
    size_t *leaders = vf_heap_allocate(self->attempts * sizeof *leaders);
    find_leaders(self, leaders);
    self->outcomes = vf_heap_zeroed(self->attempts * sizeof(vf_finding *), 1);
    for (size_t attempt = 0; attempt < self->attempts; attempt++) {
        self->settled += leaders[attempt] == SIZE_MAX;
        if (leaders[attempt] == attempt) VF_PUSH(self->reruns, attempt);
    }
    run_reruns(self);
    for (size_t attempt = 0; attempt < self->attempts; attempt++) {
        if (leaders[attempt] >= attempt) continue;
        vf_finding *finding = self->outcomes[leaders[attempt]];
        if (finding) {
            finding->attempts++;
            self->settled++;
        } else {
            VF_PUSH(self->reruns, attempt);
        }
    }
    run_reruns(self);
    vf_heap_free(self->reruns.items);
    vf_heap_free(self->outcomes);
    vf_heap_free(leaders);
}

/* ---- The clean run, and the verdict ---- */

static sweep_state *current_sweep;

static void sweep_points(sweep_state *self) {
    vf_result *result = self->result;
    const int64_t started = vf_now() - result->duration;
    self->attempts = 2 * self->board->trace.count;
    settle_attempts(self);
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

static void survey_and_sweep(sweep_state *self) {
    vf_result *result = self->result;
    const vf_trace *trace = &self->board->trace;
    const vf_run *run = run_from_start(self, VF_FAULT_SURVEY, 0, result);
    self->board->sections = run->sections;
    if (result->verdict == VF_FAILED) name_fault(&run->faults, result);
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
static void report_lone_failure(const vf_run *run, vf_result *result) {
    if (run->faults.mode == VF_FAULT_OFF) return;
    sweep_state *self = current_sweep;
    name_fault(&run->faults, result);
    vf_findings_add(&self->findings, result, &self->board->trace,
                    self->board->is_replay ? 0 : run->faults.target - 1);
    vf_findings_report(&self->findings, self->test_case, self->attempts, result);
}

static void replay_point(const sweep_state *self, const char *point) {
    char *end = NULL;
    const size_t target = strtoul(point, &end, 10);
    self->board->is_replay = true;
    const vf_run *run =
        run_from_start(self, *end == '+' ? VF_FAULT_ONWARDS : VF_FAULT_ONCE, target, self->result);
    self->board->sections = run->sections;
    if (self->result->verdict == VF_FAILED)
        report_lone_failure(run, self->result);
    else if (self->result->verdict == VF_PASSED && !run->faults.fired)
        vf_result_fail(self->result, self->test_case,
                       "--replay names no point of this test, whose points are 1 to %zu\n",
                       run->faults.reached);
}

static const vf_sections *run_sweep_leaf(const vf_case *test_case, const vf_section_path *from,
                                         vf_result *result) {
    static vf_sections learned;
    sweep_state self = {test_case, from, result, .board = vf_shared_new(sizeof *self.board)};
    current_sweep = &self;
    size_t length = 0;
    const char *point = vf_replay_find(vf_settings.replay, "fault", &length);
    if (point)
        replay_point(&self, point);
    else
        survey_and_sweep(&self);
    current_sweep = NULL;
    learned = self.board->sections;
    vf_shared_free(self.board, sizeof *self.board);
    return &learned;
}

void vf_detail_link_sweeps(void) {
    vf_modes[VF_MODE_SWEEP] = (vf_mode){.run_leaf = run_sweep_leaf,
                                        .drive = vf_run_body,
                                        .follow = vf_points_follow,
                                        .explain_fatal_run = report_lone_failure};
}
