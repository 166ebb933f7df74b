/* Answers vf_fault in the test's process, by the run's plan. */
#include <string.h>

#include "port/branch.h"
#include "port/port.h"
#include "runner/sweep/sweep.h"
#include "scope/scope.h"

/* ---- Tracing the clean run's points ---- */

typedef struct {
    vf_entry entry;
    uint32_t offset;
    vf_stack stack;
} traced_call;

static vf_table traced_calls;

/* Returns the offset of the stored call, or 0 if there is no room. Once the trace is half full of
 * calls, it stores their labels without their stacks. */
static uint32_t store_call(vf_trace *trace, const char *label, const vf_stack *stack) {
    vf_text call = {0};
    vf_text_add_bytes(&call, label, strlen(label) + 1);
    if (trace->calls_size < VF_TRACE_SIZE / 2) vf_stack_locate(&call, stack);
    const size_t end = VF_TRACE_SIZE - trace->calls_size, size = call.count + 1;
    const bool fits = size <= end - (trace->count + 1) * sizeof(uint32_t);
    if (fits) {
        memcpy((char *)trace->memory + end - size, call.items, size);
        trace->calls_size += size;
    }
    vf_text_free(&call);
    return fits ? (uint32_t)(end - size) : 0;
}

static uint32_t offset_of_call(vf_trace *trace, const char *label, const vf_stack *stack) {
    const size_t hash =
        (size_t)(vf_hash_bytes(label, strlen(label)) + vf_hash_bytes(stack, sizeof *stack));
    for (const vf_entry *entry = NULL; (entry = vf_table_find(&traced_calls, hash, entry));) {
        const traced_call *it = (const traced_call *)entry;
        if (memcmp(&it->stack, stack, sizeof *stack) == 0 &&
            strcmp((const char *)trace->memory + it->offset, label) == 0)
            return it->offset;
    }
    traced_call *added = vf_heap_allocate(sizeof *added);
    *added = (traced_call){.offset = store_call(trace, label, stack), .stack = *stack};
    vf_table_add(&traced_calls, &added->entry, hash);
    return added->offset;
}

/* Adds a point for the call that is being made now. */
static void trace_add(vf_trace *trace, const char *label) {
    trace->overflowed |= (trace->count + 1) * sizeof(uint32_t) > VF_TRACE_SIZE - trace->calls_size;
    if (trace->overflowed) return;
    vf_stack stack;
    vf_stack_capture(&stack);
    const uint32_t offset = offset_of_call(trace, label, &stack);
    trace->overflowed = offset == 0;
    if (offset) trace->memory[trace->count++] = offset;
}

static void trace_finish(void) {
    if (traced_calls.count) vf_table_free(&traced_calls);
    traced_calls = (vf_table){0};
}

/* ---- Attempts in copies of a clean run ---- */

/* A copy spares the work before its point. It only ever shows that an attempt passes, or that it
 * fails like another. What is reported always comes from a run from the start. */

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
 * there, and then restores the record, apart from its texts. The time that it waited doesn't count
 * against its limit. */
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

/* At a point of a clean run, makes both attempts in copies, if that is safe and no other clean run
 * has. It returns in each copy with the plan changed to that attempt's. */
static void try_point_in_branches(vf_run *run) {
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

/* ---- Answering vf_fault ---- */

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
        trace_add(&board->trace, label);
        board->may_branch |= vf_faults_may_fork();
        return false;
    }
    if (!board->is_replay && !follows_trace(plan, label)) return false;
    if (plan->mode == VF_FAULT_BRANCH && vf_faults_may_fork()) try_point_in_branches(swept_run);
    plan->fired = plan->reached == plan->target;
    if (plan->fired && board->is_replay) trace_add(&board->trace, label);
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
        trace_finish();
    }
}
