#include "mock/wrong_call.h"

#include "mock/choose.h"
#include "mock/listing.h"

enum { CLOSEST_STUBS_SHOWN = 3, COMPLAINTS_PER_METHOD = 3 };

static size_t misses_of(const vf_stub *stub, const vf_call *call) {
    size_t misses = 0;
    for (const vf_condition *it = stub->conditions; it; it = it->next)
        misses += !vf_condition_holds_for(it, call);
    return misses;
}

static void print_why_not(vf_text *out, const vf_stub *stub, const vf_call *call) {
    vf_text_add(out, "  ");
    vf_print_stub(out, stub);
    vf_text_add(out, "\n");
    if (stub->method != call->method) return;
    size_t misses = 0;
    for (const vf_condition *it = stub->conditions; it; it = it->next) {
        if (vf_condition_holds_for(it, call)) continue;
        misses++;
        vf_text_add(out, "    ");
        vf_print_mismatch(out, it, call);
        vf_text_add(out, "\n");
    }
    const vf_stub *overriding =
        !misses && stub->role == VF_STUB_STANDING ? vf_overriding_expectation(stub, call) : NULL;
    if (overriding)
        vf_text_printf(out,
                       "    the call is %s for %s: %s\n"
                       "    only a stub that is written after that expectation excuses it\n",
                       overriding->countdown.left ? "too early" : "one too many",
                       overriding->site->place, overriding->site->text);
    else if (!stub->countdown.left)
        vf_text_printf(out, "    it is used up: .times was %zu\n", stub->times);
    else if (stub->role == VF_STUB_FAULT)
        vf_text_add(out, "    it answers only when its fault is injected\n");
    else if (!misses)
        vf_text_add(out, "    its .after lets this call go by\n");
}

static void print_closest_stubs(vf_text *out, const vf_call *call) {
    struct {
        vf_stub *stub;
        size_t misses;
    } closest[CLOSEST_STUBS_SHOWN + 1];
    size_t count = 0;
    for (vf_stub *stub = call->method->stubs.oldest; stub; stub = stub->newer) {
        if (stub->role == VF_STUB_EXPECTED) continue;
        const size_t misses = misses_of(stub, call);
        size_t at = count;
        for (; at > 0 && closest[at - 1].misses >= misses; at--) closest[at] = closest[at - 1];
        closest[at].stub = stub;
        closest[at].misses = misses;
        if (count < CLOSEST_STUBS_SHOWN) count++;
    }
    if (count) vf_text_add(out, "the stubs that came closest:\n");
    for (size_t i = 0; i < count; i++) {
        print_why_not(out, closest[i].stub, call);
        closest[i].stub->is_reported = true;
    }
}

static void explain_unexpected(vf_text *details, const vf_call *call, const vf_stub *next) {
    vf_text_add(details, next ? "expected next:\n" : "no more calls were expected\n");
    if (next) print_why_not(details, next, call);
    vf_list_latest_calls(details, "the calls before it:", call->order);
    print_closest_stubs(details, call);
    if (!call->method->stubs.has_expectation)
        vf_text_add(details, "expect it with VF_EXPECT, or ignore it with VF_STUB\n");
}

static void explain_wrong_call(vf_text *details, const vf_call *call, vf_wrong wrong,
                               const vf_stub *stub) {
    if (wrong == VF_CALL_UNEXPECTED) {
        explain_unexpected(details, call, stub);
    } else if (wrong == VF_CALL_FORBIDDEN) {
        if (stub) vf_explain_doubt(details, stub->conditions, call);
        vf_list_latest_calls(details, "the calls before it:", call->order);
    } else if (wrong != VF_CALL_ON_DISPOSED) {
        print_closest_stubs(details, call);
        vf_text_add(details,
                    wrong == VF_CALL_IN_EXCESS
                        ? "to allow other calls too, add a VF_STUB with no .times\n"
                        : "add a VF_STUB for it, or let it return zeroes with VF_LENIENT\n");
    }
}

void vf_report_wrong_call(const vf_call *call, vf_wrong wrong, const vf_stub *stub) {
    static const char *const causes[] = {
        [VF_CALL_UNSTUBBED] = " must return a value, and no stub answers it",
        [VF_CALL_IN_EXCESS] = " is not one of the calls that .times allows",
        [VF_CALL_UNEXPECTED] = " was not expected",
        [VF_CALL_FORBIDDEN] = " is forbidden by ",
        [VF_CALL_UNIMPLEMENTED] = " has no stub, and the spy's provider left the method out",
        [VF_CALL_ON_DISPOSED] = " was called on a handle that is disposed"};
    vf_method *method = call->method;
    const bool is_news = wrong == VF_CALL_UNEXPECTED ? !vf_expected.has_failed
                                                     : method->complaints < COMPLAINTS_PER_METHOD;
    if (!is_news && vf_test_failed()) return;
    if (method->complaints < COMPLAINTS_PER_METHOD) method->complaints++;
    if (wrong == VF_CALL_UNEXPECTED) {
        vf_expected.has_failed = true;
        stub = vf_next_expectation();
    }

    vf_text headline = {0}, details = {0};
    vf_text_printf(&headline, "%s: ", stub ? stub->site->place : method->mock->type->place);
    vf_print_call(&headline, call);
    vf_text_printf(&headline, "%s%s\n", causes[wrong],
                   stub && wrong == VF_CALL_FORBIDDEN ? stub->site->text : "");
    explain_wrong_call(&details, call, wrong, stub);
    vf_text_add_lines(&headline, "    ", details.items, details.count);
    vf_text_free(&details);
    if (vf_current.outcome) vf_add_last_check(&headline, vf_current.outcome->last_check);
    vf_report_failure(&headline);
}
