/* Binding matchers to parameters. */
#include "mock/match.h"

#define PLAIN_ADVICE "write VF_EQ(value), or VF_NULL for a null pointer"

/* False for what is no range of integers, and for the rare range that is empty or has no bound. */
static inline bool make_range(vf_condition *condition, const vf_matcher *matcher,
                              const vf_parameter *parameter) {
    if (!vf_is_integer_kind(matcher->kind) || !vf_is_integer_kind(parameter->kind) ||
        matcher->indirections)
        return false;
    const uint64_t value = matcher->as.bits, last = UINT64_MAX >> (64 - 8 * parameter->size);
    const uint64_t least = parameter->kind == VF_KIND_SIGNED ? ~(last / 2) : 0;
    const uint64_t rank = value - least;
    const bool same_sign = value <= INT64_MAX || (matcher->kind == VF_KIND_SIGNED) == (least != 0);
    if (rank > last || !same_sign) return false;

    const unsigned relation = matcher->relation;
    if (relation == VF_EQUAL || relation == VF_NOT_EQUAL) {
        condition->low = relation == VF_EQUAL ? value : value + 1;
        condition->span = relation == VF_EQUAL ? 0 : last - 1;
        return true;
    }
    const bool below = relation & VF_LESS, strictly = !(relation & VF_EQUAL);
    const uint64_t beyond = below ? rank : last - rank;
    condition->low = below ? least : value + strictly;
    condition->span = beyond - strictly;
    return beyond > 0;
}

__attribute__((cold)) static void explain_plain_values(const vf_signature *signature,
                                                       const vf_when *when, vf_written written,
                                                       vf_text *problem) {
    for (size_t i = 0; i < signature->parameter_count; i++)
        if (when->matchers[i].plain)
            vf_text_printf(problem, "%s was given a plain value: " PLAIN_ADVICE "\n",
                           signature->parameters[i].name);
    if (written.unnamed)
        vf_text_add(problem, "each item needs a name, as in .name = value\n");
    else if (!problem->count)
        vf_text_add(problem, "a parameter was given a plain 0, or named twice: " PLAIN_ADVICE "\n");
}

size_t vf_conditions_make(vf_condition *conditions, const vf_signature *signature,
                          const vf_when *when, vf_written written, bool afterwards,
                          vf_text *problem) {
    vf_condition *next = conditions;
    int missing = written.matchers;
    bool plain = written.unnamed;
    const vf_matcher *matcher = when->matchers, *end = matcher + signature->parameter_count;
    for (const vf_parameter *parameter = signature->parameters; matcher < end;
         matcher++, parameter++) {
        if (matcher->match == VF_MATCH_UNSET) {
            plain |= matcher->plain != NULL;
            continue;
        }
        missing--;
        next->offset = parameter->offset;
        next->parameter = parameter;
        next->matcher = *matcher;
        if (make_range(next, matcher, parameter)) {
            next++->word_size = parameter->size;
        } else if (matcher->match != VF_MATCH_ANYTHING || matcher->indirections) {
            next->word_size = 0;
            vf_condition_vet(next++, afterwards, problem);
        }
    }
    if (plain || missing > 0) explain_plain_values(signature, when, written, problem);
    return (size_t)(next - conditions);
}

bool vf_selection_make(vf_selection *selection, const vf_calls *calls, vf_text *problem) {
    selection->method = vf_method_named(calls->member, problem);
    selection->count = 0;
    if (selection->method && *calls->written)
        selection->count =
            vf_conditions_make(selection->conditions, selection->method->signature, calls->when,
                               vf_written_read(calls->written, true), true, problem);
    return selection->method && problem->count == 0;
}
