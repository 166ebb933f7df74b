#include "mock/unmet.h"

#include "mock/listing.h"
#include "scope/scope.h"

enum { UNMET_STUBS_SHOWN = 5, IDLE_STUBS_SHOWN = 5 };

VF_TEST_STATE(size_t, idle_stubs_shown);

static void add_indented(vf_text *lines, vf_text *details) {
    vf_text_add_lines(lines, "    ", details->items, details->count);
    vf_text_free(details);
}

static void report_unmet_lines(vf_text *lines, vf_text *details) {
    add_indented(lines, details);
    vf_report_unmet(VF_UNMET_EXPECTATION, NULL, "%s", lines->items);
    vf_text_free(lines);
}

void vf_settle_expectations(const vf_method *method) {
    const vf_stub *first = NULL;
    size_t count = 0;
    for (const vf_stub *stub = vf_expected.first; stub; stub = stub->next)
        if (stub->countdown.left && (!method || stub->method == method) && count++ == 0)
            first = stub;
    if (first && !(vf_expected.has_failed && vf_test_failed())) {
        vf_text lines = {0}, details = {0};
        vf_print_stub(&lines, first);
        vf_text_printf(&lines, " was not met: it got %zu of %zu calls\n", first->uses,
                       first->times);
        if (count > 1) vf_text_printf(&details, "nor were the %zu after it\n", count - 1);
        if (first->method->member->count == 0) vf_list_history(&details, first->method, NULL, true);
        vf_list_latest_calls(&details, "the last calls were:", UINT64_MAX);
        report_unmet_lines(&lines, &details);
    }
    if (method)
        vf_drop_expectations(method);
    else
        vf_expected = (vf_expectations){0};
}

static bool is_unmet(const vf_stub *stub) {
    if (stub->is_settled) return false;
    switch (stub->role) {
    case VF_STUB_COUNTED: return stub->countdown.left > 0;
    case VF_STUB_STANDING: return (stub->after || stub->leaves) && !stub->uses;
    case VF_STUB_FAULT:
        return !stub->was_reached && stub->countdown.left && vf_sweep_surveys(stub->fault_label);
    default: return false;
    }
}

static void explain_unmet(vf_text *lines, const vf_stub *stub) {
    vf_print_stub(lines, stub);
    if (stub->role == VF_STUB_COUNTED)
        vf_text_printf(lines, " was not used up: it answered %zu of %zu calls\n", stub->uses,
                       stub->times);
    else if (stub->role == VF_STUB_FAULT)
        vf_text_add(lines, " is a fault point that the sweep never reached\n");
    else if (!stub->after)
        vf_text_add(lines, " never answered, so no call left by it\n");
    else
        vf_text_printf(lines, " never answered: its .after let %zu of %zu matching calls go by\n",
                       stub->after - stub->countdown.to_skip, stub->after);
}

void vf_settle_stubs(vf_method *method) {
    vf_text lines = {0}, details = {0};
    const vf_stub *first = NULL;
    size_t count = 0;
    for (vf_stub *stub = method->stubs.oldest; stub; stub = stub->newer) {
        if (is_unmet(stub)) {
            if (count++ < UNMET_STUBS_SHOWN) explain_unmet(&lines, stub);
            if (!first) first = stub;
            stub->is_reported = !vf_test_cut_short();
        }
        if (stub->role == VF_STUB_COUNTED || stub->role == VF_STUB_FORBIDDING)
            stub->countdown.left = 0;
        stub->is_settled = true;
    }
    method->stubs.has_times = method->stubs.has_expectation = false;
    if (!first) return;
    if (count > UNMET_STUBS_SHOWN)
        vf_text_printf(&details, "and %zu more like them\n", count - UNMET_STUBS_SHOWN);
    vf_list_history(&details, method, first->conditions, true);
    report_unmet_lines(&lines, &details);
}

static bool is_idle(const vf_stub *stub) {
    return !stub->uses && !stub->is_reported &&
           (stub->role == VF_STUB_STANDING || (stub->role == VF_STUB_COUNTED && stub->times));
}

void vf_mention_idle_stubs(vf_method *method) {
    if (!vf_test_failed()) return;
    for (vf_stub *stub = method->stubs.oldest; stub; stub = stub->newer) {
        if (!is_idle(stub) || (*idle_stubs_shown())++ >= IDLE_STUBS_SHOWN) continue;
        stub->is_reported = true;
        vf_text lines = {0}, details = {0};
        vf_print_stub(&lines, stub);
        vf_text_add(&lines, " never answered\n");
        if (method->member->count) {
            vf_text_add(&details, "the nearest call:\n");
            vf_list_nearest_call(&details, method, stub->conditions);
        } else {
            vf_list_history(&details, method, NULL, true);
        }
        add_indented(&lines, &details);
        vf_remark("%s", lines.items);
        vf_text_free(&lines);
    }
}
