/* Objects in words. */
#include "value/objects.h"

enum { OPAQUE_BYTES_SHOWN = 32, OBJECT_ITEMS_SHOWN = 16 };

static void print_opaque_bytes(vf_text *out, const unsigned char *bytes, size_t size) {
    vf_text_printf(out, "{%zu bytes:", size);
    for (size_t i = 0; i < size && i < OPAQUE_BYTES_SHOWN; i++)
        vf_text_printf(out, "%s%02x", i % 4 ? "" : " ", bytes[i]);
    vf_text_add(out, size > OPAQUE_BYTES_SHOWN ? " ...}" : "}");
}

static void print_object(vf_text *out, const vf_detail_type *type, const char *at, bool reads_text);

static void print_members(vf_text *out, const vf_detail_type *type, const char *at,
                          bool reads_text) {
    for (const vf_detail_member *member = type->members; member->name; member++) {
        const vf_detail_type own = vf_type_of_member(member);
        vf_text_printf(out, "%s.%s = ", member == type->members ? "{" : ", ", member->name);
        print_object(out, &own, at + member->position, reads_text);
    }
    vf_text_add(out, "}");
}

static const char *enumerator_of(const vf_detail_type *type, const vf_value *value) {
    for (const vf_detail_member *it = type->members; it && it->name; it++)
        if (it->position == value->as_signed) return it->name;
    return NULL;
}

/* A typed resource is a struct like any other. It is known by its size and by where it points. Any
 * other provider may be gone by now, so it is not asked for a name. */
static bool print_if_resource(vf_text *out, const vf_detail_type *type, const void *at) {
    const vf_detail_kind kind = vf_kind_of(type);
    if (type->size != sizeof(vf_resource) ||
        (kind != VF_DETAIL_KIND_OPAQUE && kind != VF_DETAIL_KIND_RESOURCE))
        return false;
    const vf_resource resource = VF_LOAD(vf_resource, at);
    if (vf_detail_is_pool_impl(resource.impl)) {
        vf_text_add(out, vf_resource_description(resource).text);
        return true;
    }
    if (kind != VF_DETAIL_KIND_RESOURCE) return false;
    vf_text_printf(out, resource.handle > UINT32_MAX ? "#0x%llx of " : "#%llu of ",
                   (unsigned long long)resource.handle);
    vf_value_print(out, &(vf_value){.kind = VF_DETAIL_KIND_POINTER, .pointer = resource.impl});
    return true;
}

static void print_item(vf_text *out, const vf_detail_type *type, const char *at, bool reads_text) {
    if (print_if_resource(out, type, at)) return;
    vf_value value = vf_value_read(type, at);
    vf_value_extend_if_binary(&value);
    if (type->kind == VF_DETAIL_KIND_TEXT && !reads_text) value.kind = VF_DETAIL_KIND_POINTER;
    if (vf_type_is_described_struct(type))
        print_members(out, type, at, reads_text);
    else if (value.kind == VF_DETAIL_KIND_OPAQUE)
        print_opaque_bytes(out, (const unsigned char *)at, type->size);
    else if (enumerator_of(type, &value))
        vf_text_add(out, enumerator_of(type, &value));
    else
        vf_value_show(out, &value);
}

static void print_object(vf_text *out, const vf_detail_type *type, const char *at,
                         bool reads_text) {
    const size_t count = vf_type_item_count(type);
    if (count != 1) vf_text_add(out, "{");
    for (size_t i = 0; i < count && i < OBJECT_ITEMS_SHOWN; i++) {
        if (i > 0) vf_text_add(out, ", ");
        print_item(out, type, at + i * type->size, reads_text);
    }
    if (count != 1) vf_text_add(out, count > OBJECT_ITEMS_SHOWN ? ", ...}" : "}");
}

void vf_object_print(vf_text *out, const vf_detail_type *type, const void *at) {
    print_object(out, type, at, true);
}

void vf_object_print_shallow(vf_text *out, const vf_detail_type *type, const void *at) {
    print_object(out, type, at, false);
}
