#include "mock/print.h"

enum { POINTEE_ITEMS_SHOWN = 17 };

void vf_print_method(vf_text *out, const vf_method *method) {
    const char *type = method->mock->type->name;
    vf_text_printf(out, "%s%s%s", type ? type : "", type ? "." : "", method->signature->name);
}

static void print_handle(vf_text *out, vf_handle handle) {
    vf_text_printf(out, handle > UINT32_MAX ? "#0x%llx" : "#%llu", (unsigned long long)handle);
}

static const vf_mock *live_mock_at(const vf_impl *impl) {
    vf_mock *mock = vf_next_mock(NULL);
    while (mock && !(mock->type->thunks && vf_impl_of(mock) == impl)) mock = vf_next_mock(mock);
    return mock;
}

void vf_print_resource(vf_text *out, vf_resource resource) {
    const vf_mock *mock = live_mock_at(resource.impl);
    if (mock) vf_text_printf(out, "%s ", mock->type->name);
    vf_object_print(out,
                    &(vf_detail_type){.kind = VF_DETAIL_KIND_RESOURCE, .size = sizeof resource},
                    &resource);
}

static void print_typed(vf_text *out, const vf_detail_type *type, const char *at,
                        bool reads_texts) {
    const vf_detail_kind kind = vf_kind_of(type);
    const bool may_be_resource = type->size == sizeof(vf_resource) &&
                                 vf_type_item_count(type) == 1 &&
                                 (kind == VF_DETAIL_KIND_OPAQUE || kind == VF_DETAIL_KIND_RESOURCE);
    if (may_be_resource && live_mock_at(VF_LOAD(vf_resource, at).impl))
        vf_print_resource(out, VF_LOAD(vf_resource, at));
    else if (reads_texts && kind != VF_DETAIL_KIND_TEXT)
        vf_object_print(out, type, at);
    else
        vf_object_print_shallow(out, type, at);
}

void vf_print_items(vf_text *out, const vf_detail_pointee *pointee, const char *copy, size_t size,
                    const char *source) {
    if (pointee->mark == VF_DETAIL_AS_STRING || pointee->mark == VF_DETAIL_AS_BYTES) {
        vf_text_add_quoted(out, copy, size);
        return;
    }
    vf_detail_type items = vf_type_described(pointee->item, source);
    const size_t count = size / items.size;
    const bool is_one_object = count == 1 && pointee->mark == VF_DETAIL_AS_POINTEE;
    items.array_size =
        (uint32_t)(count < POINTEE_ITEMS_SHOWN ? count : POINTEE_ITEMS_SHOWN) * items.size;
    vf_text_add(out, is_one_object ? "&" : count <= 1 ? "{" : "");
    if (count > 0) print_typed(out, &items, copy, true);
    if (count <= 1 && !is_one_object) vf_text_add(out, "}");
}

void vf_print_argument(vf_text *out, const vf_detail_parameter *parameter, const char *base,
                       const char *source, bool reads_texts) {
    const char *at = base + parameter->offset;
    if (parameter->pointee && vf_pointer_at(at)) {
        const char *copy = vf_pointer_at(at);
        vf_print_items(out, parameter->pointee, copy, vf_head_of(copy).size, source);
        return;
    }
    const vf_detail_type type = vf_type_described(parameter->type, source);
    print_typed(out, &type, at, reads_texts);
    if (type.size == 1 && type.name && vf_type_names_agree(type.name, "char") && *at >= ' ' &&
        *at < 0x7F)
        vf_text_printf(out, " '%c'", *at);
}

void vf_print_call(vf_text *out, const vf_call *call) {
    const vf_method *method = call->method;
    vf_print_method(out, method);
    vf_text_add(out, "(");
    for (size_t i = 0; i < method->signature->parameter_count; i++) {
        const vf_detail_parameter *parameter = &method->signature->parameters[i];
        vf_text_add(out, i ? ", " : "");
        if (strcmp(parameter->name, "vf_rest") == 0) {
            vf_text_add(out, "...");
            continue;
        }
        vf_text_printf(out, "%s = ", parameter->name);
        if (i == 0 && vf_has_self(method))
            print_handle(out, VF_LOAD(vf_handle, call->record + parameter->offset));
        else
            vf_print_argument(out, parameter, call->record, vf_source_of(method), true);
    }
    vf_text_add(out, ")");
}

void vf_print_call_and_result(vf_text *out, const vf_call *call) {
    const vf_detail_signature *signature = call->method->signature;
    vf_print_call(out, call);
    if (!call->method->result_size || !(VF_LOAD(uint64_t, call->record) & VF_CALL_RETURNED)) return;
    vf_text_add(out, " -> ");
    vf_print_argument(out, &signature->parameters[signature->parameter_count], call->record,
                      vf_source_of(call->method), false);
}
