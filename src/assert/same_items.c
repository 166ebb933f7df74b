/* The assertion that two arrays hold the same items in any order. */
#include <stdlib.h>

#include "assert/items.h"
#include "assert/verdict.h"
#include "value/difference.h"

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

/* Against pointers, text compares by address, so it must sort by address too. */
static vf_value *sorted_items(const vf_detail_items *items, const vf_detail_type *other,
                              bool are_bytes) {
    vf_value *values = vf_heap_allocate(items->count * sizeof *values);
    for (size_t i = 0; i < items->count; i++) {
        values[i] = vf_item_at(items, i);
        if (values[i].kind == VF_DETAIL_KIND_TEXT && other->kind == VF_DETAIL_KIND_POINTER)
            values[i].kind = VF_DETAIL_KIND_POINTER;
        if (are_bytes && values[i].text_limit) vf_value_take_as_bytes(&values[i], 0);
    }
    qsort(values, items->count, sizeof *values, total_order);
    return values;
}

static void add_odd_item(vf_text *details, const char *label, const vf_value *value,
                         size_t *count) {
    if (++*count > VF_ITEMS_SHOWN) return;
    vf_text_add(details, label);
    vf_value_print(details, value);
    vf_text_add(details, "\n");
}

/* Any item may meet any other, so they are all bytes if one is. */
static bool items_are_bytes(vf_text *problem, const vf_detail_items *actual,
                            const vf_detail_items *expected) {
    for (size_t i = 0; actual->count && i < expected->count; i++) {
        vf_value got = vf_item_at(actual, 0), wanted = vf_item_at(expected, i);
        if (!vf_values_pair(&got, &wanted, problem) || wanted.is_bytes) return true;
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
    if (odd > VF_ITEMS_SHOWN) vf_text_printf(problem, "and %zu more\n", odd - VF_ITEMS_SHOWN);
    if (odd > 0) vf_add_both_arrays(problem, actual, expected, 0);
}

bool vf_detail_assert_same_items(const vf_detail_site *site, const vf_detail_items *actual,
                                 const vf_detail_items *expected) {
    vf_note_check(site->place);
    const vf_detail_kind got = vf_kind_of(&actual->type), wanted = vf_kind_of(&expected->type);
    vf_text problem = {0};
    if (got == VF_DETAIL_KIND_OPAQUE || wanted == VF_DETAIL_KIND_OPAQUE)
        vf_explain_incomparable(&problem, got, wanted);
    else if (vf_items_are_sound(site, 0, actual, &problem) &&
             vf_items_are_sound(site, 2, expected, &problem))
        compare_in_any_order(&problem, actual, expected);
    return VF_VERDICT(site, &problem);
}
