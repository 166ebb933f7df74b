/* A *condition* is a matcher that has been bound to its *subject*: a parameter, or a part of one.
 *
 * Each kind of matcher is a table of functions, its *ops*, in one of this folder's files. The rest
 * of the engine works with conditions, whatever their kind. */
#ifndef VFAKE_MOCK_MATCH_MATCH_H
#define VFAKE_MOCK_MATCH_MATCH_H

#include "mock/engine.h"

/* Whether the words of a predicate's argument are pointers whose targets no history keeps. */
typedef enum {
    VF_NO_POINTERS,
    VF_POINTERS_IF_ALIGNED,
    VF_MAYBE_POINTERS,
    VF_ALL_POINTERS
} vf_hidden_pointers;

typedef struct vf_condition {
    /* Most conditions ask whether an integer lies between `low` and `low + span`, a range that may
     * wrap round. `mask` then has as many bits set as the integer has. It is 0 for any other
     * condition. */
    uint64_t mask;
    union {
        struct {
            uint64_t low, span;
        };
        struct {
            size_t least_size, exact_size; /* of a copy that a child looks into; 0 is any */
        };
        struct {
            const char *state; /* a predicate's context, or its captures in C++ */
            size_t state_size;
        };
    };
    uint32_t offset;         /* the subject's */
    uint8_t size;            /* of that integer, or 0 */
    bool on_record;          /* It needs the history's copies, not the caller's own arguments. */
    bool reads;              /* It is about what its subject points at. */
    bool keeps_texts;        /* The text in its subject's members is copied. */
    bool says_never;         /* A call that it can't judge counts as a match. */
    uint8_t hidden_pointers; /* a vf_hidden_pointers, for a predicate in a check */
    bool may_doubt;          /* There are calls that it can't judge. */
    const struct vf_condition *next, *child;
    const vf_detail_parameter *subject;
    vf_matcher matcher;
} vf_condition;

typedef struct vf_binding {
    vf_arena *memory; /* for whatever must last as long as the condition */
    const char *source;
    vf_text *problem;
    bool is_afterwards; /* It will be asked about calls that are over. */
} vf_binding;

/* What a condition is asked about. Its subject's offset counts from `base`. */
typedef struct vf_question {
    const char *base;
    bool is_running; /* The call's unmarked pointers can still be read. */
    /* A condition that can't judge the call holds if this is 1, not -1. VF_NOT negates it. */
    signed char doubt;
} vf_question;

/* The kinds of matcher that condition.c and satisfiable.c treat specially. */
typedef enum {
    VF_ROLE_OTHER,
    VF_ROLE_ALL_OF,
    VF_ROLE_EITHER,
    VF_ROLE_NOT,
    VF_ROLE_RELATION,
    VF_ROLE_TEXT_RELATION,
    VF_ROLE_SAME,
    VF_ROLE_PREDICATE
} vf_matcher_role;

enum { VF_MOST_BORDERS = 3 };

/* The functions of one kind of matcher. */
struct vf_detail_matcher_ops {
    vf_matcher_role role;
    /* Copies what the matcher borrows, and may replace its ops. Returns why it doesn't fit, or
     * NULL. */
    const char *(*bind)(vf_condition *condition, const vf_binding *binding);
    bool (*holds)(const vf_condition *condition, vf_question question);
    /* Prints what follows "wanted". */
    void (*describe)(vf_text *out, const vf_condition *condition, const char *source);
    /* Optional, for one that doesn't hold: a narrower condition to blame, with its base; or NULL.
     */
    const vf_condition *(*blame)(const vf_condition *condition, vf_question *question);
    /* Optional: prints what follows the description in a mismatch. */
    void (*remark)(vf_text *out, const vf_condition *condition, vf_question question);
    /* Optional: whether it holds for a subject that is this number, this text or NULL. */
    bool (*accepts)(const vf_condition *condition, const vf_value *value);
    /* Optional: stores the numbers at which its answer may change, and returns how many. */
    size_t (*borders)(const vf_condition *condition, vf_value borders[VF_MOST_BORDERS]);
    /* Optional: whether no subject can meet both it and another condition with the same ops. */
    bool (*excludes)(const vf_condition *condition, const vf_condition *other);
};

/* The operands of a matcher that are too large to stand in its vf_matcher. */
typedef struct vf_detail_parts {
    union {
        struct {
            vf_value value, tolerance;
        } within;
        struct {
            const vf_detail_type *type;
            const char *items, *spelling;
            size_t count;
            bool is_widened; /* Each item is a long long, for an enum. */
        } objects;
        struct {
            vf_detail_type owner;
            vf_detail_member member;
        } field;
    } as;
    size_t count;
    vf_matcher matchers[];
} vf_parts;

/* Zeroed, with room for that many matchers. Call these two outside the engine. */
vf_parts *vf_parts_new(size_t count);
vf_matcher vf_matcher_of_parts(const vf_detail_matcher_ops *ops, const vf_parts *parts);

/* Never NULL. If the matcher doesn't fit, the binding's problem says why. */
vf_condition *vf_condition_bind(const vf_matcher *matcher, const vf_detail_parameter *subject,
                                bool keeps_texts, const vf_binding *binding);

/* A list with a condition for each parameter that has a matcher. */
const vf_condition *vf_conditions_bind(const vf_method *method, const vf_detail_calls *calls,
                                       const vf_binding *binding);

static inline bool vf_range_holds(const vf_condition *condition, const char *base) {
    const uint64_t bits = vf_load_bits(base + condition->offset, condition->size);
    return ((bits - condition->low) & condition->mask) <= condition->span;
}

static inline bool vf_condition_holds(const vf_condition *condition, vf_question question) {
    return condition->size ? vf_range_holds(condition, question.base)
                           : condition->matcher.ops->holds(condition, question);
}

static inline vf_question vf_question_about(const vf_call *call, const vf_condition *condition) {
    return (vf_question){condition->on_record ? call->record : call->fields,
                         vf_call_is_running(call), (signed char)(condition->says_never ? 1 : -1)};
}

static inline bool vf_condition_holds_for(const vf_condition *condition, const vf_call *call) {
    if (condition->size) return vf_range_holds(condition, call->fields);
    vf_follow(VF_TO_MATCH, condition->subject);
    const bool holds = condition->matcher.ops->holds(condition, vf_question_about(call, condition));
    vf_follow(VF_TO_MATCH, NULL);
    return holds;
}

static inline bool vf_conditions_hold(const vf_condition *conditions, const vf_call *call) {
    for (const vf_condition *it = conditions; it; it = it->next)
        if (!vf_condition_holds_for(it, call)) return false;
    return true;
}

/* Whether the call meets the conditions and is still in its history once they have been asked. */
static inline bool vf_call_matches(const vf_call *call, const vf_condition *conditions) {
    return vf_conditions_hold(conditions, call) &&
           vf_history_find(call->method, call->index, call->order);
}

/* False if it has a predicate, whose context may be gone, or reads what was not copied. */
bool vf_condition_outlives_call(const vf_condition *condition);

/* The conditions as a check that says "never" must ask them, so that they also match each call that
 * they can't judge. It is the same list if they can judge any call. */
const vf_condition *vf_conditions_for_never(const vf_condition *conditions, vf_arena *memory);

/* For such a list, adds a line if the call matches only because they can't judge it. */
void vf_explain_doubt(vf_text *out, const vf_condition *conditions, const vf_call *call);

/* Prints a line such as: path is "a.cam", wanted "b.cam" */
void vf_print_mismatch(vf_text *out, const vf_condition *condition, const vf_call *call);

/* ---- For the kinds of matcher ---- */

/* The answer of a condition that can't judge the call. The reason says what to write instead. */
bool vf_in_doubt(const char *reason, vf_question question);

/* Whether the subject is a parameter whose mark gives every call the same length. */
bool vf_has_constant_length(const vf_detail_parameter *subject);

#define VF_OTHER_LENGTH \
    "the mark gives every call another size; match it all, or use VF_STARTS_WITH or VF_WHERE"

/* Whether bytes at another address may be what a pointer to constant bytes was meant to match. */
bool vf_may_hold_same_bytes(const char *actual, const char *constant);

/* As a predicate begins, how many bytes its argument has, or SIZE_MAX if no mark tells. */
extern VF_THREAD_LOCAL size_t vf_size_for_predicate;

/* False if it is certain that no subject meets both conditions, which may be the same one. */
bool vf_conditions_can_hold(const vf_condition *a, const vf_condition *b);

#define VF_MATCHES_NOTHING "no value of its type matches, so a check with it could never fail"

static inline vf_detail_kind vf_subject_kind(const vf_condition *condition) {
    return vf_kind_of(&condition->subject->type);
}

/* What a subject that is a pointer points at: the copy, if it is marked. */
static inline const char *vf_subject_target(const vf_condition *condition, vf_question question) {
    return vf_pointer_at(question.base + condition->offset);
}

/* A subject that is a pointer, as the caller passed it. */
static inline const void *vf_subject_address(const vf_condition *condition, vf_question question) {
    const char *target = vf_subject_target(condition, question);
    return target && condition->subject->pointee ? vf_head_of(target).address : target;
}

/* VF_EQ and its kin take the first ops when they are given text, and VF_BYTES_EQ has the second.
 * The matchers of both keep their operand in `as.bytes`. */
extern const vf_detail_matcher_ops vf_related_text, vf_equal_bytes;

/* Gives a new matcher a copy of its text, unless that is a literal. The spelling may be NULL. */
void vf_matcher_keep_text(vf_matcher *matcher, const char *spelling);

#define VF_WIDE_MATCHER VF_WIDE_LITERAL "; use VF_BYTES_EQ or VF_WHERE"

/* The text or the bytes that a bound matcher holds. */
static inline vf_value vf_text_of_matcher(const vf_matcher *matcher) {
    return (vf_value){.kind = VF_DETAIL_KIND_TEXT,
                      .is_bytes = true,
                      .text = matcher->as.bytes.data,
                      .text_limit = (uint32_t)matcher->as.bytes.size};
}

/* The bits of an integer type's least value, and how many more values it has. */
typedef struct {
    uint64_t least, span;
} vf_integer_range;

static inline vf_integer_range vf_range_of_type(const vf_detail_type *type) {
    const uint64_t span =
        type->kind == VF_DETAIL_KIND_BOOL ? 1 : UINT64_MAX >> (64 - 8 * type->size);
    return (vf_integer_range){type->kind == VF_DETAIL_KIND_SIGNED ? ~(span / 2) : 0, span};
}

/* The value of the type that is nearest to the number. */
vf_value vf_clamped_to(const vf_detail_type *type, const vf_value *number);

#endif
