/* Assertions on arrays. */
#include <stdlib.h>

#include <vfake/detail/assert.h>

#include "assert/assert.h"

enum { ARRAY_ITEMS_SHOWN = 12 };

static vf_value array_item_at(const vf_detail_items *items, size_t index) {
    vf_value item =
        vf_value_read(&items->type, (const char *)items->first + index * items->type.size);
    if (items->has_const_chars) item.origin = VF_TEXT_IN_CONSTANT;
    return item;
}

/* Returns false, with the reason, if the items can't be read. They are the site's argument of that
 * index. */
static bool items_are_sound(const vf_detail_site *site, int index, const vf_detail_items *items,
                            vf_text *problem) {
    if (items->count > PTRDIFF_MAX)
        vf_text_add(problem, "a count is negative, or larger than any array");
    else if (items->count && !items->first)
        vf_text_add(problem, "an array is NULL, but its count is not 0");
    else
        vf_refuse_unkept_bytes(problem, site->text, index, items->first,
                               items->count * items->type.size);
    for (size_t i = 0;
         !problem->count && i < items->count && items->type.kind == VF_DETAIL_KIND_TEXT; i++)
        vf_refuse_unkept_bytes(problem, site->text, index, array_item_at(items, i).text, 1);
    const bool may_be_cut = items->spelling && strchr(items->spelling, '\\');
    for (size_t i = 0; may_be_cut && !problem->count && i < items->count; i++)
        vf_refuse_cut_literal(problem, items->spelling, array_item_at(items, i).text);
    return problem->count == 0;
}

static void add_array_window(vf_text *details, const char *label, const vf_detail_items *items,
                             size_t focus) {
    const size_t from = focus >= ARRAY_ITEMS_SHOWN ? focus - ARRAY_ITEMS_SHOWN / 2 : 0;
    vf_text_printf(details, "%s{%s", label, from ? "..., " : "");
    for (size_t i = from; i < items->count && i < from + ARRAY_ITEMS_SHOWN; i++) {
        vf_value value = array_item_at(items, i);
        vf_value_extend_if_binary(&value);
        if (i > from) vf_text_add(details, ", ");
        vf_value_print(details, &value);
    }
    vf_text_printf(details, "%s} (%zu item%s)\n",
                   items->count > from + ARRAY_ITEMS_SHOWN ? ", ..." : "", items->count,
                   items->count == 1 ? "" : "s");
}

static void add_both_arrays(vf_text *details, const vf_detail_items *actual,
                            const vf_detail_items *expected, size_t focus) {
    add_array_window(details, "actual items:   ", actual, focus);
    add_array_window(details, "expected items: ", expected, focus);
}

/* With no tolerance, the items must be equal. */
static void compare_in_order(const vf_detail_site *site, vf_text *problem,
                             const vf_detail_items *actual, const vf_detail_items *expected,
                             const vf_value *tolerance) {
    if (!items_are_sound(site, 0, actual, problem) || !items_are_sound(site, 2, expected, problem))
        return;
    size_t at = 0;
    for (; at < actual->count && at < expected->count; at++) {
        vf_value a = array_item_at(actual, at), b = array_item_at(expected, at);
        if (a.kind == VF_DETAIL_KIND_OPAQUE || b.kind == VF_DETAIL_KIND_OPAQUE)
            vf_explain_incomparable(problem, a.kind, b.kind);
        if (problem->count || !vf_pair_or_refuse(problem, &a, &b)) return;
        if (tolerance ? vf_value_is_near(&a, &b, tolerance)
                      : vf_value_compare(&a, &b) == VF_ORDER_EQUAL)
            continue;
        vf_text_printf(problem, "they differ at index %zu\n", at);
        if (tolerance)
            vf_explain_distance(problem, &a, &b, tolerance);
        else
            vf_explain_values(problem, &a, VF_DETAIL_IS_EQUAL, &b);
        break;
    }
    if (!problem->count && actual->count != expected->count)
        vf_text_add(problem, "their counts differ\n");
    if (problem->count) add_both_arrays(problem, actual, expected, at);
}

bool vf_detail_assert_array_eq(const vf_detail_site *site, const vf_detail_items *actual,
                               const vf_detail_items *expected) {
    vf_note_check(site->place);
    vf_text problem = {0};
    compare_in_order(site, &problem, actual, expected, NULL);
    return VF_VERDICT(site, &problem);
}

bool vf_detail_assert_array_near(const vf_detail_site *site, const vf_detail_items *actual,
                                 const vf_detail_items *expected, vf_detail_operand tolerance) {
    vf_note_check(site->place);
    const vf_value margin = vf_operand_read(&tolerance.type, tolerance.at);
    vf_text problem = {0};
    compare_in_order(site, &problem, actual, expected, &margin);
    return VF_VERDICT(site, &problem);
}

bool vf_detail_assert_array_empty(const vf_detail_site *site, const vf_detail_items *actual) {
    vf_note_check(site->place);
    vf_text problem = {0};
    if (items_are_sound(site, 0, actual, &problem) && actual->count)
        add_array_window(&problem, "actual items: ", actual, 0);
    return VF_VERDICT(site, &problem);
}

/* The item must be absent if it comes with its spelling, and otherwise present. */
static void look_for_item(const vf_detail_site *site, vf_text *problem,
                          const vf_detail_items *actual, vf_detail_operand item,
                          const char *unwanted) {
    const bool is_wanted = !unwanted;
    if (!items_are_sound(site, 0, actual, problem) ||
        vf_refuse_wide_literal(problem, item.type.kind, item.type.array_size))
        return;
    vf_value sought = vf_operand_read(&item.type, item.at);
    if (sought.kind == VF_DETAIL_KIND_TEXT && actual->type.kind != VF_DETAIL_KIND_POINTER)
        vf_refuse_unkept_text(problem, site->text, 2, &sought);
    if (!is_wanted) vf_refuse_literal_address(problem, unwanted, &sought);
    if (!is_wanted && *unwanted == '\'' && vf_kind_is_address(vf_kind_of(&actual->type)))
        vf_text_add(problem, VF_MEANT_FIRST_ITEM);
    if (problem->count || (!is_wanted && vf_refuse_nan(problem, &sought))) return;
    size_t at = 0;
    for (; at < actual->count; at++) {
        vf_value value = array_item_at(actual, at);
        if (!vf_pair_or_refuse(problem, &value, &sought)) return;
        const vf_order order = vf_value_compare(&value, &sought);
        if (order == VF_ORDER_EQUAL) break;
        if (order == VF_INCOMPARABLE)
            vf_explain_incomparable(problem, value.kind, sought.kind);
        else if (!is_wanted)
            vf_explain_false_difference(problem, &value, actual->type.size, &sought, true);
        if (!is_wanted && item.type.array_size & VF_DETAIL_MAY_HOLD_TEXT)
            vf_refuse_constant_address(problem, &value, &sought);
        if (problem->count) return;
    }
    const bool is_found = at < actual->count;
    if (is_found == is_wanted) return;
    vf_value_print(problem, &sought);
    if (is_found)
        vf_text_printf(problem, " is at index %zu\n", at);
    else
        vf_text_add(problem, " is not there\n");
    add_array_window(problem, "actual items: ", actual, is_found ? at : 0);
}

bool vf_detail_assert_array_contains(const vf_detail_site *site, const vf_detail_items *actual,
                                     vf_detail_operand item) {
    vf_note_check(site->place);
    vf_text problem = {0};
    look_for_item(site, &problem, actual, item, NULL);
    return VF_VERDICT(site, &problem);
}

bool vf_detail_assert_array_lacks(const vf_detail_site *site, const vf_detail_items *actual,
                                  vf_detail_operand item, const char *spelling) {
    vf_note_check(site->place);
    vf_text problem = {0};
    look_for_item(site, &problem, actual, item, spelling);
    return VF_VERDICT(site, &problem);
}

/* ---- The same items in any order ---- */

static bool is_nan_item(const vf_value *value) {
    return value->kind == VF_DETAIL_KIND_REAL && vf_real_is_nan(value->real);
}

/* Extends vf_value_compare to a total order, for sorting. */
static int total_order(const void *left, const void *right) {
    const vf_value *a = left, *b = right;
    const vf_order order = vf_value_compare(a, b);
    if (order == VF_ORDER_EQUAL) return 0;
    if (order != VF_UNORDERED) return order == VF_ORDER_LESS ? -1 : 1;
    if (a->kind == VF_DETAIL_KIND_RESOURCE) {
        if (a->resource.handle != b->resource.handle)
            return a->resource.handle < b->resource.handle ? -1 : 1;
        return (uintptr_t)a->resource.impl < (uintptr_t)b->resource.impl ? -1 : 1;
    }
    if (vf_kind_is_address(a->kind)) return a->pointer ? 1 : -1;
    return is_nan_item(a) - is_nan_item(b);
}

/* Text that is compared with other pointers compares by address, so it is sorted by address too. */
static vf_value *sorted_items(const vf_detail_items *items, const vf_detail_type *other,
                              bool are_bytes) {
    vf_value *values = vf_heap_allocate(items->count * sizeof *values);
    for (size_t i = 0; i < items->count; i++) {
        values[i] = array_item_at(items, i);
        if (values[i].kind == VF_DETAIL_KIND_TEXT && other->kind == VF_DETAIL_KIND_POINTER)
            values[i].kind = VF_DETAIL_KIND_POINTER;
        if (are_bytes && values[i].text_limit) vf_value_take_as_bytes(&values[i], 0);
    }
    qsort(values, items->count, sizeof *values, total_order);
    return values;
}

static void add_odd_item(vf_text *details, const char *label, const vf_value *value,
                         size_t *count) {
    if (++*count > ARRAY_ITEMS_SHOWN) return;
    vf_text_add(details, label);
    vf_value_print(details, value);
    vf_text_add(details, "\n");
}

/* Sorting compares any item with any other, so all char arrays count as bytes if one does. */
static bool items_are_bytes(vf_text *problem, const vf_detail_items *actual,
                            const vf_detail_items *expected) {
    for (size_t i = 0; actual->count && i < expected->count; i++) {
        vf_value got = array_item_at(actual, 0), wanted = array_item_at(expected, i);
        if (!vf_pair_or_refuse(problem, &got, &wanted) || wanted.is_bytes) return true;
    }
    return false;
}

static void compare_in_any_order(vf_text *problem, const vf_detail_items *actual,
                                 const vf_detail_items *expected) {
    const bool are_bytes = items_are_bytes(problem, actual, expected);
    if (problem->count) return;
    vf_value *got = sorted_items(actual, &expected->type, are_bytes),
             *wanted = sorted_items(expected, &actual->type, are_bytes);
    size_t i = 0, j = 0, odd = 0;
    while (i < actual->count || j < expected->count) {
        const bool both = i < actual->count && j < expected->count;
        if (both && vf_value_compare(&got[i], &wanted[j]) == VF_ORDER_EQUAL) {
            i++;
            j++;
        } else if (both ? total_order(&got[i], &wanted[j]) < 0 : i < actual->count) {
            add_odd_item(problem, "unexpected: ", &got[i++], &odd);
        } else {
            add_odd_item(problem, "missing:    ", &wanted[j++], &odd);
        }
    }
    vf_heap_free(got);
    vf_heap_free(wanted);
    if (odd > ARRAY_ITEMS_SHOWN) vf_text_printf(problem, "and %zu more\n", odd - ARRAY_ITEMS_SHOWN);
    if (odd > 0) add_both_arrays(problem, actual, expected, 0);
}

bool vf_detail_assert_same_items(const vf_detail_site *site, const vf_detail_items *actual,
                                 const vf_detail_items *expected) {
    vf_note_check(site->place);
    const vf_detail_kind got = vf_kind_of(&actual->type), wanted = vf_kind_of(&expected->type);
    vf_text problem = {0};
    if (got == VF_DETAIL_KIND_OPAQUE || wanted == VF_DETAIL_KIND_OPAQUE)
        vf_explain_incomparable(&problem, got, wanted);
    else if (items_are_sound(site, 0, actual, &problem) &&
             items_are_sound(site, 2, expected, &problem))
        compare_in_any_order(&problem, actual, expected);
    return VF_VERDICT(site, &problem);
}
