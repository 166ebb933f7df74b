#include "mock/selection.h"

#include "mock/members.h"
#include "mock/tails.h"
#include "mock/unseen.h"

bool vf_selection_make(vf_selection *selection, const vf_detail_calls *calls, vf_arena *memory,
                       vf_text *problem) {
    vf_method *method = selection->method = vf_method_named(calls->member, problem);
    selection->only_counts = false;
    if (!method) return false;
    vf_refuse_forked_calls(calls->member, 1, problem);
    selection->conditions = vf_conditions_bind(
        method, calls, &(vf_binding){memory, vf_source_of(method), problem, true});
    return problem->count == 0 &&
           (VF_SMALL_MEMORY || vf_tails_allow_check(method, selection->conditions, problem));
}

bool vf_selection_find(const vf_selection *selection, size_t *index, size_t end) {
    vf_method *method = selection->method;
    for (; *index < end && *index < method->member->count; ++*index) {
        const vf_call call = vf_history_at(method, *index);
        if (!vf_call_matches(&call, selection->conditions)) continue;
        if (!selection->only_counts) vf_record_at(method, *index)->order |= VF_CALL_CHECKED;
        return true;
    }
    return false;
}
