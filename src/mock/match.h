/* Matchers, bound to their parameters. */
#ifndef VFAKE_MOCK_MATCH_H
#define VFAKE_MOCK_MATCH_H

#include "mock/history.h"
#include "mock/written.h"

enum { VF_MOST_CONDITIONS = 17 };

typedef struct vf_condition {
    const vf_parameter *parameter;
    uint32_t offset;
    uint32_t word_size; /* 4 or 8 if it holds just when the argument's bits are the matcher's */
    vf_matcher matcher;
} vf_condition;

/* The calls of a method that a check is about. */
typedef struct vf_selection {
    vf_method *method;
    size_t count;
    vf_condition conditions[VF_MOST_CONDITIONS];
} vf_selection;

/* ---- fit.c ---- */

/* Returns how many conditions it made, and says if a matcher doesn't fit. `afterwards` is for calls
 * that are over. The conditions borrow the matchers' text and bytes. */
size_t vf_conditions_make(vf_condition *conditions, const vf_signature *signature,
                          const vf_when *when, vf_written written, bool afterwards,
                          vf_text *problem);

/* False if there is a problem. */
bool vf_selection_make(vf_selection *selection, const vf_calls *calls, vf_text *problem);

/* ---- match.c ---- */

static inline vf_value vf_matcher_value(const vf_matcher *matcher) {
    return vf_value_load((vf_shape){matcher->kind, matcher->size}, &matcher->as);
}

/* Whether it is about what a pointer points at. */
bool vf_condition_reads(const vf_condition *condition);

/* A user's predicate runs with the lock dropped, after which a view of the history is stale. */
bool vf_condition_holds(const vf_condition *condition, const vf_call_view *call);

static inline bool vf_word_matches(const vf_condition *condition, const char *fields) {
    if (condition->word_size == sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, fields + condition->offset, sizeof word);
        return word == (uint32_t)condition->matcher.as.bits;
    }
    uint64_t word;
    memcpy(&word, fields + condition->offset, sizeof word);
    return word == condition->matcher.as.bits;
}

static inline bool vf_condition_test(const vf_condition *condition, vf_call_view call) {
    if (condition->word_size) return vf_word_matches(condition, call.fields);
    const vf_call_view copy = call; /* so that the caller's stays in registers */
    return vf_condition_holds(condition, &copy);
}

static inline bool vf_selection_has(const vf_selection *selection, size_t index) {
    const vf_method *method = selection->method;
    for (size_t i = 0; i < selection->count; i++)
        if (!vf_condition_test(&selection->conditions[i], vf_history_at(method, index)) ||
            index >= method->member->count) /* forgotten while a predicate ran */
            return false;
    return true;
}

#endif
