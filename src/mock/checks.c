/* Looking at one member's calls. */
#include <vfake/check/wait.h>

#include "mock/print.h"

/* Counts the matches from `*next` on, and marks them as checked. */
static size_t count_matches(const vf_selection *selection, size_t *next) {
    vf_method *method = selection->method;
    size_t matches = 0;
    if (selection->count == 0 && *next < method->member->count) {
        matches = method->member->count - *next;
        *next = method->all_checked = method->member->count;
    }
    for (const size_t end = method->member->count; *next < end && *next < method->member->count;
         ++*next) {
        if (!vf_selection_has(selection, *next)) continue;
        vf_history_check(method, *next);
        matches++;
    }
    return matches;
}

static void explain_count(vf_text *problem, const vf_selection *selection, size_t matches,
                          const char *bound, long long expected) {
    vf_text_printf(problem, "actual:   %zu matching call%s\nexpected: %s%lld\n", matches,
                   matches == 1 ? "" : "s", bound, expected);
    vf_print_history(problem, selection->method, selection);
}

/* For macros that give a value, and so can't stop a debugger on the user's line. */
static void conclude_value(const char *headline, vf_text *problem) {
    const vf_detail_stop leave = vf_mock_conclude(headline, problem);
    if (!leave) return;
    vf_detail_trap();
    leave();
}

const void *vf_detail_call_at(const char *headline, vf_member *member, long long index, bool last,
                              void *copy, size_t size) {
    vf_text problem = {0};
    vf_own_lock(&vf_mock_lock);
    const vf_method *method = vf_method_named(member, &problem);
    if (last) index = (long long)member->count - 1;
    if (method && (unsigned long long)index < member->count) {
        memcpy(copy, vf_history_at(method, (size_t)index).fields, size);
    } else {
        memset(copy, 0, size);
        if (method && !last) vf_text_printf(&problem, "there is no call %lld\n", index);
        if (method) vf_print_history(&problem, method, NULL);
    }
    conclude_value(headline, &problem);
    return copy;
}

size_t vf_detail_count(const char *headline, const vf_calls *calls) {
    vf_text problem = {0};
    vf_selection selection;
    vf_own_lock(&vf_mock_lock);
    const size_t matches = vf_selection_make(&selection, calls, &problem)
                               ? count_matches(&selection, &(size_t){0})
                               : 0;
    conclude_value(headline, &problem);
    return matches;
}

vf_detail_stop vf_detail_called(const char *headline, const vf_calls *calls, long long expected) {
    vf_text problem = {0};
    vf_selection selection;
    vf_assertion_begin(headline);
    vf_lock_acquire(&vf_mock_lock);
    if (vf_selection_make(&selection, calls, &problem)) {
        const size_t matches = count_matches(&selection, &(size_t){0});
        if ((long long)matches != expected)
            explain_count(&problem, &selection, matches, "", expected);
    }
    return vf_mock_conclude(headline, &problem);
}

static void await_matches(const vf_selection *selection, long long expected, double seconds,
                          vf_text *problem) {
    vf_detail_wait wait = {.options = {.timeout = seconds}};
    size_t matches = 0, next = 0;
    for (bool waiting = true;;) {
        matches += count_matches(selection, &next);
        if ((long long)matches >= expected) return;
        if (!waiting) break;
        vf_lock_release(&vf_mock_lock);
        waiting = vf_detail_wait_tick(&wait);
        vf_lock_acquire(&vf_mock_lock);
    }
    if (vf_cancelled())
        vf_text_add(problem,
                    "still waiting when the test's time was nearly up, or it was interrupted\n");
    else
        vf_text_printf(problem, "still waiting after %g s\n", seconds);
    explain_count(problem, selection, matches, "at least ", expected);
}

vf_detail_stop vf_detail_called_within(const char *headline, const vf_calls *calls,
                                       long long expected, double seconds) {
    vf_text problem = {0};
    vf_selection selection;
    vf_assertion_begin(headline);
    vf_lock_acquire(&vf_mock_lock);
    if (expected < 1 || !(seconds > 0))
        vf_text_add(&problem, "the number of calls and the seconds must be more than 0");
    else if (vf_selection_make(&selection, calls, &problem))
        await_matches(&selection, expected, seconds, &problem);
    return vf_mock_conclude(headline, &problem);
}
