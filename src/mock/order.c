/* Checks over the calls of several members, in the order in which they came. */
#include <stdlib.h>

#include "mock/members.h"
#include "mock/tally.h"
#include "mock/unseen.h"

typedef struct {
    uint64_t order;
    vf_method *method;
    size_t index;
    size_t step; /* a call that several steps choose is listed for each */
} listed_call;

typedef VF_ARRAY(listed_call) call_list;

static void list_call(call_list *list, vf_method *method, size_t index, size_t step) {
    VF_PUSH(*list, (listed_call){vf_history_at(method, index).order, method, index, step});
}

static int compare_listed_calls(const void *first, const void *second) {
    const listed_call *a = first, *b = second;
    if (a->order != b->order) return a->order < b->order ? -1 : 1;
    return (a->step > b->step) - (a->step < b->step);
}

static bool is_same_call(const listed_call *a, const listed_call *b) {
    return a->order == b->order;
}

static void sort_calls(call_list *list) {
    if (list->count) qsort(list->items, list->count, sizeof *list->items, compare_listed_calls);
}

static void print_listed_call(vf_text *out, const listed_call *call) {
    if (!vf_history_find(call->method, call->index, call->order)) return;
    const vf_call recorded = vf_history_at(call->method, call->index);
    vf_print_call(out, &recorded);
}

/* It shows the calls around `culprit`, which is marked. */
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

static void list_step(call_list *list, const vf_detail_calls *calls, size_t step,
                      vf_text *problem) {
    vf_arena memory = {0};
    vf_selection selection;
    if (vf_selection_make(&selection, calls, &memory, problem)) {
        const vf_selection doubting = {
            selection.method, vf_conditions_for_never(selection.conditions, &memory), true};
        if (doubting.conditions != selection.conditions)
            vf_refuse_unjudged_calls(&doubting, problem);
        const size_t before = list->count, end = calls->member->count;
        for (size_t i = 0; vf_selection_find(&selection, &i, end); i++)
            list_call(list, selection.method, i, step);
        if (list->count == before) {
            vf_text_printf(problem, "no call matches step %zu\n", step + 1);
            vf_list_history(problem, selection.method, selection.conditions, false);
        }
    }
    vf_arena_clear(&memory);
}

void vf_detail_assert_in_order(const vf_detail_site *site, const vf_detail_calls *steps) {
    vf_text problem = {0};
    call_list list = {0};
    vf_note_check(site->place);
    vf_engine_enter();
    size_t count = 0;
    for (; steps[count].member && !problem.count; count++)
        list_step(&list, &steps[count], count, &problem);
    sort_calls(&list);
    if (!problem.count) check_order(&list, count, &problem);
    vf_heap_free(list.items);
    vf_end_statement();
    VF_ENGINE_VERDICT(site, &problem);
}

/* ---- Calls that nothing accounts for ---- */

/* It lists the first few of each member, and returns the number of them all. */
static size_t list_unchecked_calls(call_list *list, const vf_detail_mocked *members,
                                   size_t member_count) {
    size_t total = 0;
    for (const vf_detail_mocked *member = members; member < members + member_count; member++) {
        vf_method *method = member->method;
        if (!method) continue;
        size_t own = 0;
        for (size_t i = method->checked_count; i < member->count; i++)
            if (!(vf_record_at(method, i)->order & VF_CALL_CHECKED) && own++ < VF_CALLS_SHOWN)
                list_call(list, method, i, 0);
        if (own == 0) method->checked_count = member->count;
        total += own;
    }
    return total;
}

static void explain_unchecked_calls(vf_text *problem, call_list *list, size_t total) {
    if (total == 0) return;
    sort_calls(list);
    vf_text_printf(problem, "no check, expectation or .times stub accounts for %zu call%s:\n",
                   total, total == 1 ? "" : "s");
    for (size_t i = 0; i < list->count && i < VF_CALLS_SHOWN; i++) {
        vf_text_add(problem, "  ");
        print_listed_call(problem, &list->items[i]);
        vf_text_add(problem, "\n");
    }
    if (total > VF_CALLS_SHOWN) vf_text_add(problem, "  ...\n");
    vf_heap_free(list->items);
}

void vf_detail_assert_no_other_calls(const vf_detail_site *site, vf_detail_members members) {
    vf_text problem = {0};
    call_list list = {0};
    vf_detail_mocked *first = NULL;
    vf_note_check(site->place);
    vf_engine_enter();
    const size_t count = vf_members_named(members, &first, &problem);
    if (count) explain_unchecked_calls(&problem, &list, list_unchecked_calls(&list, first, count));
    if (count) vf_refuse_forked_calls(first, count, &problem);
    vf_refuse_ended_calls(&problem);
    VF_ENGINE_VERDICT(site, &problem);
}

void vf_detail_assert_no_calls_left(const vf_detail_site *site) {
    vf_text problem = {0};
    call_list list = {0};
    size_t total = 0;
    vf_note_check(site->place);
    vf_engine_enter();
    for (const vf_mock *mock = NULL; (mock = vf_next_mock(mock));) {
        /* A function's calls from before this test are not the test's. */
        if (mock->members->function && mock->members->method->serial != vf_scope_serial) continue;
        total += list_unchecked_calls(&list, mock->members, mock->member_count);
    }
    explain_unchecked_calls(&problem, &list, total);
    vf_refuse_forked_calls(NULL, 0, &problem);
    vf_refuse_ended_calls(&problem);
    VF_ENGINE_VERDICT(site, &problem);
}
