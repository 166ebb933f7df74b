/* The .times stubs that are not used up when their mock or their test ends. */
#include <vfake/check/fault.h>

#include "mock/print.h"

enum { UNUSED_STUBS_SHOWN = 5 };

/* By now a predicate's context may be gone, and so may what an unmarked pointer pointed at. */
static bool can_ask_afterwards(const vf_condition *condition) {
    return condition->matcher.match != VF_MATCH_WHERE &&
           (condition->parameter->mark != VF_MARK_NONE || !vf_condition_reads(condition));
}

static void print_calls_beside(vf_text *out, vf_method *method, const vf_stub *stub) {
    vf_selection selection = {.method = method};
    const vf_condition *condition = stub->conditions;
    while (condition < stub->end && can_ask_afterwards(condition))
        selection.conditions[selection.count++] = *condition++;
    vf_print_history(out, method, condition == stub->end ? &selection : NULL);
}

void vf_stubs_verify(vf_method *method) {
    const size_t unused = method->special->owed;
    const vf_stub *oldest[UNUSED_STUBS_SHOWN] = {0};
    size_t missed[UNUSED_STUBS_SHOWN] = {0};
    for (vf_stub *stub = method->newest; method->special->owed > 0; stub = stub->older) {
        if (!stub->counted || stub->fault || stub->uses_left == 0) continue;
        const size_t place = --method->special->owed;
        if (place < UNUSED_STUBS_SHOWN) {
            oldest[place] = stub;
            missed[place] = stub->uses_left;
        }
        stub->uses_left = 0;
    }
    if (unused == 0 || vf_test_cut_short() || vf_faulted()) return;

    vf_text lines = {0};
    for (size_t i = 0; i < UNUSED_STUBS_SHOWN && oldest[i]; i++) {
        vf_print_stub(&lines, oldest[i]);
        vf_text_printf(&lines, " was not used up: it answered %zu of %zu calls\n",
                       oldest[i]->times - missed[i], oldest[i]->times);
    }
    if (unused > UNUSED_STUBS_SHOWN)
        vf_text_printf(&lines, "    and %zu more like them\n", unused - UNUSED_STUBS_SHOWN);
    vf_text calls = {0};
    print_calls_beside(&calls, method, oldest[0]);
    vf_text_add_lines(&lines, "    ", calls.items, calls.count);
    vf_text_free(&calls);
    vf_report_failure(&lines);
}
