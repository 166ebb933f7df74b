/* Binding matchers to parameters. One that could only ever miss, or read what it must not, is
 * refused. */
#include "mock/match.h"

#define PLAIN_ADVICE "write VF_EQ(value), or VF_NULL for a null pointer"

static bool kind_is_integer(unsigned kind) {
    return kind == VF_KIND_SIGNED || kind == VF_KIND_UNSIGNED || kind == VF_KIND_BOOL;
}

static bool kind_is_number(unsigned kind) { return kind_is_integer(kind) || kind == VF_KIND_REAL; }

static bool kind_is_address(unsigned kind) {
    return kind == VF_KIND_TEXT || kind == VF_KIND_POINTER;
}

/* Each of these returns why the matcher doesn't fit, or NULL. */

static const char *misfit_of_value(const vf_matcher *matcher, vf_shape shape) {
    if (shape.kind == VF_KIND_OPAQUE || shape.kind == VF_KIND_RESOURCE)
        return "match a resource with VF_SAME, and a struct with VF_WHERE";
    if (matcher->match == VF_MATCH_NEAR) {
        if (!kind_is_number(shape.kind)) return "VF_NEAR is for numbers";
        return matcher->as.near.tolerance >= 0 ? NULL : "the tolerance must be 0 or more";
    }
    const vf_value value = vf_matcher_value(matcher);
    const bool equality = matcher->relation == VF_EQUAL || matcher->relation == VF_NOT_EQUAL;
    if (kind_is_address(shape.kind)) {
        const bool is_null = kind_is_address(value.kind)
                                 ? !value.pointer
                                 : kind_is_integer(value.kind) && value.as_unsigned == 0;
        if (is_null) return equality ? NULL : "nothing is less or greater than NULL";
        return value.kind == VF_KIND_POINTER
                   ? NULL
                   : "compare it with a pointer, or mark it VF_POINTEE and use VF_POINTS_TO";
    }
    if (!kind_is_number(value.kind)) return "compare it with a number";
    if (value.kind != VF_KIND_REAL) return NULL;
    if (value.real != value.real) return "NaN compares with nothing; use VF_WHERE";
    if (equality && shape.kind == VF_KIND_REAL && shape.size == sizeof(float) &&
        value.real != (float)value.real)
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
    if (!kind_is_address(parameter->kind))
        return "VF_BYTES_EQ is for pointers; match a struct, whose padding may hold anything, with "
               "VF_WHERE";
    if (!matcher->as.bytes.data && matcher->as.bytes.size) return "VF_BYTES_EQ was given NULL";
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
        return kind_is_address(parameter->kind) ? misfit_of_text(matcher, parameter)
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

/* The commonest matcher by far: equality with an integer that the parameter can hold. */
static bool is_word_equality(const vf_matcher *matcher, const vf_parameter *parameter) {
    if (matcher->relation != VF_EQUAL || matcher->indirections) return false;
    if (matcher->kind == VF_KIND_POINTER)
        return kind_is_address(parameter->kind) && parameter->mark == VF_MARK_NONE &&
               parameter->size == sizeof(uint64_t);
    if (!kind_is_integer(matcher->kind) || !kind_is_integer(parameter->kind)) return false;
    return matcher->as.bits <= INT32_MAX ? parameter->size >= sizeof(uint32_t)
                                         : parameter->size == 8 && matcher->kind == parameter->kind;
}

static void check_fit(const vf_condition *condition, bool afterwards, vf_text *problem) {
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

size_t vf_conditions_make(vf_condition *conditions, const vf_signature *signature,
                          const vf_when *when, vf_written written, bool afterwards,
                          vf_text *problem) {
    size_t count = 0, set = 0;
    for (size_t i = 0; i < signature->parameter_count; i++) {
        const vf_matcher *matcher = &when->matchers[i];
        const vf_parameter *parameter = &signature->parameters[i];
        if (matcher->plain)
            vf_text_printf(problem, "%s was given a plain value: " PLAIN_ADVICE "\n",
                           parameter->name);
        if (matcher->match == VF_MATCH_UNSET) continue;
        set++;
        if (matcher->match == VF_MATCH_ANYTHING && !matcher->indirections) continue;
        vf_condition *condition = &conditions[count++];
        const bool is_word = is_word_equality(matcher, parameter);
        *condition =
            (vf_condition){parameter, parameter->offset, is_word ? parameter->size : 0, *matcher};
        if (!is_word) check_fit(condition, afterwards, problem);
    }
    if (written.unnamed)
        vf_text_add(problem, "each item needs a name, as in .name = value\n");
    else if (set < written.matchers && !problem->count)
        vf_text_add(problem, "a parameter was given a plain 0, or named twice: " PLAIN_ADVICE "\n");
    return count;
}

bool vf_selection_make(vf_selection *selection, const vf_calls *calls, vf_text *problem) {
    selection->method = vf_method_named(calls->member, problem);
    if (!selection->method) return false;
    selection->count =
        vf_conditions_make(selection->conditions, selection->method->signature, calls->when,
                           vf_written_read(calls->written, true), true, problem);
    return problem->count == 0;
}
