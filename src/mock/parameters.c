#include "mock/parameters.h"

#include "mock/history.h"

static void find_described_struct(vf_method *method, size_t index) {
    const vf_detail_parameter *parameter = &method->signature->parameters[index];
    const vf_detail_pointee *pointee = parameter->pointee;
    vf_detail_type type = pointee ? pointee->item : parameter->type;
    if (vf_keeps_texts(parameter)) {
        if (vf_kind_of(&type) == VF_DETAIL_KIND_OPAQUE)
            type = vf_type_described(type, vf_source_of(method));
    } else {
        const vf_detail_type *named = vf_struct_named(type.name, vf_source_of(method));
        if (named) type = *named;
    }
    if (!type.members) return;
    const size_t size = method->signature->parameter_count * sizeof type;
    if (!method->structs) method->structs = vf_block_take_zeroed(size);
    type.array_size = 0;
    method->structs[index] = type;
    if (vf_type_has_text(&type)) method->copied_parameters |= UINT32_C(1) << index;
}

void vf_study_parameters(vf_method *method) {
    for (size_t i = vf_has_self(method); i < method->signature->parameter_count; i++) {
        const vf_detail_parameter *parameter = &method->signature->parameters[i];
        const vf_detail_pointee *pointee = parameter->pointee;
        if (!pointee && parameter->type.kind < VF_DETAIL_KIND_RESOURCE) continue;
        const vf_detail_type *held = pointee ? &pointee->item : &parameter->type;
        if (pointee) method->copied_parameters |= UINT32_C(1) << i;
        if (held->size == sizeof(vf_resource) && held->kind >= VF_DETAIL_KIND_RESOURCE &&
            (!pointee || pointee->is_const))
            method->resource_parameters |= UINT32_C(1) << i;
        find_described_struct(method, i);
    }
}
