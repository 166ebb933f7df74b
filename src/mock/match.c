#include "mock/match.h"

vf_matcher vf_detail_match_other(vf_relation relation, int passed, ...) {
    vf_own_enter();
    va_list arguments;
    va_start(arguments, passed);
    const vf_value value = vf_value_take(passed, &arguments);
    va_end(arguments);

    vf_matcher matcher = {.match = VF_MATCH_RELATION,
                          .relation = (uint8_t)relation,
                          .kind = (uint8_t)value.kind,
                          .size = value.kind == VF_KIND_REAL ? value.real_size : sizeof(void *)};
    if (value.kind != VF_KIND_REAL)
        matcher.as.text = value.text;
    else if (matcher.size == sizeof(float))
        memcpy(matcher.as.real, &(float){(float)value.real}, sizeof(float));
    else if (matcher.size == sizeof(double))
        memcpy(matcher.as.real, &(double){(double)value.real}, sizeof(double));
    else
        memcpy(matcher.as.real, &value.real, sizeof value.real);
    vf_own_leave();
    return matcher;
}

vf_matcher vf_detail_points_to(vf_matcher matcher) {
    matcher.indirections++;
    return matcher;
}

bool vf_condition_reads(const vf_condition *condition) {
    const vf_matcher *matcher = &condition->matcher;
    if (!vf_is_address_kind(condition->parameter->kind)) return false;
    return matcher->indirections || matcher->match != VF_MATCH_RELATION ||
           (matcher->kind == VF_KIND_TEXT && matcher->as.text);
}

static bool ask_predicate(const vf_matcher *matcher, const void *argument) {
    const vf_excursion excursion = vf_mock_step_out();
    const bool holds = matcher->as.where.predicate(argument, matcher->as.where.context);
    vf_mock_step_in(excursion);
    return holds;
}

/* Another call may move the history meanwhile, so the predicate gets a copy. */
static bool ask_about_copy(const vf_condition *condition, const vf_call_view *call) {
    void *copy = vf_heap_zeroed(call->signature->call_size, call->signature->call_alignment);
    memcpy(copy, call->fields + condition->offset, condition->parameter->size);
    const bool holds = ask_predicate(&condition->matcher, copy);
    vf_heap_free(copy);
    return holds;
}

static bool value_matches(const vf_matcher *matcher, vf_value actual) {
    if (matcher->match == VF_MATCH_NEAR) {
        const long double number = actual.kind == VF_KIND_REAL ? actual.real
                                   : actual.kind == VF_KIND_SIGNED
                                       ? (long double)actual.as_signed
                                       : (long double)actual.as_unsigned;
        return vf_value_is_near(
            &(vf_value){.kind = VF_KIND_REAL, .real = number},
            &(vf_value){.kind = VF_KIND_REAL, .real = matcher->as.near.expected},
            &(vf_value){.kind = VF_KIND_REAL, .real = matcher->as.near.tolerance});
    }
    if (actual.kind == VF_KIND_TEXT) actual.kind = VF_KIND_POINTER; /* not to be read */
    const vf_value expected = vf_matcher_value(matcher);
    return vf_relation_holds(matcher->relation, vf_value_compare(&actual, &expected));
}

static vf_order order_of_text(const char *bytes, size_t size, const char *text) {
    const size_t length = strlen(text);
    const int difference = memcmp(bytes, text, size < length ? size : length);
    if (difference == 0 && size == length) return VF_ORDER_EQUAL;
    return (difference ? difference < 0 : size < length) ? VF_ORDER_LESS : VF_ORDER_GREATER;
}

static bool bytes_contain(const char *bytes, size_t size, const char *part) {
    return !*part || memmem(bytes, size, part, strlen(part));
}

/* It stops at the first difference, since an unmarked buffer may end there. */
static bool begins_with_bytes(const char *bytes, const char *expected, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (bytes[i] != expected[i]) return false;
    return true;
}

static bool contents_match(const vf_condition *condition, vf_pointee contents) {
    const vf_matcher *matcher = &condition->matcher;
    const vf_parameter *parameter = condition->parameter;
    const bool unmarked = parameter->mark == VF_MARK_NONE;
    if (!contents.bytes) return !matcher->indirections && matcher->relation == VF_NOT_EQUAL;
    if (matcher->match == VF_MATCH_WHERE) return ask_predicate(matcher, contents.bytes);
    if (matcher->indirections)
        return value_matches(
            matcher,
            vf_value_load((vf_shape){parameter->pointee_kind, contents.size}, contents.bytes));
    if (matcher->match == VF_MATCH_BYTES) {
        const size_t size = matcher->as.bytes.size;
        if (unmarked) return begins_with_bytes(contents.bytes, matcher->as.bytes.data, size);
        return contents.size == size &&
               (size == 0 || memcmp(contents.bytes, matcher->as.bytes.data, size) == 0);
    }
    const size_t size = unmarked ? strlen(contents.bytes) : contents.size;
    if (matcher->match == VF_MATCH_CONTAINS)
        return bytes_contain(contents.bytes, size, matcher->as.text);
    return vf_relation_holds(matcher->relation,
                             order_of_text(contents.bytes, size, matcher->as.text));
}

bool vf_condition_holds(const vf_condition *condition, const vf_signature *signature,
                        const char *fields, bool recorded) {
    if (condition->word_size == sizeof(uint8_t)) return VF_IN_RANGE(uint8_t, condition, fields);
    if (condition->word_size == sizeof(uint16_t)) return VF_IN_RANGE(uint16_t, condition, fields);
    const vf_call_view *call = &(vf_call_view){signature, fields, recorded};
    const vf_matcher *matcher = &condition->matcher;
    const vf_parameter *parameter = condition->parameter;
    if (vf_is_address_kind(parameter->kind)) {
        const vf_pointee contents = vf_argument_contents(*call, parameter);
        if (vf_condition_reads(condition)) return contents_match(condition, contents);
        return value_matches(matcher,
                             (vf_value){.kind = VF_KIND_POINTER, .pointer = contents.address});
    }
    const char *field = call->fields + condition->offset;
    if (matcher->match == VF_MATCH_WHERE)
        return call->recorded ? ask_about_copy(condition, call) : ask_predicate(matcher, field);
    if (matcher->match != VF_MATCH_SAME)
        return value_matches(matcher, vf_argument(*call, parameter));
    const vf_value actual = vf_value_load((vf_shape){VF_KIND_RESOURCE, parameter->size}, field),
                   expected = {.kind = VF_KIND_RESOURCE, .resource = matcher->as.resource};
    return vf_value_compare(&actual, &expected) == VF_ORDER_EQUAL;
}
