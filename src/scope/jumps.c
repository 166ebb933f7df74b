/* The jumps that leave a test early: failures, skips, panics and explained crashes. */
#include <signal.h>
#include <stdlib.h>

#include <vfake/check/assert.h>

#include "scope/scope.h"

/* A VF_ASSERT_PANICS, or a twin's call, that is under way. */
typedef struct vf_panic_trap {
    jmp_buf jump;
    uint64_t blocked_signals;
    vf_status status;
    bool is_set, sprung;
    unsigned own_depth;
    struct vf_leave_target *leave_target;
    struct vf_panic_trap *outer;
} vf_panic_trap;

VF_THREAD_LOCAL vf_jumps vf_thread_jumps;

static unsigned traps_on_all_threads;
static vf_panic_handler handler_before_traps;

/* Most traps are the only one, and take this one in place of a heap block. */
static vf_panic_trap first_trap;
static bool first_trap_is_open;

VF_THREAD_LOCAL void (*vf_on_unwind)(void);

void vf_trap_close(void) {
    vf_panic_trap *trap = vf_thread_jumps.trap;
    vf_thread_jumps.trap = trap->outer;
    vf_lock_library();
    if (trap == &first_trap)
        first_trap_is_open = false;
    else
        vf_heap_free(trap);
    if (--traps_on_all_threads == 0 && handler_before_traps != vf_on_panic)
        vf_set_panic_handler(handler_before_traps);
    vf_unlock_library();
}

void vf_jumps_unwind_to(vf_jumps earlier) {
    if (vf_on_unwind) vf_on_unwind();
    vf_thread_jumps.guard = earlier.guard;
    vf_thread_jumps.leave_target = earlier.leave_target;
    while (vf_thread_jumps.trap && vf_thread_jumps.trap != earlier.trap) vf_trap_close();
}

static bool call_catching(void (*function)(void *context), void *context) {
    const vf_jumps outer = vf_thread_jumps;
    const unsigned own_depth = vf_own_depth;
    vf_own_depth = 0;
    const bool returned = vf_current.cpp_runner->guard(function, context);
    vf_own_depth = own_depth;
    vf_jumps_unwind_to(outer);
    return returned;
}

bool vf_scope_guard(void (*function)(void *context), void *context) {
    if (vf_current.cpp_runner && vf_current.cpp_runner->guard)
        return call_catching(function, context);
    jmp_buf guard;
    const vf_jumps outer = vf_thread_jumps;
    const unsigned own_depth = vf_own_depth;
    volatile bool returned = false;
    if (setjmp(guard) == 0) {
        vf_thread_jumps.guard = &guard;
        vf_thread_jumps.leave_target = NULL;
        vf_own_depth = 0;
        function(context);
        returned = true;
    }
    vf_own_depth = own_depth;
    vf_thread_jumps.guard = outer.guard;
    vf_thread_jumps.leave_target = outer.leave_target;
    return returned;
}

void vf_cut_short(void) {
    if (vf_current.outcome) vf_current.outcome->cut_short = true;
    vf_end_pauses();
}

void vf_detail_cut_test_short(void) { vf_cut_short(); }

void vf_detail_leave(void) {
    vf_cut_short();
    vf_jumps_unwind_to((vf_jumps){.guard = vf_thread_jumps.guard});
    if (vf_thread_jumps.guard) longjmp(*vf_thread_jumps.guard, 1);
    vf_own_depth = 0;
    if (vf_current.on_leave) vf_current.on_leave();
    abort();
}

bool vf_stop_test(void) {
    if (vf_is_test_thread && !vf_current.debugging) vf_detail_leave();
    return vf_is_test_thread;
}

void vf_end_test_now(void) {
    if (vf_is_test_thread) vf_detail_leave();
    if (vf_current.outcome) vf_current.outcome->abort_is_explained = true;
    abort();
}

bool (*_Atomic vf_crash_explainer)(void);

void vf_survive_explained_crash(int code, bool overflowed_stack) {
    bool (*const explain)(void) = vf_crash_explainer;
    if (code == SIGABRT || overflowed_stack || !explain || !explain()) return;
#if VF_DETAIL_HAS_FORK
    vf_crashes_catch_again();
    vf_end_test_now();
#endif
}

void vf_detail_fail(const char *site, const char *format, ...) {
    vf_text message = {0};
    va_list arguments;
    va_start(arguments, format);
    vf_text_vprintf(&message, format, arguments);
    va_end(arguments);
    vf_record_failure(site, "%s", message.items);
    vf_text_free(&message);
    if (!vf_stop_test()) return;
    VF_TRAP();
    vf_detail_leave();
}

void vf_detail_skip(const char *site, const char *format, ...) {
    vf_text reason = {0};
    va_list arguments;
    va_start(arguments, format);
    vf_text_vprintf(&reason, format, arguments);
    va_end(arguments);

    if (vf_is_test_thread && !vf_current.on_leave) {
        vf_current.outcome->skipped = true;
        if (!vf_test_failed()) vf_remark("%s", reason.items);
    } else {
        vf_record_failure(site,
                          "vf_skip(\"%s\") works only on a test's own thread, under vfake's runner",
                          reason.items);
    }
    vf_text_free(&reason);
    if (vf_is_test_thread) vf_detail_leave();
}

/* ---- Panics: an expected one is caught, and any other fails the test ---- */

void vf_on_panic(vf_status status, const char *message) {
    vf_panic_trap *trap = vf_thread_jumps.trap;
    if (trap && trap->is_set && !trap->sprung) {
        trap->status = status;
        trap->sprung = true;
        vf_own_depth = trap->own_depth;
        longjmp(trap->jump, 1);
    }
    vf_outcome *outcome = vf_current.outcome;
    if (!outcome || vf_current.panics_abort) return;

    vf_text lines = {0};
    if (vf_current.site) vf_text_printf(&lines, "%s: ", vf_current.site);
    vf_text_printf(&lines, "panic%s: %s: %s\n", vf_is_test_thread ? "" : " on another thread",
                   vf_status_name(status), message);
    vf_add_last_check(&lines, outcome->last_check);
    vf_report_failure(&lines);
    if (vf_stop_test()) {
        VF_TRAP();
        vf_detail_leave();
    }
    outcome->abort_is_explained = true;
}

/* vf_on_panic is the panic handler for as long as any thread has a trap. */
vf_panic_trap *vf_trap_open(void) {
    vf_lock_library();
    vf_panic_trap *trap =
        first_trap_is_open ? vf_heap_zeroed(sizeof *trap, _Alignof(vf_panic_trap)) : &first_trap;
    first_trap_is_open = true;
    if (traps_on_all_threads++ == 0) handler_before_traps = vf_set_panic_handler(vf_on_panic);
    vf_unlock_library();
    trap->is_set = false;
    trap->own_depth = vf_own_depth;
    trap->leave_target = vf_thread_jumps.leave_target;
    trap->outer = vf_thread_jumps.trap;
    return vf_thread_jumps.trap = trap;
}

jmp_buf *vf_trap_set(vf_panic_trap *trap) {
    trap->is_set = true;
    trap->sprung = false;
    return &trap->jump;
}

vf_status vf_trap_status(vf_panic_trap *trap) {
    trap->is_set = false;
    vf_thread_jumps.leave_target = trap->leave_target;
    if (!trap->sprung) return VF_OK;
    return trap->status == VF_OK ? VF_ERR_INVALID : trap->status;
}

jmp_buf *vf_detail_expect_panic(void) {
    vf_panic_trap *trap = vf_trap_open();
    trap->blocked_signals = vf_signals_blocked();
    return vf_trap_set(trap);
}

void vf_panic_explain(vf_status expected, vf_text *problem) {
    const vf_panic_trap *trap = vf_thread_jumps.trap;
    vf_signals_unblock_all_but(trap->blocked_signals);
    if (!trap->sprung)
        vf_text_add(problem, "actual:   no panic");
    else if (trap->status != expected)
        vf_text_printf(problem, "actual:   %s: %s", vf_status_name(trap->status), vf_last_error());
    if (problem->count) vf_text_printf(problem, "\nexpected: %s", vf_status_name(expected));
    vf_jumps_unwind_to((vf_jumps){vf_thread_jumps.guard, trap->outer, trap->leave_target});
}
