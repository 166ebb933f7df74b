#include "mock/print.h"

enum { STRUCT_BYTES_SHOWN = 32, ARRAY_ITEMS_SHOWN = 8 };

void vf_print_method(vf_text *out, const vf_method *method) {
    const char *type = method->member->mock->type->name;
    vf_text_printf(out, "%s%s%s", type ? type : "", type ? "." : "", method->signature->name);
}

/* A provider may be gone by now, so it is not asked for a name. */
static void print_resource_argument(vf_text *out, vf_resource resource, bool with_provider) {
    vf_text_printf(out, resource.handle > UINT32_MAX ? "#0x%llx" : "#%llu",
                   (unsigned long long)resource.handle);
    if (!with_provider) return;
    vf_text_add(out, " of ");
    vf_value_print(out, &(vf_value){.kind = VF_KIND_POINTER, .pointer = resource.impl});
}

static void print_struct_bytes(vf_text *out, const char *bytes, size_t size) {
    vf_text_printf(out, "{%zu bytes:", size);
    for (size_t i = 0; i < size && i < STRUCT_BYTES_SHOWN; i++)
        vf_text_printf(out, "%s%02x", i % 4 ? "" : " ", (unsigned char)bytes[i]);
    vf_text_add(out, size > STRUCT_BYTES_SHOWN ? " ...}" : "}");
}

static void print_in_place(vf_text *out, vf_shape shape, const char *at) {
    if (shape.kind == VF_KIND_TEXT) shape.kind = VF_KIND_POINTER;
    const vf_value value = vf_value_load(shape, at);
    if (shape.kind == VF_KIND_OPAQUE)
        print_struct_bytes(out, at, shape.size);
    else if (shape.kind == VF_KIND_RESOURCE)
        print_resource_argument(out, value.resource, true);
    else
        vf_value_print(out, &value);
}

static void print_pointee(vf_text *out, const vf_parameter *parameter, const char *bytes) {
    const vf_shape item = {parameter->pointee_kind, parameter->item_size};
    const bool is_array = parameter->extent != item.size;
    vf_text_add(out, is_array ? "{" : "&");
    print_in_place(out, item, bytes);
    if (!is_array) return;
    const size_t count = parameter->extent / item.size;
    for (size_t i = 1; i < count && i < ARRAY_ITEMS_SHOWN; i++) {
        vf_text_add(out, ", ");
        print_in_place(out, item, bytes + i * item.size);
    }
    vf_text_add(out, count > ARRAY_ITEMS_SHOWN ? ", ...}" : "}");
}

static void print_argument(vf_text *out, vf_call_view call, const vf_parameter *parameter) {
    const vf_pointee contents =
        parameter->mark == VF_MARK_NONE ? (vf_pointee){0} : vf_argument_contents(call, parameter);
    if (!contents.bytes) {
        print_in_place(out, (vf_shape){parameter->kind, parameter->size},
                       call.fields + parameter->offset);
    } else if (parameter->mark == VF_MARK_POINTEE) {
        print_pointee(out, parameter, contents.bytes);
    } else {
        vf_text_add_quoted(out, contents.bytes, contents.size);
    }
}

void vf_print_call(vf_text *out, const vf_method *method, vf_call_view call) {
    vf_print_method(out, method);
    vf_text_add(out, "(");
    for (size_t i = 0; i < call.signature->parameter_count; i++) {
        const vf_parameter *parameter = &call.signature->parameters[i];
        vf_text_printf(out, "%s%s = ", i ? ", " : "", parameter->name);
        if (i == 0 && !method->member->function)
            print_resource_argument(out, vf_argument(call, parameter).resource, false);
        else
            print_argument(out, call, parameter);
    }
    vf_text_add(out, ")");
}

static void print_double(vf_text *out, const char *before, double number) {
    vf_text_add(out, before);
    print_in_place(out, (vf_shape){VF_KIND_REAL, sizeof number}, (const char *)&number);
}

static void print_matcher(vf_text *out, const vf_matcher *matcher) {
    if (matcher->indirections) vf_text_add(out, "a pointer to ");
    switch (matcher->match) {
    case VF_MATCH_NEAR:
        print_double(out, "", matcher->as.near.expected);
        print_double(out, " +/- ", matcher->as.near.tolerance);
        break;
    case VF_MATCH_CONTAINS:
        vf_text_add(out, "text that contains ");
        vf_text_add_quoted(out, matcher->as.text, strlen(matcher->as.text));
        break;
    case VF_MATCH_BYTES:
        vf_text_add_quoted(out, matcher->as.bytes.data, matcher->as.bytes.size);
        break;
    case VF_MATCH_SAME: print_resource_argument(out, matcher->as.resource, true); break;
    case VF_MATCH_WHERE: vf_text_add(out, "what the predicate accepts"); break;
    default: {
        const vf_value value = vf_matcher_value(matcher);
        vf_text_add(out, vf_relation_words(matcher->relation));
        vf_value_print(out, &value);
    }
    }
}

void vf_print_mismatch(vf_text *out, const vf_condition *condition, vf_call_view call) {
    vf_parameter shown = *condition->parameter;
    const vf_matcher *matcher = &condition->matcher;
    const bool reads = vf_condition_reads(condition);
    if (matcher->match == VF_MATCH_SAME) shown.kind = VF_KIND_RESOURCE;
    if (reads && shown.mark == VF_MARK_NONE && matcher->match != VF_MATCH_BYTES &&
        matcher->match != VF_MATCH_WHERE)
        shown.mark = VF_MARK_STRING; /* the matcher has read it as text */

    vf_text_printf(out, "%s is ", shown.name);
    if (shown.mark != VF_MARK_NONE && !reads)
        vf_value_print(out, &(vf_value){.kind = VF_KIND_POINTER,
                                        .pointer = vf_argument_contents(call, &shown).address});
    else
        print_argument(out, call, &shown);
    vf_text_add(out, ", wanted ");
    print_matcher(out, matcher);
}

void vf_print_stub(vf_text *out, const vf_stub *stub) {
    vf_text_add_bytes(out, stub->headline, strlen(stub->headline) - strlen(" failed\n"));
}
