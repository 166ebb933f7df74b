/* A test's beginning and end. */
#include "scope/providers.h"
#include "scope/scope.h"

static vf_panic_handler handler_before_test;

static void make_current(const vf_scope *scope) {
    vf_current = *scope;
    vf_is_test_thread = scope->outcome != NULL;
    atomic_store_explicit(&vf_test_runs, vf_is_test_thread, memory_order_relaxed);
    vf_checker_summary = scope->outcome ? scope->outcome->sanitizer : NULL;
}

void vf_scope_begin(const vf_scope *scope) {
    vf_watch_providers();
    make_current(scope);
    vf_scope_serial++;
    vf_clean_up_only_newer(true);
    handler_before_test = vf_set_panic_handler(vf_on_panic);
    if (vf_watchers.check_wraps) vf_watchers.check_wraps();
    if (vf_watchers.on_test_begin) vf_watchers.on_test_begin();
}

void vf_scope_end(void) {
    vf_set_panic_handler(handler_before_test);
    vf_scope_serial++;
    vf_clean_up_only_newer(false);
    make_current(&(vf_scope){0});
}

void vf_scope_detach(const vf_scope *scope) {
    vf_jumps_unwind_to((vf_jumps){0});
    make_current(scope);
}
