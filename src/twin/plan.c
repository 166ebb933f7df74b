/* What each parameter of a method needs, and what a twin must refuse. */
#include <string.h>

#include "twin/twin.h"

static vf_twin_part part_for(const vf_detail_parameter *parameter, const char *source) {
    const vf_detail_pointee *pointee = parameter->pointee;
    vf_detail_type type = pointee ? pointee->item : parameter->type;
    if (pointee && pointee->mark <= VF_DETAIL_AS_BYTES) {
        const vf_detail_type *described = vf_struct_named(type.name, source);
        type =
            described ? *described : (vf_detail_type){.kind = VF_DETAIL_KIND_UNSIGNED, .size = 1};
    }
    type.array_size = 0;
    const bool may_be_resource =
        vf_kind_of(&type) == VF_DETAIL_KIND_OPAQUE && type.size == sizeof(vf_resource);
    return (vf_twin_part){vf_type_described(type, source),
                          may_be_resource ? vf_twin_type_named(type.name, source) : NULL};
}

static bool is_unknown(const vf_twin_part *part) {
    if (part->twin || part->type.size == 0) return false;
    vf_text problem = {0};
    const bool is_complete = vf_type_is_complete(&part->type, &problem);
    vf_text_free(&problem);
    return !is_complete ||
           (vf_kind_of(&part->type) == VF_DETAIL_KIND_OPAQUE && !part->type.members);
}

static void plan_parameter(vf_twin_plan *plan, const vf_detail_twin_method *method, size_t index) {
    const vf_detail_pointee *pointee = method->signature.parameters[index].pointee;
    const vf_twin_part *part = &plan->parts[index];
    const uint32_t bit = 1U << index;
    const bool is_compared = !method->may_differ && !method->agree;
    if (!pointee) {
        if (part->twin || vf_kind_of(&part->type) == VF_DETAIL_KIND_RESOURCE)
            plan->resources |= bit;
        if (method->writable & bit || is_unknown(part)) plan->unsafe |= bit;
        return;
    }
    if (part->twin || !pointee->is_const) plan->buffers |= bit;
    if (part->twin || (pointee->is_const && !vf_type_has_text(&part->type))) plan->noted |= bit;
    if (!pointee->is_const &&
        (pointee->mark == VF_DETAIL_AS_STRING || (is_compared && is_unknown(part))))
        plan->unsafe |= bit;
}

const vf_twin_plan *vf_twin_plan_of(vf_detail_twin_method *method, const char *source) {
    if (method->plan) return method->plan;
    const size_t count = method->signature.parameter_count;
    vf_twin_plan *plan = vf_heap_zeroed(sizeof *plan + (count + 1) * sizeof(vf_twin_part), 1);
    for (size_t i = 0; i <= count; i++)
        plan->parts[i] = part_for(&method->signature.parameters[i], source);
    for (size_t i = 0; i < count; i++) plan_parameter(plan, method, i);
    plan->result_is_unknown =
        !method->may_differ && !method->agree && is_unknown(&plan->parts[count]);
    return method->plan = plan;
}

void vf_twin_explain_refusal(vf_text *out, const vf_detail_twin_type *type,
                             const vf_detail_twin_method *method, size_t index) {
    const vf_detail_parameter *parameter = &method->signature.parameters[index];
    const vf_twin_part *part = &method->plan->parts[index];
    const char *name = parameter->name ? parameter->name : "the result";
    if (!vf_type_is_complete(&part->type, out)) return;
    if (is_unknown(part)) {
        const char *spelling = vf_skip_qualifiers(part->type.name);
        int length = (int)strcspn(spelling, "*[");
        while (spelling[length - 1] == ' ') length--;
        vf_text_printf(out,
                       "%s has a type that is not described: add VF_STRUCT(%.*s, ...), or for a "
                       "resource VF_TWIN(%.*s, ...)\n",
                       name, length, spelling, length, spelling);
    } else if (parameter->pointee) {
        vf_text_printf(
            out,
            "%s is writable text of no known size: make it const, or mark it VF_BYTES(its size)\n",
            name);
    } else if (strchr(parameter->type.name, '(') || !strchr(parameter->type.name, '*')) {
        vf_text_printf(out,
                       "%s may be a callback, which both sides would call: make the call yourself "
                       "with VF_TWIN_INSTEAD(%s, %s, function)\n",
                       name, type->name, method->signature.name);
    } else {
        vf_text_printf(out,
                       "both sides would write through %s: mark it VF_POINTEE, VF_BYTES(size) or "
                       "VF_COUNTED(count) in the method list, or make it const\n",
                       name);
    }
}
