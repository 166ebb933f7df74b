/* Assertions on arrays. */
#include <math.h>
#include <stdlib.h>

#include "check/assertion.h"

enum { ITEMS_SHOWN = 12 };

static vf_value item(const vf_items *items, size_t index) {
    return vf_value_load(items->shape, (const char *)items->first + index * items->shape.size);
}

static const char *flaw_of(const vf_items *items) {
    if (items->count > PTRDIFF_MAX) return "a count is negative";
    if (items->count && !items->first) return "an array is NULL, but its count is not 0";
    return NULL;
}

/* A window of the items, around `focus`. */
static void add_items(vf_text *details, const char *label, const vf_items *items, size_t focus) {
    const size_t from = focus >= ITEMS_SHOWN ? focus - ITEMS_SHOWN / 2 : 0;
    vf_text_printf(details, "%s{%s", label, from ? "..., " : "");
    for (size_t i = from; i < items->count && i < from + ITEMS_SHOWN; i++) {
        const vf_value value = item(items, i);
        if (i > from) vf_text_add(details, ", ");
        vf_value_print(details, &value);
    }
    vf_text_printf(details, "%s} (%zu item%s)\n", items->count > from + ITEMS_SHOWN ? ", ..." : "",
                   items->count, items->count == 1 ? "" : "s");
}

static vf_detail_stop fail_with_both(const char *headline, vf_text *details, const vf_items *actual,
                                     const vf_items *expected, size_t focus) {
    add_items(details, "actual items:   ", actual, focus);
    add_items(details, "expected items: ", expected, focus);
    return vf_assertion_fail(headline, details);
}

static vf_detail_stop fail_incomparable(const char *headline, vf_kind a, vf_kind b) {
    vf_text details = {0};
    vf_explain_incomparable(&details, a, b);
    return vf_assertion_fail(headline, &details);
}

vf_detail_stop vf_detail_array_eq(const char *headline, const vf_items *actual,
                                  const vf_items *expected) {
    vf_assertion_begin(headline);
    const char *flaw = flaw_of(actual) ? flaw_of(actual) : flaw_of(expected);
    if (flaw) return vf_assertion_failf(headline, "%s", flaw);

    vf_text details = {0};
    size_t at = 0;
    for (; at < actual->count && at < expected->count; at++) {
        const vf_value a = item(actual, at), b = item(expected, at);
        if (vf_value_compare(&a, &b) == VF_ORDER_EQUAL) continue;
        vf_text_printf(&details, "they differ at index %zu\n", at);
        vf_explain_values(&details, &a, VF_EQUAL, &b);
        return fail_with_both(headline, &details, actual, expected, at);
    }
    if (actual->count == expected->count) return vf_assertion_pass();
    vf_text_add(&details, "their counts differ\n");
    return fail_with_both(headline, &details, actual, expected, at);
}

vf_detail_stop vf_detail_array_empty(const char *headline, const vf_items *actual) {
    vf_assertion_begin(headline);
    if (flaw_of(actual)) return vf_assertion_failf(headline, "%s", flaw_of(actual));
    if (actual->count == 0) return vf_assertion_pass();
    vf_text details = {0};
    add_items(&details, "actual items: ", actual, 0);
    return vf_assertion_fail(headline, &details);
}

vf_detail_stop vf_detail_array_has(const char *headline, bool wanted, const vf_items *actual,
                                   int passed, ...) {
    vf_assertion_begin(headline);
    va_list arguments;
    va_start(arguments, passed);
    const vf_value sought = vf_value_take(passed, &arguments);
    va_end(arguments);
    if (flaw_of(actual)) return vf_assertion_failf(headline, "%s", flaw_of(actual));

    size_t at = 0;
    for (; at < actual->count; at++) {
        const vf_value value = item(actual, at);
        const vf_order order = vf_value_compare(&value, &sought);
        if (order == VF_INCOMPARABLE) return fail_incomparable(headline, value.kind, sought.kind);
        if (order == VF_ORDER_EQUAL) break;
        if (!wanted && vf_are_text_and_pointer(&value, &sought))
            return vf_assertion_failf(headline, VF_TEXT_AND_POINTER);
    }
    const bool found = at < actual->count;
    if (found == wanted) return vf_assertion_pass();

    vf_text details = {0};
    vf_value_print(&details, &sought);
    if (found)
        vf_text_printf(&details, " is at index %zu\n", at);
    else
        vf_text_add(&details, " is not there\n");
    add_items(&details, "actual items: ", actual, found ? at : 0);
    return vf_assertion_fail(headline, &details);
}

/* Extends vf_value_compare to a total order, for sorting. */
static int sort_order(const void *left, const void *right) {
    const vf_value *a = left, *b = right;
    const vf_order order = vf_value_compare(a, b);
    if (order == VF_ORDER_EQUAL) return 0;
    if (order != VF_UNORDERED) return order == VF_ORDER_LESS ? -1 : 1;
    if (a->kind == VF_KIND_RESOURCE) {
        if (a->resource.handle != b->resource.handle)
            return a->resource.handle < b->resource.handle ? -1 : 1;
        return (uintptr_t)a->resource.impl < (uintptr_t)b->resource.impl ? -1 : 1;
    }
    if (a->kind == VF_KIND_TEXT || a->kind == VF_KIND_POINTER) return a->pointer ? 1 : -1;
    return (a->kind == VF_KIND_REAL && isnan(a->real)) -
           (b->kind == VF_KIND_REAL && isnan(b->real));
}

static vf_value *sorted(const vf_items *items, vf_kind other_kind) {
    vf_value *values = vf_heap_allocate(items->count * sizeof *values);
    for (size_t i = 0; i < items->count; i++) {
        values[i] = item(items, i);
        /* Against pointers, text compares by address, so it must sort by address too. */
        if (values[i].kind == VF_KIND_TEXT && other_kind == VF_KIND_POINTER)
            values[i].kind = VF_KIND_POINTER;
    }
    qsort(values, items->count, sizeof *values, sort_order);
    return values;
}

static void add_odd_one(vf_text *details, const char *label, const vf_value *value, size_t *count) {
    if (++*count > ITEMS_SHOWN) return;
    vf_text_add(details, label);
    vf_value_print(details, value);
    vf_text_add(details, "\n");
}

vf_detail_stop vf_detail_same_items(const char *headline, const vf_items *actual,
                                    const vf_items *expected) {
    vf_assertion_begin(headline);
    const char *flaw = flaw_of(actual) ? flaw_of(actual) : flaw_of(expected);
    if (flaw) return vf_assertion_failf(headline, "%s", flaw);
    if (actual->shape.kind == VF_KIND_OPAQUE || expected->shape.kind == VF_KIND_OPAQUE)
        return fail_incomparable(headline, actual->shape.kind, expected->shape.kind);

    vf_value *got = sorted(actual, expected->shape.kind),
             *wanted = sorted(expected, actual->shape.kind);
    vf_text details = {0};
    size_t i = 0, j = 0, odd = 0;
    while (i < actual->count || j < expected->count) {
        const bool both = i < actual->count && j < expected->count;
        if (both && vf_value_compare(&got[i], &wanted[j]) == VF_ORDER_EQUAL) {
            i++;
            j++;
        } else if (both ? sort_order(&got[i], &wanted[j]) < 0 : i < actual->count) {
            add_odd_one(&details, "unexpected: ", &got[i++], &odd);
        } else {
            add_odd_one(&details, "missing:    ", &wanted[j++], &odd);
        }
    }
    vf_heap_free(got);
    vf_heap_free(wanted);
    if (odd == 0) return vf_assertion_pass();
    if (odd > ITEMS_SHOWN) vf_text_printf(&details, "and %zu more\n", odd - ITEMS_SHOWN);
    return fail_with_both(headline, &details, actual, expected, 0);
}
