/* A test's beginning and end, and the jump that leaves it early. */
#include "check/scope.h"

#include <stdlib.h>
#include <string.h>

#include "check/host.h"

vf_scope vf_current;
uint64_t vf_scope_serial = 1;
bool vf_is_forked_child;

static VF_THREAD_LOCAL bool on_test_thread;
static VF_THREAD_LOCAL jmp_buf *innermost_guard;

void vf_outcome_reset(vf_outcome *outcome) {
    memset(outcome, 0, offsetof(vf_outcome, replay));
    outcome->replay[0] = outcome->sanitizer[0] = outcome->report[0] = '\0';
}

void vf_scope_begin(const vf_scope *scope) {
    vf_current = *scope;
    on_test_thread = true;
    vf_scope_serial++;
    vf_clean_up_only_newer(true);
    vf_panics_take_over();
}

void vf_scope_end(void) {
    vf_panics_hand_back();
    vf_scope_serial++;
    vf_clean_up_only_newer(false);
    on_test_thread = false;
    vf_current = (vf_scope){0};
}

void vf_scope_detach(const vf_scope *scope) {
    innermost_guard = NULL;
    vf_panics_forget_expected();
    vf_current = *scope;
    on_test_thread = true;
}

bool vf_on_test_thread(void) { return on_test_thread; }

bool vf_scope_guard(void (*function)(void *context), void *context) {
    jmp_buf guard;
    jmp_buf *const outer = innermost_guard;
    const unsigned own_depth = vf_own_depth;
    volatile bool returned = false;
    if (setjmp(guard) == 0) {
        innermost_guard = &guard;
        vf_own_depth = 0;
        function(context);
        returned = true;
    }
    vf_own_depth = own_depth;
    innermost_guard = outer;
    return returned;
}

#if defined(__x86_64__) || defined(__i386__)
__attribute__((force_align_arg_pointer)) /* VF_DETAIL_STOP calls it from an asm statement */
#endif
void vf_detail_leave(void) {
    vf_own_enter();
    if (vf_current.outcome) vf_current.outcome->cut_short = true;
    vf_panics_forget_expected();
    if (innermost_guard) longjmp(*innermost_guard, 1);
    vf_own_depth = 0;
    if (vf_current.on_leave) vf_current.on_leave();
    abort();
}

vf_detail_stop vf_stop(void) {
    if (!on_test_thread) return NULL;
    if (!vf_current.debugging) vf_detail_leave();
    return vf_detail_leave;
}

void vf_end_test_now(void) {
    if (on_test_thread) vf_detail_leave();
    if (vf_current.outcome) vf_current.outcome->ended_by_panic = true;
    abort();
}

const char *vf_test_name(void) { return vf_current.name ? vf_current.name : ""; }

uint64_t vf_test_seed(void) {
    if (vf_current.outcome) vf_current.outcome->used_seed = true;
    const char *name = vf_test_name();
    vf_own_enter();
    const uint64_t hash = vf_hash_bytes(name, strlen(name));
    vf_own_leave();
    return vf_hash_number(vf_hash_number(vf_current.seed) ^ hash);
}

bool vf_cancelled(void) {
    if (vf_current.interrupted && *vf_current.interrupted) return true;
    return vf_current.cancel_at && vf_now() >= vf_current.cancel_at;
}
