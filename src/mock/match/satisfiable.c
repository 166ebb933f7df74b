/* Whether any value meets a condition. A matcher that none meets would let "never" pass unseen.
 *
 * A condition on a number changes its answer only at the numbers that it names, so trying those and
 * their neighbours is exact. For other subjects, a demand for one value is tried on the rest. */
#include "mock/match/match.h"

typedef enum { SURELY_NOT, PERHAPS, SURELY } certainty;

static bool is_logical(const vf_condition *condition) {
    const vf_detail_matcher_ops *ops = condition->matcher.ops;
    return ops->role == VF_ROLE_ALL_OF || ops->role == VF_ROLE_EITHER || ops->role == VF_ROLE_NOT;
}

/* Text says nothing of its address, nor an address of its text, unless either is NULL. */
static bool can_be_asked(const vf_condition *condition, const vf_value *value) {
    if (!condition->matcher.ops->accepts) return false;
    if (!vf_kind_is_address(value->kind) || !value->pointer) return true;
    return (condition->matcher.ops->role == VF_ROLE_RELATION) ==
           (value->kind == VF_DETAIL_KIND_POINTER);
}

static certainty holds_for(const vf_condition *condition, const vf_value *value) {
    const vf_detail_matcher_ops *ops = condition->matcher.ops;
    if (ops == &vf_detail_anything) return SURELY;
    if (!is_logical(condition)) {
        if (can_be_asked(condition, value))
            return ops->accepts(condition, value) ? SURELY : SURELY_NOT;
        const bool is_null = vf_kind_is_address(value->kind) && !value->pointer;
        return condition->reads && is_null ? SURELY_NOT : PERHAPS;
    }
    const bool needs_all = ops->role == VF_ROLE_ALL_OF;
    certainty result = needs_all ? SURELY : SURELY_NOT;
    for (const vf_condition *child = condition->child; child; child = child->next) {
        const certainty own = holds_for(child, value);
        if (needs_all ? own < result : own > result) result = own;
    }
    return ops->role == VF_ROLE_NOT ? (certainty)(SURELY - result) : result;
}

typedef struct {
    const vf_condition *a, *b;
} condition_pair;

static bool both_may_hold_for(condition_pair both, const vf_value *value) {
    return holds_for(both.a, value) != SURELY_NOT &&
           (both.a == both.b || holds_for(both.b, value) != SURELY_NOT);
}

/* ---- Numbers ---- */

vf_value vf_clamped_to(const vf_detail_type *type, const vf_value *number) {
    if (type->kind == VF_DETAIL_KIND_REAL) return *number;
    const vf_integer_range all = vf_range_of_type(type);
    const vf_value least = {.kind = VF_DETAIL_KIND_SIGNED, .as_unsigned = all.least},
                   most = {.kind = VF_DETAIL_KIND_UNSIGNED, .as_unsigned = all.least + all.span};
    if (vf_value_compare(number, &least) == VF_ORDER_LESS) return least;
    return vf_value_compare(number, &most) == VF_ORDER_GREATER ? most : *number;
}

static size_t borders_of(const vf_condition *condition, vf_value borders[VF_MOST_BORDERS]) {
    const vf_detail_matcher_ops *ops = condition->matcher.ops;
    return ops->borders ? ops->borders(condition, borders) : 0;
}

/* Just past an infinity lies a signalling NaN, whose use the code under test may have made trap. */
static void quieten_nan(uint64_t *bits, size_t size) {
    const uint64_t infinity = size == sizeof(float) ? 0x7F800000 : UINT64_C(0x7FF) << 52;
    if ((*bits & UINT64_MAX >> (65 - 8 * size)) > infinity) *bits |= infinity >> 1;
}

/* Tries the border and two values to each side of it, with either sign. It steps through the bits,
 * which gives a real's neighbours as well as an integer's. One step below zero is a NaN. */
static bool holds_near(condition_pair both, const vf_value *border) {
    const vf_detail_type *type = &both.a->subject->type;
    const vf_detail_type as_bits = {.kind = VF_DETAIL_KIND_UNSIGNED, .size = type->size};
    const vf_value nearest = vf_clamped_to(type, border);
    uint64_t room = 0;
    vf_value_write(&nearest, type, &room);
    const uint64_t bits = vf_load_bits(&room, type->size), sign = UINT64_C(1)
                                                                  << (8 * type->size - 1);
    static const signed char steps[] = {0, 1, -1, 2, -2};
    for (size_t i = 0; i < 2 * sizeof steps; i++) {
        vf_value value = {.kind = VF_DETAIL_KIND_UNSIGNED,
                          .as_unsigned = (i < sizeof steps ? bits : bits ^ sign) +
                                         (uint64_t)steps[i % sizeof steps]};
        if (type->kind == VF_DETAIL_KIND_BOOL) value.as_unsigned &= 1;
        if (type->kind == VF_DETAIL_KIND_REAL) quieten_nan(&value.as_unsigned, type->size);
        vf_value_write(&value, &as_bits, &room);
        value = vf_value_read(type, &room);
        if (both_may_hold_for(both, &value)) return true;
    }
    return false;
}

static bool holds_near_borders_of(condition_pair both, const vf_condition *condition) {
    vf_value borders[VF_MOST_BORDERS];
    const size_t count = borders_of(condition, borders);
    for (size_t i = 0; i < count; i++)
        if (holds_near(both, &borders[i])) return true;
    for (const vf_condition *it = condition->child; it && is_logical(condition); it = it->next)
        if (holds_near_borders_of(both, it)) return true;
    return false;
}

/* ---- Other subjects ---- */

/* Whether just one value meets the condition; if so, this stores it. A char array does not count,
 * since one array can equal both a text and some longer bytes. */
static bool demands_one_value(const vf_condition *condition, vf_value *value) {
    const vf_matcher *matcher = &condition->matcher;
    vf_value borders[VF_MOST_BORDERS];
    if (matcher->relation != VF_DETAIL_IS_EQUAL) return false;
    if (matcher->ops->role == VF_ROLE_TEXT_RELATION &&
        vf_subject_kind(condition) != VF_DETAIL_KIND_CHARS)
        *value = vf_text_of_matcher(matcher);
    else if (vf_kind_is_address(vf_subject_kind(condition)) && borders_of(condition, borders))
        *value = (vf_value){.kind = VF_DETAIL_KIND_POINTER,
                            .pointer = vf_kind_is_address(borders->kind) ? borders->pointer : NULL};
    else
        return false;
    return true;
}

static bool excludes(const vf_condition *a, const vf_condition *b) {
    const vf_detail_matcher_ops *ops = a->matcher.ops;
    if (ops->role == VF_ROLE_ALL_OF || ops->role == VF_ROLE_EITHER) {
        const bool needs_all = ops->role == VF_ROLE_ALL_OF;
        for (const vf_condition *child = a->child; child; child = child->next)
            if (excludes(b, child) == needs_all) return needs_all;
        return !needs_all;
    }
    if (b->matcher.ops->role == VF_ROLE_ALL_OF || b->matcher.ops->role == VF_ROLE_EITHER)
        return excludes(b, a);
    vf_value value;
    if (demands_one_value(a, &value) || demands_one_value(b, &value))
        return !both_may_hold_for((condition_pair){a, b}, &value);
    return a != b && ops == b->matcher.ops && ops->excludes && ops->excludes(a, b);
}

bool vf_conditions_can_hold(const vf_condition *a, const vf_condition *b) {
    const condition_pair both = {a, b};
    if (!vf_kind_is_number(vf_subject_kind(a))) return !excludes(a, b);
    if (a->subject->type.size > sizeof(uint64_t)) return true;
    if (excludes(a, b)) return false;
    return holds_near_borders_of(both, a) || (a != b && holds_near_borders_of(both, b)) ||
           holds_near(both, &(vf_value){.kind = VF_DETAIL_KIND_UNSIGNED});
}
