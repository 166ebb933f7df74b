#include "mock/listing.h"

enum { LATEST_CALLS_SHOWN = 8, CALLS_SEARCHED_AT_EACH_END = 1000 };

static void list_one_call(vf_text *out, const vf_call *call, const vf_condition *conditions,
                          bool is_at_end) {
    vf_text_printf(out, "  [%zu] ", call->index);
    vf_print_call_and_result(out, call);
    size_t misses = 0;
    bool asked_all = conditions != NULL;
    for (const vf_condition *it = conditions; it; it = it->next) {
        if (is_at_end && !vf_condition_outlives_call(it)) {
            asked_all = false;
        } else if (!vf_condition_holds(it, vf_question_about(call, it))) {
            vf_text_add(out, misses++ ? "; " : ": ");
            vf_print_mismatch(out, it, call);
        }
    }
    vf_text_add(out, asked_all && !misses ? ": matches\n" : "\n");
}

static size_t misses_at_end(const vf_call *call, const vf_condition *conditions) {
    size_t misses = 0;
    for (const vf_condition *it = conditions; it; it = it->next)
        misses +=
            vf_condition_outlives_call(it) && !vf_condition_holds(it, vf_question_about(call, it));
    return misses;
}

/* It shows the first calls, the last, and some of those between that match. */
void vf_list_history(vf_text *out, vf_method *method, const vf_condition *conditions,
                     bool is_at_end) {
    const size_t count = method->member->count, half = VF_CALLS_SHOWN / 2;
    vf_print_method(out, method);
    if (count == 0) {
        vf_text_add(out, " was never called\n");
        if (method->mock->type->wrap)
            vf_text_add(out, "--wrap sees only calls between object files, and none that the "
                             "compiler has inlined or removed; try -fno-builtin\n");
        return;
    }
    vf_text_printf(out, " was called %zu time%s:\n", count, count == 1 ? "" : "s");
    size_t skipped = 0, extra = 0;
    for (size_t i = 0; i < count && i < method->member->count; i++) {
        const vf_call call = vf_history_at(method, i);
        const bool is_between = i >= half && count - i > half;
        if (is_between && (!conditions || extra == half ||
                           (is_at_end ? misses_at_end(&call, conditions) > 0
                                      : !vf_call_matches(&call, conditions)))) {
            skipped++;
            continue;
        }
        extra += is_between;
        if (skipped) vf_text_printf(out, "  ... %zu more\n", skipped);
        skipped = 0;
        list_one_call(out, &call, conditions, is_at_end);
    }
}

void vf_list_nearest_call(vf_text *out, vf_method *method, const vf_condition *conditions) {
    const size_t count = method->member->count;
    vf_call nearest = vf_history_at(method, 0);
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        if (i == CALLS_SEARCHED_AT_EACH_END && count - i > CALLS_SEARCHED_AT_EACH_END)
            i = count - CALLS_SEARCHED_AT_EACH_END;
        const vf_call call = vf_history_at(method, i);
        const size_t misses = misses_at_end(&call, conditions);
        if (misses >= fewest) continue;
        fewest = misses;
        nearest = call;
    }
    list_one_call(out, &nearest, conditions, true);
}

/* The latest call of any mock whose order is below `before`. Its method is NULL if there is none.
 */
static vf_call latest_call_before(uint64_t before) {
    vf_call latest = {0};
    for (vf_mock *mock = NULL; (mock = vf_next_mock(mock));) {
        for (size_t m = 0; !mock->is_of_relatives && m < mock->member_count; m++) {
            size_t end = mock->members[m].count;
            while (end > 0 && vf_history_at(mock->members[m].method, end - 1).order >= before)
                end--;
            if (end > 0 && vf_history_at(mock->members[m].method, end - 1).order > latest.order)
                latest = vf_history_at(mock->members[m].method, end - 1);
        }
    }
    return latest;
}

void vf_list_latest_calls(vf_text *out, const char *heading, uint64_t before) {
    vf_call calls[LATEST_CALLS_SHOWN + 1];
    size_t count = 0;
    while (count <= LATEST_CALLS_SHOWN && (calls[count] = latest_call_before(before)).method)
        before = calls[count++].order;
    if (count) vf_text_printf(out, "%s\n", heading);
    if (count > LATEST_CALLS_SHOWN) vf_text_add(out, "  ...\n");
    for (size_t i = count > LATEST_CALLS_SHOWN ? LATEST_CALLS_SHOWN : count; i-- > 0;) {
        vf_text_add(out, "  ");
        vf_print_call_and_result(out, &calls[i]);
        vf_text_add(out, "\n");
    }
}
