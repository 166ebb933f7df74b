/* The calls that did happen, and the stubs that came closest. */
#include "mock/print.h"

enum { CLOSEST_STUBS = 3, COMPLAINTS_PER_METHOD = 3 };

static void print_history_line(vf_text *out, const vf_method *method, const vf_selection *selection,
                               size_t index) {
    vf_text_printf(out, "  [%zu] ", index);
    vf_print_call(out, method, vf_history_at(method, index));
    size_t misses = 0;
    for (size_t i = 0; selection && i < selection->count && index < method->member->count; i++) {
        const vf_condition *condition = &selection->conditions[i];
        if (vf_condition_test(condition, vf_history_at(method, index)) ||
            index >= method->member->count)
            continue;
        vf_text_add(out, misses++ ? "; " : ": ");
        vf_print_mismatch(out, condition, vf_history_at(method, index));
    }
    vf_text_add(out, selection && selection->count && !misses ? ": matches\n" : "\n");
}

void vf_print_history(vf_text *out, const vf_method *method, const vf_selection *selection) {
    const size_t count = method->member->count;
    vf_print_method(out, method);
    if (count == 0) {
        vf_text_add(out, " was never called\n");
        if (method->member->mock->type->wrapped)
            vf_text_add(out, "--wrap sees only calls between object files, and none that the "
                             "compiler has inlined or removed; try -fno-builtin\n");
        return;
    }
    vf_text_printf(out, " was called %zu time%s:\n", count, count == 1 ? "" : "s");
    /* The first, the last, and some of those between that match. */
    size_t skipped = 0, extra = 0;
    for (size_t i = 0; i < count && i < method->member->count; i++) {
        const bool shown = i < VF_CALLS_SHOWN / 2 || count - i <= VF_CALLS_SHOWN / 2 ||
                           (selection && selection->count && extra < VF_CALLS_SHOWN / 2 &&
                            vf_selection_has(selection, i) && ++extra);
        if (!shown || i >= method->member->count) {
            skipped++;
            continue;
        }
        if (skipped) vf_text_printf(out, "  ... %zu more\n", skipped);
        skipped = 0;
        print_history_line(out, method, selection, i);
    }
}

static size_t stub_misses(const vf_stub *stub, vf_call_view call) {
    size_t misses = 0;
    for (const vf_condition *condition = stub->conditions; condition < stub->end; condition++)
        misses += !vf_condition_test(condition, call);
    return misses;
}

static void print_why_not(vf_text *out, const vf_stub *stub, vf_call_view call) {
    vf_text_add(out, "      ");
    vf_print_stub(out, stub);
    vf_text_add(out, "\n");
    for (const vf_condition *condition = stub->conditions; condition < stub->end; condition++) {
        if (vf_condition_test(condition, call)) continue;
        vf_text_add(out, "        ");
        vf_print_mismatch(out, condition, call);
        vf_text_add(out, "\n");
    }
    if (stub->uses_left == 0)
        vf_text_printf(out, "        it is used up: .times was %zu\n", stub->times);
    else if (stub->fault)
        vf_text_add(out, "        it answers only when its fault is injected\n");
    else if (stub_misses(stub, call) == 0)
        vf_text_add(out, "        its .after lets this call go by\n");
}

static void print_closest_stubs(vf_text *out, const vf_method *method, vf_call_view call) {
    struct {
        const vf_stub *stub;
        size_t misses;
    } closest[CLOSEST_STUBS + 1];
    size_t count = 0;
    for (const vf_stub *stub = method->newest; stub; stub = stub->older) {
        const size_t misses = stub_misses(stub, call);
        size_t at = count;
        for (; at > 0 && closest[at - 1].misses > misses; at--) closest[at] = closest[at - 1];
        closest[at].stub = stub;
        closest[at].misses = misses;
        if (count < CLOSEST_STUBS) count++;
    }
    if (count) vf_text_add(out, "    the stubs that came closest:\n");
    for (size_t i = 0; i < count; i++) print_why_not(out, closest[i].stub, call);
}

void vf_report_call(vf_method *method, const void *fields, vf_call_fault fault) {
    static const char *const causes[] = {
        [VF_CALL_UNSTUBBED] = " must return a value, and no stub answers it\n",
        [VF_CALL_UNIMPLEMENTED] = " has no stub, and the spy's provider left the method out\n",
        [VF_CALL_ON_DISPOSED] = " was called on a handle that is disposed\n"};
    if (method->complaints < COMPLAINTS_PER_METHOD)
        method->complaints++;
    else if (vf_test_failed())
        return;

    const vf_call_view call = {method->signature, fields, false};
    vf_text lines = {0};
    vf_text_printf(&lines, "%s: ", method->member->mock->type->site);
    vf_print_call(&lines, method, call);
    vf_text_add(&lines, causes[fault]);
    if (fault != VF_CALL_ON_DISPOSED) {
        print_closest_stubs(&lines, method, call);
        vf_text_add(&lines, "    add a VF_STUB for it, or let it return zeroes with VF_LENIENT\n");
    }
    if (vf_current.outcome) vf_add_last_check(&lines, vf_current.outcome->last_check);
    vf_report_failure(&lines);
}
