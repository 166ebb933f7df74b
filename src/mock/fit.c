/* A matcher that could only ever miss, or would read what it must not, is refused. */
#include "mock/match.h"

#define NAN_ADVICE "NaN compares with nothing; use VF_WHERE"

static bool is_whole(long double number) {
    return number <= (long double)INT64_MIN || number >= (long double)INT64_MAX ||
           number == (long double)(int64_t)number;
}

/* Each of these returns why the matcher doesn't fit, or NULL. */

static const char *misfit_of_value(const vf_matcher *matcher, vf_shape shape) {
    if (shape.kind == VF_KIND_OPAQUE || shape.kind == VF_KIND_RESOURCE)
        return "match a resource with VF_SAME, and a struct with VF_WHERE";
    if (matcher->match == VF_MATCH_NEAR) {
        if (!vf_kind_is_number(shape.kind)) return "VF_NEAR is for numbers";
        if (matcher->as.near.expected != matcher->as.near.expected) return NAN_ADVICE;
        return matcher->as.near.tolerance >= 0 ? NULL : "the tolerance must be 0 or more";
    }
    const vf_value value = vf_matcher_value(matcher);
    const bool equality = matcher->relation == VF_EQUAL || matcher->relation == VF_NOT_EQUAL;
    if (vf_is_address_kind(shape.kind)) {
        const bool is_null = vf_is_address_kind(value.kind)
                                 ? !value.pointer
                                 : vf_is_integer_kind(value.kind) && value.as_unsigned == 0;
        if (is_null) return equality ? NULL : "nothing is less or greater than NULL";
        return value.kind == VF_KIND_POINTER
                   ? NULL
                   : "compare it with a pointer, or mark it VF_POINTEE and use VF_POINTS_TO";
    }
    if (!vf_kind_is_number(value.kind)) return "compare it with a number";
    if (value.kind != VF_KIND_REAL) return NULL;
    if (value.real != value.real) return NAN_ADVICE;
    if (!equality) return NULL;
    if (shape.kind != VF_KIND_REAL)
        return is_whole(value.real) ? NULL : "no integer has that value; use VF_NEAR";
    if (shape.size == sizeof(float) && value.real != (float)value.real)
        return "no float has exactly that value; write it with an f, or use VF_NEAR";
    return NULL;
}

static const char *misfit_of_text(const vf_matcher *matcher, const vf_parameter *parameter) {
    if (!matcher->as.text) return "VF_CONTAINS was given NULL";
    if (parameter->mark == VF_MARK_POINTEE ||
        (parameter->mark == VF_MARK_NONE && parameter->kind != VF_KIND_TEXT))
        return "to match it as text, mark it VF_STRING or VF_BYTES; to match its address, cast the "
               "matcher's value to void *";
    return NULL;
}

static const char *misfit_of_bytes(const vf_matcher *matcher, const vf_parameter *parameter) {
    if (!vf_is_address_kind(parameter->kind))
        return "VF_BYTES_EQ is for pointers; match a struct, whose padding may hold anything, with "
               "VF_WHERE";
    if (!matcher->as.bytes.data && matcher->as.bytes.size) return "VF_BYTES_EQ was given NULL";
    if (matcher->as.bytes.size > PTRDIFF_MAX) return "VF_BYTES_EQ was given a negative size";
    const bool is_string =
        parameter->mark == VF_MARK_STRING || parameter->mark == VF_MARK_FORMATTED;
    if (is_string && matcher->as.bytes.size &&
        memchr(matcher->as.bytes.data, 0, matcher->as.bytes.size))
        return "its bytes are those before its end, so leave out the NUL, or use VF_EQ";
    if (parameter->mark != VF_MARK_POINTEE) return NULL;
    if (parameter->pointee_kind == VF_KIND_OPAQUE)
        return "what it points at may have padding; match it with VF_WHERE";
    return matcher->as.bytes.size == parameter->extent ? NULL
                                                       : "what it points at has another size";
}

static const char *misfit_of_pointee(const vf_matcher *matcher, const vf_parameter *parameter) {
    if (parameter->mark != VF_MARK_POINTEE) return "VF_POINTS_TO needs it to be marked VF_POINTEE";
    const bool compares = matcher->match == VF_MATCH_NEAR || matcher->match == VF_MATCH_RELATION;
    if (matcher->indirections > 1 || !compares)
        return "VF_POINTS_TO takes VF_EQ and its kin, or VF_NEAR; VF_WHERE does the rest";
    if (parameter->item_size != parameter->extent)
        return "match an array with VF_BYTES_EQ or VF_WHERE";
    if (vf_is_address_kind(parameter->pointee_kind) && matcher->kind == VF_KIND_TEXT &&
        matcher->as.text)
        return "the text behind it is not kept; match it with VF_WHERE in a stub";
    return misfit_of_value(matcher, (vf_shape){parameter->pointee_kind, parameter->extent});
}

static const char *misfit_of(const vf_condition *condition) {
    const vf_matcher *matcher = &condition->matcher;
    const vf_parameter *parameter = condition->parameter;
    if (matcher->indirections) return misfit_of_pointee(matcher, parameter);
    switch (matcher->match) {
    case VF_MATCH_WHERE: return matcher->as.where.predicate ? NULL : "VF_WHERE was given NULL";
    case VF_MATCH_BYTES: return misfit_of_bytes(matcher, parameter);
    case VF_MATCH_CONTAINS:
        return vf_is_address_kind(parameter->kind) ? misfit_of_text(matcher, parameter)
                                                   : "VF_CONTAINS is for text";
    case VF_MATCH_SAME:
        /* A typed resource is a struct like any other, known only by its layout. */
        if (parameter->kind == VF_KIND_RESOURCE ||
            (parameter->kind == VF_KIND_OPAQUE && parameter->size == sizeof(vf_resource) &&
             parameter->alignment == _Alignof(vf_resource)))
            return matcher->as.resource.impl ? NULL : "VF_SAME was given a zeroed resource";
        return "VF_SAME is for resources";
    default:
        if (matcher->match == VF_MATCH_RELATION && vf_condition_reads(condition))
            return misfit_of_text(matcher, parameter);
        return misfit_of_value(matcher, (vf_shape){parameter->kind, parameter->size});
    }
}

void vf_condition_vet(const vf_condition *condition, bool afterwards, vf_text *problem) {
    const vf_parameter *parameter = condition->parameter;
    const char *misfit = misfit_of(condition);
    if (misfit)
        vf_text_printf(problem, "the matcher doesn't fit %s, which is %s: %s\n", parameter->name,
                       vf_kind_words(parameter->kind), misfit);
    else if (afterwards && parameter->mark == VF_MARK_NONE && vf_condition_reads(condition))
        vf_text_printf(problem,
                       "what %s pointed at was not kept, and may be gone: mark it %s where the "
                       "mock's parameters are listed, as a third item after its name\n",
                       parameter->name,
                       parameter->kind == VF_KIND_TEXT ? "VF_STRING or VF_BYTES(length)"
                                                       : "VF_POINTEE or VF_BYTES(length)");
}
