/* Comparing objects, and finding the text in them. */
#include "value/objects.h"

static vf_detail_type item_type_of(const vf_detail_type *type) {
    vf_detail_type item = *type;
    item.array_size = 0;
    return item;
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

void vf_read_parts(const vf_detail_type *type, const void *actual_at, const void *expected_at,
                   vf_value *actual, vf_value *expected) {
    *actual = vf_value_read(type, actual_at);
    *expected = vf_value_read(type, expected_at);
    if (type->kind != VF_DETAIL_KIND_CHARS) return;
    expected->origin = VF_TEXT_IN_CONSTANT;
    vf_values_pair(actual, expected, NULL);
}

static bool items_equal(const vf_detail_type *type, const char *a, const char *b,
                        vf_difference *first) {
    if (!vf_type_is_described_struct(type)) {
        vf_value left, right;
        vf_read_parts(type, a, b, &left, &right);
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
