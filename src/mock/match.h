/* Matchers, bound to their parameters. */
#ifndef VFAKE_MOCK_MATCH_H
#define VFAKE_MOCK_MATCH_H

#include "mock/history.h"
#include "mock/written.h"

enum { VF_MOST_CONDITIONS = 17 };

/* Most matchers come to a range of an integer's bit patterns, which may wrap round: from `low`, and
 * `span` more. Then `word_size` is the integer's size, and otherwise 0. */
typedef struct vf_condition {
    uint32_t offset, word_size;
    uint64_t low, span;
    const vf_parameter *parameter;
    vf_matcher matcher;
} vf_condition;

/* The calls of a method that a check is about. */
typedef struct vf_selection {
    vf_method *method;
    size_t count;
    vf_condition conditions[VF_MOST_CONDITIONS];
} vf_selection;

static inline bool vf_is_integer_kind(unsigned kind) {
    return kind == VF_KIND_SIGNED || kind == VF_KIND_UNSIGNED || kind == VF_KIND_BOOL;
}

static inline bool vf_is_address_kind(unsigned kind) {
    return kind == VF_KIND_TEXT || kind == VF_KIND_POINTER;
}

/* ---- fit.c ---- */

/* Says if the matcher doesn't fit. `afterwards` is for calls that are over. */
void vf_condition_vet(const vf_condition *condition, bool afterwards, vf_text *problem);

/* ---- conditions.c ---- */

/* Returns how many it made, which borrow the matchers' text and bytes. */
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
bool vf_condition_holds(const vf_condition *condition, const vf_signature *signature,
                        const char *fields, bool recorded);

#define VF_IN_RANGE(type, condition, fields)                                                      \
    ((type)(*(type *)__builtin_memcpy(&(type){0}, (fields) + (condition)->offset, sizeof(type)) - \
            (condition)->low) <= (condition)->span)

static inline bool vf_word_in_range(const vf_condition *condition, const char *fields) {
    return condition->word_size == sizeof(uint64_t) ? VF_IN_RANGE(uint64_t, condition, fields)
                                                    : VF_IN_RANGE(uint32_t, condition, fields);
}

static inline bool vf_condition_test(const vf_condition *condition, vf_call_view call) {
    return condition->word_size >= sizeof(uint32_t)
               ? vf_word_in_range(condition, call.fields)
               : vf_condition_holds(condition, call.signature, call.fields, call.recorded);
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
