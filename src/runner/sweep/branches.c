/* Attempts that are made in copies of a clean run. A copy only ever shows that an attempt passes,
 * or that it fails like another. What is reported always comes from a run from the start. */
#include <string.h>

#include "port/branch.h"
#include "runner/sweep/sweep.h"
#include "runner/watch.h"

static uint64_t end_of_branch(const vf_run *run, int status) {
    static vf_result result;
    vf_run_judge(run, &(vf_text){0}, &result);
    const bool ended_well = status == 0 && run->completed && result.verdict != VF_FAILED;
    if (!ended_well) {
        const uint64_t gist = vf_gist_of_report(vf_text_chars(&result.parts[VF_REPORT]));
        return vf_hash_number(gist + (uint64_t)status) | 2;
    }
    const bool met_no_more = vf_sections_cover(&run->faults.board->sections, &run->sections);
    return result.verdict == VF_PASSED && met_no_more ? VF_BRANCH_PASSED : 0;
}

/* The copy writes to the run's own record, which is shared memory. The original reads the verdict
 * there, and then puts back all but the texts. It also takes back the time that it waited. */
static bool make_attempt_in_branch(vf_run *run, size_t attempt) {
    char before[offsetof(vf_run, outcome.report)];
    const int64_t started = vf_now();
    /* A copy may hang where a run from the start would not, so it is not given long. */
    const int64_t deadline = run->deadline, soon = started + run->faults.board->branch_limit;
    if (soon < deadline) run->deadline = soon;
    memcpy(before, run, sizeof before);
    int status = 0;
    const vf_branch_role role = vf_branch(&status);
    if (role == VF_IS_BRANCH) {
        vf_watch_run(run);
        run->faults.mode = attempt % 2 ? VF_FAULT_ONWARDS : VF_FAULT_ONCE;
        run->faults.target = run->faults.reached;
        return true;
    }
    if (role == VF_BRANCH_ENDED) run->faults.board->ends[attempt] = end_of_branch(run, status);
    memcpy(run, before, sizeof before);
    const int64_t waited = vf_now() - started;
    if (run->limit) run->deadline = deadline + waited;
    if (vf_current.cancel_at) vf_current.cancel_at += waited;
    return false;
}

/* Several clean runs go at once, and a point belongs to the first that reaches it. */
static bool claim_point(vf_sweep_board *board, size_t point) {
    for (size_t claimed = board->claimed_points; claimed < point;)
        if (atomic_compare_exchange_weak(&board->claimed_points, &claimed, point)) return true;
    return false;
}

void vf_branches_try_point(vf_run *run) {
    const size_t point = run->faults.reached;
    if (run->faults.board->branches_are_void || vf_interrupts->has_come ||
        !claim_point(run->faults.board, point) || !vf_branch_is_faithful())
        return;
    if (!make_attempt_in_branch(run, 2 * point - 2)) make_attempt_in_branch(run, 2 * point - 1);
}

void vf_branches_find_leaders(const vf_sweep_board *board, size_t *leaders) {
    const size_t count = 2 * board->trace.count;
    for (size_t attempt = 0; attempt < count; attempt++) leaders[attempt] = attempt;
    if (!board->ends || board->branches_are_void) return;

    vf_entry *entries = vf_heap_allocate(count * sizeof *entries);
    vf_table seen = {0};
    for (size_t attempt = 0; attempt < count; attempt++) {
        const uint64_t end = board->ends[attempt];
        if (end == VF_BRANCH_PASSED) leaders[attempt] = SIZE_MAX;
        if (end <= VF_BRANCH_PASSED) continue;
        const char *call = vf_trace_label(&board->trace, attempt / 2);
        const size_t hash = (size_t)vf_hash_number(end + (uintptr_t)call);
        for (const vf_entry *it = NULL; (it = vf_table_find(&seen, hash, it));) {
            const size_t other = (size_t)(it - entries);
            if (board->ends[other] == end && vf_trace_label(&board->trace, other / 2) == call)
                leaders[attempt] = other;
        }
        if (leaders[attempt] == attempt) vf_table_add(&seen, &entries[attempt], hash);
    }
    vf_heap_free(seen.buckets);
    vf_heap_free(entries);
}
