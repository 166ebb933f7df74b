/* The checks that read the history, such as VF_ASSERT_CALLED and VF_ASSERT_IN_ORDER. */
#include <vfake/check/wait.h>

#include <stdlib.h>

#include "mock/match/match.h"

/* ---- Selecting the calls of one method ---- */

typedef struct {
    vf_method *method;
    const vf_condition *conditions;
    bool only_counts; /* Otherwise each call that is found counts as checked from then on. */
} call_selection;

/* Returns false, with the reason, if the member or a matcher is unusable. The conditions are made
 * in `memory`, which the caller clears. */
static bool make_selection(call_selection *selection, const vf_detail_calls *calls,
                           vf_arena *memory, vf_text *problem) {
    vf_method *method = selection->method = vf_method_named(calls->member, problem);
    selection->only_counts = false;
    if (!method) return false;
    vf_refuse_forked_calls(calls->member, 1, problem);
    selection->conditions = vf_conditions_bind(
        method, calls, &(vf_binding){memory, vf_source_of(method), problem, true});
    if (!VF_SMALL_MEMORY && !problem->count)
        vf_refuse_doubtful_copies(method, selection->conditions, problem);
    return problem->count == 0;
}

/* Moves `*index` to the next selected call below `end`, and returns false if there is none. */
static bool find_selected(const call_selection *selection, size_t *index, size_t end) {
    vf_method *method = selection->method;
    for (; *index < end && *index < method->member->count; ++*index) {
        const vf_call call = vf_history_at(method, *index);
        if (!vf_call_matches(&call, selection->conditions)) continue;
        if (!selection->only_counts) vf_record_at(method, *index)->order |= VF_CALL_CHECKED;
        return true;
    }
    return false;
}

/* Counts the selected calls from `*index` on, and moves it past them. */
static size_t count_matches(const call_selection *selection, size_t *index) {
    vf_method *method = selection->method;
    const size_t start = *index, end = method->member->count;
    if (!selection->conditions && start == 0) return *index = method->checked_count = end;
    size_t matches = 0;
    for (; find_selected(selection, index, end); ++*index) matches++;
    return matches;
}

/* Reports the first call that the conditions can't judge. It returns the selection that has such
 * calls too. */
static call_selection refuse_unjudged_calls(const call_selection *selection, vf_arena *memory,
                                            vf_text *problem) {
    const call_selection doubting = {selection->method,
                                     vf_conditions_for_never(selection->conditions, memory), true};
    const size_t end =
        doubting.conditions == selection->conditions ? 0 : doubting.method->member->count;
    vf_text doubt = {0};
    for (size_t index = 0; !doubt.count && find_selected(&doubting, &index, end); index++) {
        const vf_call call = vf_history_at(doubting.method, index);
        vf_explain_doubt(&doubt, doubting.conditions, &call);
        if (!doubt.count) continue;
        vf_print_call(problem, &call);
        vf_text_printf(problem, "\n%s", doubt.items);
    }
    vf_text_free(&doubt);
    return doubting;
}

/* Gives the reason if a check that no such call came could not fail here. */
static void refuse_ended_calls(vf_text *problem) {
    if (vf_calls_have_ended && !vf_test_is_running() && !problem->count)
        vf_text_add(problem, "a test's calls are forgotten when it ends, so this can't see them; "
                             "check in each test's own tear-down. To check only the calls from "
                             "here on, begin with VF_FORGET_CALLS\n");
}

/* ---- Counting and reading calls ---- */

static void explain_count(vf_text *problem, const call_selection *selection, size_t matches,
                          const char *bound, long long expected) {
    vf_text_printf(problem, "actual:   %zu matching call%s\nexpected: %s%lld\n", matches,
                   matches == 1 ? "" : "s", bound, expected);
    vf_list_history(problem, selection->method, selection->conditions, false);
}

static void look_at_relatives(const call_selection *own, vf_text *problem) {
    const vf_detail_mocked *relatives = vf_relatives_of(own->method->member);
    if (relatives) vf_refuse_forked_calls(relatives, 1, problem);
    if (!relatives || !relatives->count) return;
    const call_selection selection = {relatives->method, own->conditions, true};
    size_t index = 0;
    if (!find_selected(&selection, &index, relatives->count)) return;
    const vf_call call = vf_history_at(selection.method, index);
    vf_text_add(problem, "another function did the same job: ");
    vf_print_call(problem, &call);
    vf_text_add(problem, "\nto count the calls under this name alone, read the member's `count`\n");
}

/* This refuses to give a count while there is a call that the conditions can't judge. */
static size_t count_selected(const call_selection *selection, bool may_say_never, vf_arena *memory,
                             vf_text *problem) {
    const size_t matches = count_matches(selection, &(size_t){0});
    const call_selection doubting = refuse_unjudged_calls(selection, memory, problem);
    if (!matches && may_say_never) {
        refuse_ended_calls(problem);
        look_at_relatives(&doubting, problem);
        vf_refuse_unseen_calls(selection->method, problem);
    }

    return matches;
}

const void *vf_detail_call_at(const vf_detail_site *site, vf_detail_mocked *member,
                              vf_detail_which_call which, long long index, void *copy,
                              size_t size) {
    vf_text problem = {0};
    vf_engine_enter();
    vf_method *method = vf_method_named(member, &problem);
    if (which == VF_DETAIL_LAST_CALL) index = (long long)member->count - 1;
    const vf_detail_call_head *head = method && (unsigned long long)index < member->count
                                          ? vf_record_at(method, (size_t)index)
                                          : NULL;
    if (head && (which != VF_DETAIL_RETURNED_CALL || head->order & VF_CALL_RETURNED)) {
        memcpy(copy, head, size);
        vf_note_call_read(method, (size_t)index, copy);
    } else {
        memset(copy, 0, size);
        if (method && which != VF_DETAIL_LAST_CALL)
            vf_text_printf(
                &problem, head ? "call %lld has not returned\n" : "there is no call %lld\n", index);
        if (method) vf_list_history(&problem, method, NULL, false);
    }
    VF_ENGINE_VERDICT(site, &problem);
    return copy;
}

size_t vf_detail_count_calls(const vf_detail_site *site, vf_detail_calls calls) {
    vf_text problem = {0};
    vf_arena memory = {0};
    call_selection selection;
    vf_engine_enter();
    const size_t matches = make_selection(&selection, &calls, &memory, &problem)
                               ? count_selected(&selection, true, &memory, &problem)
                               : 0;
    vf_arena_clear(&memory);
    vf_end_statement();
    VF_ENGINE_VERDICT(site, &problem);
    return matches;
}

void vf_detail_assert_called(const vf_detail_site *site, vf_detail_calls calls, long long count) {
    vf_text problem = {0};
    vf_arena memory = {0};
    call_selection selection;
    vf_note_check(site->place);
    vf_engine_enter();
    if (make_selection(&selection, &calls, &memory, &problem)) {
        const size_t matches = count_selected(&selection, count == 0, &memory, &problem);
        if ((long long)matches != count) explain_count(&problem, &selection, matches, "", count);
    }
    vf_arena_clear(&memory);
    vf_end_statement();
    VF_ENGINE_VERDICT(site, &problem);
}

static void await_selected(const call_selection *selection, long long count, double seconds,
                           vf_text *problem) {
    vf_detail_wait wait = {.options = {.timeout = seconds}};
    size_t matches = 0, next = 0;
    for (bool is_waiting = true;;) {
        matches += count_matches(selection, &next);
        if ((long long)matches >= count) return;
        if (!is_waiting) break;
        vf_engine_leave();
        is_waiting = vf_detail_wait_tick(&wait);
        vf_engine_enter();
    }
    if (vf_cancelled())
        vf_text_add(problem,
                    "still waiting when the test's time was nearly up, or it was interrupted\n");
    else
        vf_text_printf(problem, "still waiting after %g s\n", seconds);
    explain_count(problem, selection, matches, "at least ", count);
}

void vf_detail_assert_called_within(const vf_detail_site *site, vf_detail_calls calls,
                                    long long count, double seconds) {
    vf_text problem = {0};
    vf_arena memory = {0};
    call_selection selection;
    vf_note_check(site->place);
    vf_engine_enter();
    if (count < 1 || !(seconds > 0))
        vf_text_add(&problem, "the number of calls and the seconds must be more than 0");
    else if (make_selection(&selection, &calls, &memory, &problem))
        await_selected(&selection, count, seconds, &problem);
    vf_arena_clear(&memory);
    vf_end_statement();
    VF_ENGINE_VERDICT(site, &problem);
}

/* ---- Calls of several members, in the order in which they came ---- */

typedef struct {
    uint64_t order;
    vf_method *method;
    size_t index;
    size_t step; /* A call that several steps choose is listed for each. */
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

/* Lists the calls around the culprit, which gets a `>`. */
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

/* Steps may overlap, so this tracks every step that the calls so far can have ended in. */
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
    call_selection selection;
    if (make_selection(&selection, calls, &memory, problem)) {
        refuse_unjudged_calls(&selection, &memory, problem);
        const size_t before = list->count, end = calls->member->count;
        for (size_t i = 0; find_selected(&selection, &i, end); i++)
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

/* Lists the first few of each member, and returns the number of them all. */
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

static void refuse_escaped_calls(const vf_mock *mock, vf_text *problem) {
    if (mock && mock->extension && mock->extension->escape.count)
        vf_text_add(problem, mock->extension->escape.items);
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
    if (count) refuse_escaped_calls(first->mock, &problem);
    if (!VF_SMALL_MEMORY && count && members.mock && first->mock->extension &&
        first->mock->extension->holds_function_mocks)
        vf_text_add(&problem, "some slots of this table hold function mocks, whose calls this "
                              "can't see; write VF_ASSERT_NO_OTHER_CALLS(), or name each member\n");
    refuse_ended_calls(&problem);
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
        refuse_escaped_calls(mock, &problem);
    }
    explain_unchecked_calls(&problem, &list, total);
    vf_refuse_forked_calls(NULL, 0, &problem);
    refuse_ended_calls(&problem);
    VF_ENGINE_VERDICT(site, &problem);
}
