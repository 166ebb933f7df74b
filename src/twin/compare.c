/* Comparing the two answers to a call. The first is shown as expected, and the second as actual. */
#include <string.h>

#include "port/checkers.h"
#include "twin/twin.h"
#include "value/value.h"

static void name_part(vf_text *details, const vf_twin_call *call, size_t index) {
    const char *name = vf_twin_parameter(call, index)->name;
    vf_text_printf(details, "%s%s differs; the first is expected, and the second actual\n",
                   name ? "what was written through " : "the result", name ? name : "");
}

static void compare_presence(vf_text *details, const vf_twin_call *call, size_t index, bool first,
                             bool second) {
    if (first == second) return;
    name_part(details, call, index);
    vf_text_printf(details, "actual:   %s resource\nexpected: %s resource\n", second ? "a" : "no",
                   first ? "a" : "no");
}

/* A place that held a twin still holds a resource if it is left alone. Any other may hold rubbish.
 */
static bool holds_resource(const vf_twin_call *call, size_t index, size_t at, int side) {
    const vf_resource before =
        VF_LOAD(vf_resource, vf_twin_pointer(call, call->caller, index) + at);
    return VF_LOAD(vf_resource, vf_twin_pointer(call, call->sides[side], index) + at).impl &&
           (vf_twin_pair_of(before, true) || vf_twin_side_stored(call, index, at, side));
}

static void compare_items(vf_text *details, const vf_twin_call *call, size_t index,
                          const char *first, const char *second, size_t size) {
    vf_detail_type type = call->plan->parts[index].type;
    const vf_detail_pointee *pointee = vf_twin_parameter(call, index)->pointee;
    const bool are_bytes = size % type.size || size > UINT32_MAX ||
                           (pointee && pointee->mark == VF_DETAIL_AS_BYTES && !type.members) ||
                           (vf_kind_of(&type) == VF_DETAIL_KIND_OPAQUE && !type.members);
    type.array_size = size > type.size ? (uint32_t)size : 0;
    if (!are_bytes && vf_objects_equal(&type, second, first, NULL)) return;
    name_part(details, call, index);
    if (are_bytes)
        vf_explain_bytes(details, second, size, first, size);
    else
        vf_explain_objects(details, &type, second, first);
    if (vf_kind_of(&type) == VF_DETAIL_KIND_POINTER)
        vf_text_printf(
            details,
            "if the addresses may differ, say what must not with VF_TWIN_COMPARE(%s, %s)\n",
            call->type->name, call->method->signature.name);
}

/* Equal bytes agree without a closer look. That lets NaN agree with NaN, and follows no pointer in
 * a struct that neither side has written. */
static inline void compare_bytes(vf_text *details, const vf_twin_call *call, size_t index,
                                 const char *first, const char *second, size_t size) {
    const vf_detail_parameter *parameter = vf_twin_parameter(call, index);
    if (size == 0) return;
    if (!parameter->name && vf_kind_is_integer(vf_kind_of(&parameter->type))) {
        if (vf_load_bits(first, size) == vf_load_bits(second, size)) return;
    } else {
        vf_checkers_take_as_set(first, size);
        vf_checkers_take_as_set(second, size);
        if (memcmp(first, second, size) == 0) return;
    }
    compare_items(details, call, index, first, second, size);
}

static void compare_result(vf_text *details, const vf_twin_call *call, bool compares_values) {
    const size_t index = call->method->signature.parameter_count;
    const vf_detail_parameter *result = vf_twin_parameter(call, index);
    const char *first = call->sides[0] + result->offset, *second = call->sides[1] + result->offset;
    if (call->plan->parts[index].twin)
        compare_presence(details, call, index, VF_LOAD(vf_resource, first).impl,
                         VF_LOAD(vf_resource, second).impl);
    else if (compares_values)
        compare_bytes(details, call, index, first, second, result->type.size);
}

static void compare_buffer(vf_text *details, const vf_twin_call *call, size_t index,
                           bool compares_values) {
    if (vf_twin_parameter(call, index)->pointee->is_const) return;
    if (call->plan->parts[index].twin) {
        for (size_t at = 0; at < call->sizes[index] && !details->count; at += sizeof(vf_resource))
            compare_presence(details, call, index, holds_resource(call, index, at, VF_FIRST_SIDE),
                             holds_resource(call, index, at, VF_SECOND_SIDE));
    } else if (compares_values) {
        compare_bytes(details, call, index, vf_twin_pointer(call, call->sides[0], index),
                      vf_twin_pointer(call, call->sides[1], index), call->sizes[index]);
    }
}

/* Whatever the rules say, a twin can be made only if both sides give a resource. */
void vf_twin_compare(vf_text *details, const vf_twin_call *call, bool compares_values) {
    compare_result(details, call, compares_values);
    VF_EACH_BIT(index, call->plan->buffers)
    if (!details->count) compare_buffer(details, call, index, compares_values);
}
