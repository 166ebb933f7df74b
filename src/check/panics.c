/* Panics inside a test: expected ones are caught, and the others fail it. */
#include "check/assertion.h"

typedef struct trap {
    jmp_buf jump;
    vf_status status;
    bool sprung;
    unsigned own_depth;
    struct trap *outer;
} trap;

static VF_THREAD_LOCAL trap *innermost;

static vf_lock lock = VF_LOCK_INIT;
static unsigned traps_set; /* on all threads */
static vf_panic_handler handler_before_traps, handler_before_test;

static void on_panic(vf_status status, const char *message) {
    if (innermost && !innermost->sprung) {
        innermost->status = status;
        innermost->sprung = true;
        vf_own_depth = innermost->own_depth;
        longjmp(innermost->jump, 1);
    }
    vf_outcome *outcome = vf_current.outcome;
    if (!outcome || vf_current.panics_abort) return;

    const bool on_test_thread = vf_on_test_thread();
    vf_text lines = {0};
    if (vf_current.site) vf_text_printf(&lines, "%s: ", vf_current.site);
    vf_text_printf(&lines, "panic%s: %s: %s\n", on_test_thread ? "" : " on another thread",
                   vf_status_name(status), message);
    vf_add_last_check(&lines, outcome->last_check);
    vf_report_failure(&lines);
    if (!on_test_thread) {
        outcome->ended_by_panic = true;
        return;
    }
    if (vf_current.debugging) vf_detail_trap();
    vf_detail_leave();
}

void vf_panics_take_over(void) { handler_before_test = vf_set_panic_handler(on_panic); }

void vf_panics_hand_back(void) { vf_set_panic_handler(handler_before_test); }

jmp_buf *vf_detail_expect_panic(void) {
    trap *set = vf_heap_zeroed(sizeof *set, _Alignof(trap));
    set->own_depth = vf_own_depth;
    set->outer = innermost;
    innermost = set;
    vf_own_lock(&lock);
    if (traps_set++ == 0) handler_before_traps = vf_set_panic_handler(on_panic);
    vf_own_unlock(&lock);
    return &set->jump;
}

static void remove_innermost(void) {
    trap *outer = innermost->outer;
    vf_heap_free(innermost);
    innermost = outer;
    vf_own_lock(&lock);
    if (--traps_set == 0) vf_set_panic_handler(handler_before_traps);
    vf_own_unlock(&lock);
}

void vf_panics_forget_expected(void) {
    while (innermost) remove_innermost();
}

vf_detail_stop vf_detail_panicked(const char *headline, vf_status expected) {
    vf_assertion_begin(headline);
    const bool sprung = innermost->sprung;
    const vf_status actual = innermost->status;
    remove_innermost();
    if (sprung && actual == expected) return vf_assertion_pass();
    if (!sprung)
        return vf_assertion_failf(headline, "actual:   no panic\nexpected: %s",
                                  vf_status_name(expected));
    return vf_assertion_failf(headline, "actual:   %s: %s\nexpected: %s", vf_status_name(actual),
                              vf_last_error(), vf_status_name(expected));
}
