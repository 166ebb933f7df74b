/* Checks over the calls of several members, in the order in which they came. */
#include <stdlib.h>

#include "mock/print.h"

typedef struct {
    uint64_t run;
    vf_method *method;
    size_t index;
    size_t step; /* a call that several steps choose is listed for each */
} listed_call;

typedef VF_ARRAY(listed_call) call_list;

static void list_call(call_list *list, vf_method *method, size_t index, size_t step) {
    VF_PUSH(*list, (listed_call){vf_history_run(method, index), method, index, step});
}

static int compare_listed_calls(const void *first, const void *second) {
    const listed_call *a = first, *b = second;
    if (a->run != b->run) return a->run < b->run ? -1 : 1;
    if (a->index != b->index) return a->index < b->index ? -1 : 1;
    return (a->step > b->step) - (a->step < b->step);
}

static bool is_same_call(const listed_call *a, const listed_call *b) {
    return a->run == b->run && a->index == b->index;
}

static void sort_calls(call_list *list) {
    if (list->count) qsort(list->items, list->count, sizeof *list->items, compare_listed_calls);
}

static void print_listed_call(vf_text *out, const listed_call *call) {
    if (call->index < call->method->member->count)
        vf_print_call(out, call->method, vf_history_at(call->method, call->index));
}

/* Those around `culprit`, which is marked. */
static void print_chosen_calls(vf_text *out, const call_list *list, size_t culprit) {
    const size_t start = culprit > VF_CALLS_SHOWN / 2 ? culprit - VF_CALLS_SHOWN / 2 : 0;
    vf_text_add(out, "the chosen calls, as they came:");
    if (start) vf_text_add(out, "\n  ...");
    size_t i = start;
    for (; i < list->count && i - start < VF_CALLS_SHOWN; i++) {
        const listed_call *call = &list->items[i];
        if (i > start && is_same_call(call - 1, call)) {
            vf_text_printf(out, " or %zu", call->step + 1);
            continue;
        }
        vf_text_add(out, i == culprit ? "\n> " : "\n  ");
        print_listed_call(out, call);
        vf_text_printf(out, ": step %zu", call->step + 1);
    }
    vf_text_add(out, i < list->count ? "\n  ...\n" : "\n");
}

/* Steps may overlap, so it tracks every step that the calls so far can have ended in. */
static void check_order(const call_list *list, size_t step_count, vf_text *problem) {
    /* reached[s + 1] is how many calls had been taken when step s last took one. */
    size_t *reached = vf_heap_allocate((step_count + 1) * sizeof *reached);
    reached[0] = 0;
    for (size_t step = 1; step <= step_count; step++) reached[step] = SIZE_MAX;
    size_t taken = 0, at = 0;
    for (size_t end = 0; at < list->count; at = end, taken++) {
        while (end < list->count && is_same_call(&list->items[end], &list->items[at])) end++;
        bool fits = false;
        for (size_t i = end; i-- > at;) {
            const size_t step = list->items[i].step;
            if (reached[step] != taken && reached[step + 1] != taken) continue;
            reached[step + 1] = taken + 1;
            fits = true;
        }
        if (!fits) break;
    }
    if (at < list->count || reached[step_count] != taken) {
        vf_text_add(problem, at < list->count ? "the marked call is out of order\n"
                                              : "the calls end before the last step\n");
        print_chosen_calls(problem, list, at);
    }
    vf_heap_free(reached);
}

static void list_step(call_list *list, const vf_calls *calls, size_t step, vf_text *problem) {
    vf_selection selection;
    if (!vf_selection_make(&selection, calls, problem)) return;
    const vf_member *member = selection.method->member;
    const size_t before = list->count;
    for (size_t i = 0, end = member->count; i < end && i < member->count; i++) {
        if (!vf_selection_has(&selection, i)) continue;
        list_call(list, selection.method, i, step);
        vf_history_check(selection.method, i);
    }
    if (list->count > before) return;
    vf_text_printf(problem, "no call matches step %zu\n", step + 1);
    vf_print_history(problem, selection.method, &selection);
}

vf_detail_stop vf_detail_in_order(const char *headline, const vf_calls *const *steps) {
    vf_text problem = {0};
    call_list list = {0};
    vf_assertion_begin(headline);
    vf_lock_acquire(&vf_mock_lock);
    size_t count = 0;
    for (; steps[count] && !problem.count; count++) list_step(&list, steps[count], count, &problem);
    sort_calls(&list);
    if (!problem.count) check_order(&list, count, &problem);
    vf_heap_free(list.items);
    return vf_mock_conclude(headline, &problem);
}

vf_detail_stop vf_detail_no_other_calls(const char *headline, vf_members members) {
    vf_text problem = {0};
    call_list list = {0};
    vf_member *first = NULL;
    size_t others = 0;
    vf_assertion_begin(headline);
    vf_lock_acquire(&vf_mock_lock);
    for (size_t m = 0, count = vf_members_named(members, &first, &problem); m < count; m++) {
        for (size_t i = 0, before = others; i < first[m].count; i++)
            if (!vf_history_is_checked(first[m].method, i) && others++ - before < VF_CALLS_SHOWN)
                list_call(&list, first[m].method, i, 0);
    }
    sort_calls(&list);
    if (others)
        vf_text_printf(&problem, "no check and no .times stub accounts for %zu call%s:\n", others,
                       others == 1 ? "" : "s");
    for (size_t i = 0; i < list.count && i < VF_CALLS_SHOWN; i++) {
        vf_text_add(&problem, "  ");
        print_listed_call(&problem, &list.items[i]);
        vf_text_add(&problem, "\n");
    }
    if (others > VF_CALLS_SHOWN) vf_text_add(&problem, "  ...\n");
    vf_heap_free(list.items);
    return vf_mock_conclude(headline, &problem);
}
