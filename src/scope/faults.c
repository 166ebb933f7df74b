/* Fault points, and the expectations that an injected fault excuses. */
#include "scope/scope.h"

typedef struct {
    unsigned pauses;
    bool (*fork_is_safe)(void);
} fault_state;

VF_TEST_STATE(fault_state, faults_now);

static _Atomic(const vf_fault_source *) fault_source;

void vf_faults_follow(const vf_fault_source *source) {
    atomic_store_explicit(&fault_source, source, memory_order_release);
}

bool vf_fault(const char *label) {
    const vf_fault_source *source = atomic_load_explicit(&fault_source, memory_order_acquire);
    if (!source) return false;
    vf_lock_library();
    const bool fires = faults_now()->pauses == 0 && source->fires_at(label ? label : "");
    vf_unlock_library();
    return fires;
}

bool vf_faulted(void) {
    const vf_fault_source *source = atomic_load_explicit(&fault_source, memory_order_acquire);
    if (!source) return false;
    vf_lock_library();
    const bool fired = source->has_fired();
    vf_unlock_library();
    return fired;
}

bool vf_sweep_surveys(const char *label) {
    const vf_fault_source *source = atomic_load_explicit(&fault_source, memory_order_acquire);
    return source && source->surveys(label);
}

bool vf_test_is_swept(void) { return fault_source != NULL; }

bool vf_faults_are_paused(void) {
    vf_lock_library();
    const bool are_paused = faults_now()->pauses > 0;
    vf_unlock_library();
    return are_paused;
}

void vf_faults_pause(void) {
    vf_lock_library();
    faults_now()->pauses++;
    vf_unlock_library();
}

void vf_faults_resume(void) {
    vf_lock_library();
    const bool was_paused = faults_now()->pauses > 0;
    if (was_paused) faults_now()->pauses--;
    vf_unlock_library();
    if (!was_paused) vf_panic(VF_ERR_INVALID, "vf_faults_resume has no vf_faults_pause to undo");
}

void vf_faults_allow_fork(bool (*is_safe)(void)) {
    vf_lock_library();
    faults_now()->fork_is_safe = is_safe;
    vf_unlock_library();
}

bool vf_faults_may_fork(void) { return faults_now()->fork_is_safe && faults_now()->fork_is_safe(); }

bool vf_report_unmet(vf_unmet kind, const char *site, const char *format, ...) {
    if (vf_test_cut_short() || (kind == VF_UNMET_EXPECTATION && vf_faulted())) return false;
    vf_text message = {0};
    va_list arguments;
    va_start(arguments, format);
    vf_text_vprintf(&message, format, arguments);
    va_end(arguments);
    vf_record_failure(site, "%s", vf_text_chars(&message));
    vf_text_free(&message);
    return true;
}
