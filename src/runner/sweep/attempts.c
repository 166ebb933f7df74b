/* Making all the attempts of a sweep, on all cores. */
#include "runner/jobs.h"
#include "runner/sweep/sweep.h"

enum { PROGRESS_EVERY = 500000000 };

const vf_run *vf_sweep_execute(const vf_sweep *self, vf_fault_mode mode, size_t target,
                               vf_result *result) {
    vf_run *run = vf_run_prepare(self->test_case, self->from);
    run->faults = (vf_fault_plan){.mode = mode, .target = target, .board = self->board};
    vf_run_execute(run, result);
    return run;
}

void vf_sweep_name_fault(const vf_fault_plan *plan, vf_result *result) {
    if (plan->mode == VF_FAULT_SURVEY)
        vf_text_add(&result->parts[VF_REPORT],
                    "sweep: this was the clean run, with no fault injected\n");
    else if (plan->fired || plan->board->is_replay)
        vf_text_printf(&result->parts[VF_REPLAY], "fault=%zu%s,", plan->target,
                       plan->mode == VF_FAULT_ONWARDS ? "+" : "");
}

static void show_sweep_progress(size_t finished, void *context) {
    (void)finished;
    vf_sweep *self = context;
    const int64_t now = vf_now();
    if (now < self->next_progress) return;
    self->next_progress = now + PROGRESS_EVERY;
    const size_t done = self->outcomes ? self->settled : 2 * self->board->claimed_points;
    vf_emit_progress("sweep: %zu of %zu runs", done, self->attempts);
}

/* ---- Attempts in copies of a clean run ---- */

/* The clean run must still pass. If it doesn't, its copies have disturbed it, and none counts. */
static void run_with_branches(size_t job, void *context) {
    (void)job;
    static vf_result result;
    const vf_sweep *self = context;
    vf_sweep_board *board = self->board;
    if (board->claimed_points < board->trace.count && !board->branches_are_void) {
        const vf_run *run = vf_sweep_execute(self, VF_FAULT_BRANCH, 0, &result);
        if (result.verdict != VF_PASSED || run->faults.reached != board->trace.count)
            board->branches_are_void = true;
    }
    vf_emit(&(vf_result){.ends_job = true});
}

static void ignore_result(const vf_result *result, void *context) { (void)result, (void)context; }

static void find_leaders(vf_sweep *self, size_t *leaders) {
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
    const vf_sweep *self = context;
    vf_sweep_board *board = self->board;
    const size_t attempt = self->reruns.items[job];
    if (board->is_stopped) {
        vf_emit(&(vf_result){.ends_job = true});
        return;
    }
    const vf_run *run = vf_sweep_execute(self, attempt % 2 ? VF_FAULT_ONWARDS : VF_FAULT_ONCE,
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
    if (result.verdict == VF_FAILED) vf_sweep_name_fault(plan, &result);
    if (result.verdict == VF_NO_VERDICT && !vf_interrupted()) result.verdict = VF_PASSED;
    result.ends_job = true;
    vf_emit(&result);
}

static void receive_attempt(const vf_result *result, void *context) {
    vf_sweep *self = context;
    const size_t attempt = self->reruns.items[result->job];
    self->settled += result->verdict != VF_NO_VERDICT;
    if (result->verdict == VF_FAILED)
        self->outcomes[attempt] =
            vf_findings_add(&self->findings, result, &self->board->trace, attempt / 2);
    else if (result->verdict == VF_SKIPPED && self->result->verdict == VF_PASSED)
        vf_result_copy(self->result, result);
}

static void run_reruns(vf_sweep *self) {
    const bool stops_early = vf_settings.fail_fast || vf_settings.debugging;
    if (self->reruns.count && !vf_interrupted() && !(stops_early && self->findings.in_order.count))
        vf_jobs_run(&(vf_jobs){self->reruns.count, rerun_attempt, receive_attempt,
                               show_sweep_progress, self, stops_early});
    self->reruns.count = 0;
}

/* An attempt shares its leader's finding. If the leader did not fail after all, it is rerun too. */
void vf_sweep_settle_attempts(vf_sweep *self) {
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
