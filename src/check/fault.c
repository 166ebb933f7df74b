#include "check/fault.h"

#include <vfake/check/fault.h>

#include <string.h>

#include "check/pattern.h"
#include "check/scope.h"

static _Atomic(vf_fault_plan *) current_plan;
static unsigned pauses;
static bool (*fork_is_safe)(void);

void vf_faults_follow(vf_fault_plan *plan) {
    pauses = 0;
    fork_is_safe = NULL;
    atomic_store_explicit(&current_plan, plan, memory_order_release);
}

void vf_faults_allow_fork(bool (*is_safe)(void)) { fork_is_safe = is_safe; }

static bool is_wanted(vf_fault_plan *plan, const char *label) {
    bool wanted = !plan->only;
    uint64_t bit = 1;
    for (const char *pattern = plan->only; pattern && *pattern;
         pattern += strlen(pattern) + 1, bit <<= 1) {
        if (!vf_pattern_matches(pattern, label)) continue;
        plan->patterns_matched |= bit;
        wanted = true;
    }
    return wanted;
}

static void survey(vf_fault_plan *plan, const char *label) {
    const size_t size = strlen(label) + 1;
    if (size > plan->trace_size - plan->trace_used) plan->overflowed = true;
    if (plan->overflowed) return;
    memcpy(plan->trace + plan->trace_used, label, size);
    plan->trace_used += size;
}

static bool follows_trace(vf_fault_plan *plan, const char *label) {
    if (!plan->trace) return true;
    const char *expected = plan->trace + plan->trace_used;
    if (strcmp(label, expected) == 0) {
        plan->trace_used += strlen(label) + 1;
        return true;
    }
    plan->diverged = true;
    vf_record_failure(NULL,
                      "the fault points differ from run to run: point %zu is \"%s\", but was "
                      "\"%s\" in the clean run\n"
                      "    " VF_SWEEP_ADVICE,
                      plan->reached, label, expected);
    return false;
}

static bool reach(vf_fault_plan *plan, const char *label) {
    if (pauses > 0 || plan->diverged || !is_wanted(plan, label)) return false;
    if (plan->fired) return plan->mode == VF_FAULT_ONWARDS;
    plan->reached++;
    if (plan->mode == VF_FAULT_SURVEY) {
        survey(plan, label);
        return false;
    }
    if (!follows_trace(plan, label) || plan->reached < plan->target) return false;
    memcpy(plan->label, label, strnlen(label, sizeof plan->label - 1));
    plan->fired = true;
    return true;
}

__attribute__((noinline)) static bool reach_locked(vf_fault_plan *plan, const char *label) {
    vf_lock_library();
    const bool fires = reach(plan, label ? label : "");
    vf_unlock_library();
    return fires;
}

bool vf_fault(const char *label) {
    vf_fault_plan *plan = atomic_load_explicit(&current_plan, memory_order_acquire);
    return plan && reach_locked(plan, label);
}

bool vf_faulted(void) {
    const vf_fault_plan *plan = atomic_load_explicit(&current_plan, memory_order_acquire);
    if (!plan) return false;
    vf_lock_library();
    const bool fired = plan->fired;
    vf_unlock_library();
    return fired;
}

void vf_faults_pause(void) {
    vf_lock_library();
    pauses++;
    vf_unlock_library();
}

void vf_faults_resume(void) {
    vf_lock_library();
    const bool was_paused = pauses > 0;
    if (was_paused) pauses--;
    vf_unlock_library();
    if (!was_paused) vf_panic(VF_ERR_INVALID, "vf_faults_resume has no vf_faults_pause to undo");
}
