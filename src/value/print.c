/* Values and objects in words. */
#include <float.h>
#include <stdlib.h>

#include "value/value.h"

static long double read_printed_real(const char *digits, size_t size, char **end) {
    if (size == sizeof(float)) return strtof(digits, end);
    return size == sizeof(double) ? strtod(digits, end) : strtold(digits, end);
}

void vf_real_print(vf_text *out, const vf_value *value, vf_real_reader *reader) {
    if (vf_real_is_nan(value->real) || vf_real_is_infinite(value->real)) {
        vf_text_add(out, vf_real_is_nan(value->real) ? "nan" : value->real < 0 ? "-inf" : "inf");
        return;
    }
    const size_t start = out->count;
    for (int digits = FLT_DIG; digits <= DECIMAL_DIG; digits++) {
        vf_text_truncate(out, start);
        vf_text_printf(out, "%.*Lg", digits, value->real);
        /* The volatile drops the excess precision that 32-bit x86 would keep. */
        const volatile long double read = reader(out->items + start, value->real_size, NULL);
        if (read == value->real) break;
    }
}

void vf_value_print(vf_text *out, const vf_value *value) {
    if (vf_kind_is_address(value->kind) && !value->pointer) {
        vf_text_add(out, "NULL");
        return;
    }
    switch (value->kind) {
    case VF_DETAIL_KIND_SIGNED: vf_text_printf(out, "%lld", (long long)value->as_signed); break;
    case VF_DETAIL_KIND_UNSIGNED:
        vf_text_printf(out, "%llu", (unsigned long long)value->as_unsigned);
        break;
    case VF_DETAIL_KIND_BOOL: vf_text_add(out, value->as_unsigned ? "true" : "false"); break;
    case VF_DETAIL_KIND_REAL: vf_real_print(out, value, read_printed_real); break;
    case VF_DETAIL_KIND_TEXT:
        vf_text_add_quoted(out, value->text, vf_value_text_length(value));
        break;
    case VF_DETAIL_KIND_POINTER: vf_text_printf(out, "%p", vf_address_meant(value->pointer)); break;
    case VF_DETAIL_KIND_RESOURCE:
        vf_text_add(out, vf_resource_description(value->resource).text);
        break;
    default: vf_text_add(out, "{...}");
    }
}

void vf_value_show(vf_text *out, const vf_value *value) {
    vf_value_print(out, value);
    if (value->kind == VF_DETAIL_KIND_UNSIGNED && value->as_unsigned >= 10)
        vf_text_printf(out, " (0x%llx)", (unsigned long long)value->as_unsigned);
}

const char *vf_kind_words(vf_detail_kind kind) {
    switch (kind) {
    case VF_DETAIL_KIND_TEXT:
    case VF_DETAIL_KIND_CHARS: return "text";
    case VF_DETAIL_KIND_POINTER: return "a pointer";
    case VF_DETAIL_KIND_RESOURCE: return "a resource";
    case VF_DETAIL_KIND_OPAQUE: return "a struct or another type that vfake can't compare";
    default: return "a number";
    }
}

const char *vf_relation_words(vf_detail_relation relation) {
    switch (relation) {
    case VF_DETAIL_IS_LESS: return "less than ";
    case VF_DETAIL_IS_AT_MOST: return "at most ";
    case VF_DETAIL_IS_GREATER: return "greater than ";
    case VF_DETAIL_IS_AT_LEAST: return "at least ";
    case VF_DETAIL_IS_UNEQUAL: return "anything but ";
    default: return "";
    }
}

/* ---- Objects ---- */

enum { OPAQUE_BYTES_SHOWN = 32, OBJECT_ITEMS_SHOWN = 16 };

static void print_opaque_bytes(vf_text *out, const unsigned char *bytes, size_t size) {
    vf_text_printf(out, "{%zu bytes:", size);
    for (size_t i = 0; i < size && i < OPAQUE_BYTES_SHOWN; i++)
        vf_text_printf(out, "%s%02x", i % 4 ? "" : " ", bytes[i]);
    vf_text_add(out, size > OPAQUE_BYTES_SHOWN ? " ...}" : "}");
}

/* `reach` is how many more pointers in a row may be followed. */
enum { POINTERS_FOLLOWED = 4 };

static void print_object(vf_text *out, const vf_detail_type *type, const char *at, unsigned reach);

static void print_buffer(vf_text *out, const vf_detail_member *member, const char *owner,
                         unsigned reach) {
    const char *target = VF_LOAD(const char *, owner + member->position);
    const vf_detail_type items = vf_items_of_member(member, owner, 0);
    const bool is_list = member->marking->length != NULL, is_one = vf_type_item_count(&items) == 1;
    if (items.size == 1 && member->marking->pointee->mark == VF_DETAIL_AS_BYTES) {
        vf_text_add_quoted(out, target, items.array_size);
        return;
    }
    vf_text_add(out, !is_one ? "" : is_list ? "{" : "&");
    if (items.array_size) print_object(out, &items, target, reach - 1);
    vf_text_add(out, is_one && is_list ? "}" : "");
}

static void print_members(vf_text *out, const vf_detail_type *type, const char *at,
                          unsigned reach) {
    for (const vf_detail_member *member = type->members; member->name; member++) {
        const vf_detail_type own = vf_type_of_member(member);
        vf_text_printf(out, "%s.%s = ", member == type->members ? "{" : ", ", member->name);
        if (reach && vf_member_is_buffer(member) && VF_LOAD(const char *, at + member->position))
            print_buffer(out, member, at, reach);
        else
            print_object(out, &own, at + member->position, reach);
    }
    vf_text_add(out, "}");
}

const char *vf_enumerator_of(const vf_detail_type *type, const vf_value *value) {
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

static void print_item(vf_text *out, const vf_detail_type *type, const char *at, unsigned reach) {
    if (print_if_resource(out, type, at)) return;
    vf_value value = vf_value_read(type, at);
    vf_value_extend_if_binary(&value);
    if (type->kind == VF_DETAIL_KIND_TEXT && !reach) value.kind = VF_DETAIL_KIND_POINTER;
    if (vf_type_is_described_struct(type))
        print_members(out, type, at, reach);
    else if (value.kind == VF_DETAIL_KIND_OPAQUE)
        print_opaque_bytes(out, (const unsigned char *)at, type->size);
    else if (vf_enumerator_of(type, &value))
        vf_text_add(out, vf_enumerator_of(type, &value));
    else
        vf_value_show(out, &value);
}

static void print_object(vf_text *out, const vf_detail_type *type, const char *at, unsigned reach) {
    const size_t count = vf_type_item_count(type);
    if (count != 1) vf_text_add(out, "{");
    for (size_t i = 0; i < count && i < OBJECT_ITEMS_SHOWN; i++) {
        if (i > 0) vf_text_add(out, ", ");
        print_item(out, type, at + i * type->size, reach);
    }
    if (count != 1) vf_text_add(out, count > OBJECT_ITEMS_SHOWN ? ", ...}" : "}");
}

void vf_object_print(vf_text *out, const vf_detail_type *type, const void *at) {
    print_object(out, type, at, POINTERS_FOLLOWED);
}

void vf_object_print_shallow(vf_text *out, const vf_detail_type *type, const void *at) {
    print_object(out, type, at, 0);
}
