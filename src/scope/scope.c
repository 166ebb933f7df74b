#include "scope/scope.h"

vf_scope vf_current;
atomic_bool vf_test_runs;
VF_THREAD_LOCAL bool vf_is_test_thread;
uint64_t vf_scope_serial = 1;
bool vf_program_has_runner, vf_runner_has_begun, vf_runner_has_ended, vf_calls_have_ended;
const char *vf_unjudged_call;
vf_scope_watchers vf_watchers;
void (*vf_report_in_suite)(const char *file, int line, const char *text);

void vf_outcome_reset(vf_outcome *outcome) {
    memset(outcome, 0, offsetof(vf_outcome, replay));
    outcome->replay[0] = outcome->sanitizer[0] = '\0';
    if (!VF_SMALL_MEMORY) outcome->report[0] = '\0';
}

void vf_outcome_make_room(vf_outcome *outcome) {
#if VF_SMALL_MEMORY
    if (outcome->report) return;
    outcome->report = vf_heap_zeroed(VF_REPORT_SIZE + VF_APPENDIX_SIZE, 1);
    outcome->appendix = outcome->report + VF_REPORT_SIZE;
#else
    (void)outcome;
#endif
}

unsigned vf_check_count(void) {
    const vf_outcome *outcome = vf_current.outcome;
    return outcome ? outcome->checks : 0;
}

void vf_set_check_count(unsigned count) {
    if (!vf_current.outcome) return;
    vf_current.outcome->checks = count;
}

void vf_count_check(void) { vf_note_check(NULL); }

bool vf_test_failed(void) { return vf_current.outcome && vf_current.outcome->failed; }

bool vf_test_cut_short(void) { return vf_current.outcome && vf_current.outcome->cut_short; }

const char *vf_test_name(void) { return vf_current.name ? vf_current.name : ""; }

uint64_t vf_test_seed(void) {
    if (vf_current.outcome) vf_current.outcome->used_seed = true;
    const char *name = vf_test_name();
    return vf_hash_number(vf_hash_number(vf_current.seed) ^ vf_hash_bytes(name, strlen(name)));
}

bool vf_cancelled(void) {
    if (vf_current.interrupted && *vf_current.interrupted) return true;
    return vf_current.cancel_at && vf_now() >= vf_current.cancel_at;
}

void vf_call_out(void (*function)(void *context), void *context) {
    const unsigned own_depth = vf_own_depth;
    vf_own_depth = 0;
    function(context);
    vf_own_depth = own_depth;
}
