/* Looking at one member's calls. */
#include <vfake/check/wait.h>

#include "mock/members.h"
#include "mock/tally.h"
#include "mock/unseen.h"

static void explain_count(vf_text *problem, const vf_selection *selection, size_t matches,
                          const char *bound, long long expected) {
    vf_text_printf(problem, "actual:   %zu matching call%s\nexpected: %s%lld\n", matches,
                   matches == 1 ? "" : "s", bound, expected);
    vf_list_history(problem, selection->method, selection->conditions, false);
}

static void look_at_relatives(const vf_selection *own, vf_text *problem) {
    const vf_detail_mocked *relatives = vf_relatives_of(own->method->member);
    if (relatives) vf_refuse_forked_calls(relatives, 1, problem);
    if (!relatives || !relatives->count) return;
    const vf_selection selection = {relatives->method, own->conditions, true};
    size_t index = 0;
    if (!vf_tally(&selection) || !vf_selection_find(&selection, &index, relatives->count)) return;
    const vf_call call = vf_history_at(selection.method, index);
    vf_text_add(problem, "another function did the same job: ");
    vf_print_call(problem, &call);
    vf_text_add(problem, "\nto count the calls under this name alone, read the member's `count`\n");
}

/* No count is known while there is a call that can't be judged. */
static size_t count_selected(const vf_selection *selection, bool may_say_never, vf_arena *memory,
                             vf_text *problem) {
    const size_t matches = vf_tally(selection);
    const vf_selection doubting = {selection->method,
                                   vf_conditions_for_never(selection->conditions, memory), true};
    if (!matches && may_say_never) {
        vf_refuse_ended_calls(problem);
        look_at_relatives(&doubting, problem);
    }
    if (doubting.conditions != selection->conditions && vf_tally(&doubting) != matches)
        vf_refuse_unjudged_calls(&doubting, problem);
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
        vf_note_call_read(method, (size_t)index);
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
    vf_selection selection;
    vf_engine_enter();
    const size_t matches = vf_selection_make(&selection, &calls, &memory, &problem)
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
    vf_selection selection;
    vf_note_check(site->place);
    vf_engine_enter();
    if (vf_selection_make(&selection, &calls, &memory, &problem)) {
        const size_t matches = count_selected(&selection, count == 0, &memory, &problem);
        if ((long long)matches != count) explain_count(&problem, &selection, matches, "", count);
    }
    vf_arena_clear(&memory);
    vf_end_statement();
    VF_ENGINE_VERDICT(site, &problem);
}

static void await_selected(const vf_selection *selection, long long count, double seconds,
                           vf_text *problem) {
    vf_detail_wait wait = {.options = {.timeout = seconds}};
    size_t matches = 0, next = 0;
    for (bool is_waiting = true;;) {
        for (const size_t end = selection->method->member->count;
             vf_selection_find(selection, &next, end); next++)
            matches++;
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
    vf_selection selection;
    vf_note_check(site->place);
    vf_engine_enter();
    if (count < 1 || !(seconds > 0))
        vf_text_add(&problem, "the number of calls and the seconds must be more than 0");
    else if (vf_selection_make(&selection, &calls, &memory, &problem))
        await_selected(&selection, count, seconds, &problem);
    vf_arena_clear(&memory);
    vf_end_statement();
    VF_ENGINE_VERDICT(site, &problem);
}
