#include "check/objects.h"

#include <string.h>

enum { OPAQUE_BYTES_SHOWN = 32, OBJECT_ITEMS_SHOWN = 16 };

static vf_detail_type item_type_of(const vf_detail_type *type) {
    vf_detail_type item = *type;
    item.array_size = 0;
    return item;
}

static void print_opaque_bytes(vf_text *out, const unsigned char *bytes, size_t size) {
    vf_text_printf(out, "{%zu bytes:", size);
    for (size_t i = 0; i < size && i < OPAQUE_BYTES_SHOWN; i++)
        vf_text_printf(out, "%s%02x", i % 4 ? "" : " ", bytes[i]);
    vf_text_add(out, size > OPAQUE_BYTES_SHOWN ? " ...}" : "}");
}

static void print_members(vf_text *out, const vf_detail_type *type, const char *at) {
    for (const vf_detail_member *member = type->members; member->name; member++) {
        const vf_detail_type own = vf_type_of_member(member);
        vf_text_printf(out, "%s.%s = ", member == type->members ? "{" : ", ", member->name);
        vf_object_print(out, &own, at + member->position);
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

static void print_item(vf_text *out, const vf_detail_type *type, const char *at) {
    if (print_if_resource(out, type, at)) return;
    const vf_value value = vf_value_read(type, at);
    if (vf_type_is_described_struct(type))
        print_members(out, type, at);
    else if (value.kind == VF_DETAIL_KIND_OPAQUE)
        print_opaque_bytes(out, (const unsigned char *)at, type->size);
    else if (enumerator_of(type, &value))
        vf_text_add(out, enumerator_of(type, &value));
    else
        vf_value_show(out, &value);
}

void vf_object_print(vf_text *out, const vf_detail_type *type, const void *at) {
    const size_t count = vf_type_item_count(type);
    if (count != 1) vf_text_add(out, "{");
    for (size_t i = 0; i < count && i < OBJECT_ITEMS_SHOWN; i++) {
        if (i > 0) vf_text_add(out, ", ");
        print_item(out, type, (const char *)at + i * type->size);
    }
    if (count != 1) vf_text_add(out, count > OBJECT_ITEMS_SHOWN ? ", ...}" : "}");
}

/* The path is built from the inside out, so that equal objects cost no text. */
static void prefix_path(vf_difference *difference, size_t offset, const char *step) {
    vf_text path = {0};
    const char *rest = vf_text_chars(&difference->path);
    vf_text_printf(&path, "%s%s%s", step, *rest && *rest != '[' ? "." : "", rest);
    vf_text_free(&difference->path);
    difference->path = path;
    difference->offset += offset;
}

static bool items_equal(const vf_detail_type *type, const char *a, const char *b,
                        vf_difference *first) {
    if (!vf_type_is_described_struct(type)) {
        const vf_value left = vf_value_read(type, a), right = vf_value_read(type, b);
        if (vf_value_compare(&left, &right) == VF_ORDER_EQUAL) return true;
        if (first) *first = (vf_difference){.type = item_type_of(type)};
        return false;
    }
    for (const vf_detail_member *member = type->members; member->name; member++) {
        const vf_detail_type own = vf_type_of_member(member);
        if (vf_objects_equal(&own, a + member->position, b + member->position, first)) continue;
        if (first) prefix_path(first, (size_t)member->position, member->name);
        return false;
    }
    return true;
}

bool vf_objects_equal(const vf_detail_type *type, const void *a, const void *b,
                      vf_difference *first) {
    const size_t count = vf_type_item_count(type);
    for (size_t i = 0, offset = 0; i < count; i++, offset += type->size) {
        if (items_equal(type, (const char *)a + offset, (const char *)b + offset, first)) continue;
        if (!first || count == 1) return false;
        vf_text step = {0};
        vf_text_printf(&step, "[%zu]", i);
        prefix_path(first, offset, step.items);
        vf_text_free(&step);
        return false;
    }
    return true;
}

bool vf_type_has_text(const vf_detail_type *type) {
    if (!vf_type_is_described_struct(type)) return type->kind == VF_DETAIL_KIND_TEXT;
    for (const vf_detail_member *member = type->members; member->name; member++)
        if (vf_type_has_text(member->described ? member->described : &member->type)) return true;
    return false;
}

void vf_object_visit_texts(const vf_detail_type *type, void *at,
                           void (*visit)(void *pointer, void *context), void *context) {
    if (!vf_type_has_text(type)) return;
    char *item = at;
    for (size_t left = vf_type_item_count(type); left > 0; left--, item += type->size) {
        if (!type->members) visit(item, context);
        for (const vf_detail_member *member = type->members; member && member->name; member++) {
            const vf_detail_type own = vf_type_of_member(member);
            vf_object_visit_texts(&own, item + member->position, visit, context);
        }
    }
}
