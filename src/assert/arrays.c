/* Assertions on arrays whose order counts, and on one item of an array. */
#include "assert/items.h"
#include "assert/texts.h"
#include "assert/verdict.h"
#include "value/difference.h"

bool vf_items_are_sound(const vf_detail_site *site, int index, const vf_detail_items *items,
                        vf_text *problem) {
    if (items->count > PTRDIFF_MAX)
        vf_text_add(problem, "a count is negative, or larger than any array");
    else if (items->count && !items->first)
        vf_text_add(problem, "an array is NULL, but its count is not 0");
    else
        vf_refuse_unkept_bytes(problem, site->text, index, items->first,
                               items->count * items->type.size);
    if (!problem->count && items->count && items->type.kind == VF_DETAIL_KIND_TEXT)
        vf_refuse_unkept_bytes(problem, site->text, index, vf_item_at(items, 0).text, 1);
    const bool may_be_cut = items->spelling && strchr(items->spelling, '\\');
    for (size_t i = 0; may_be_cut && !problem->count && i < items->count; i++)
        vf_refuse_cut_literal(problem, items->spelling, vf_item_at(items, i).text);
    return problem->count == 0;
}

static void add_array_window(vf_text *details, const char *label, const vf_detail_items *items,
                             size_t focus) {
    const size_t from = focus >= VF_ITEMS_SHOWN ? focus - VF_ITEMS_SHOWN / 2 : 0;
    vf_text_printf(details, "%s{%s", label, from ? "..., " : "");
    for (size_t i = from; i < items->count && i < from + VF_ITEMS_SHOWN; i++) {
        vf_value value = vf_item_at(items, i);
        vf_value_extend_if_binary(&value);
        if (i > from) vf_text_add(details, ", ");
        vf_value_print(details, &value);
    }
    vf_text_printf(details, "%s} (%zu item%s)\n",
                   items->count > from + VF_ITEMS_SHOWN ? ", ..." : "", items->count,
                   items->count == 1 ? "" : "s");
}

void vf_add_both_arrays(vf_text *details, const vf_detail_items *actual,
                        const vf_detail_items *expected, size_t focus) {
    add_array_window(details, "actual items:   ", actual, focus);
    add_array_window(details, "expected items: ", expected, focus);
}

/* With no tolerance, the items must be equal. */
static void compare_in_order(const vf_detail_site *site, vf_text *problem,
                             const vf_detail_items *actual, const vf_detail_items *expected,
                             const vf_value *tolerance) {
    if (!vf_items_are_sound(site, 0, actual, problem) ||
        !vf_items_are_sound(site, 2, expected, problem))
        return;
    size_t at = 0;
    for (; at < actual->count && at < expected->count; at++) {
        vf_value a = vf_item_at(actual, at), b = vf_item_at(expected, at);
        if (a.kind == VF_DETAIL_KIND_OPAQUE || b.kind == VF_DETAIL_KIND_OPAQUE)
            vf_explain_incomparable(problem, a.kind, b.kind);
        if (problem->count || !vf_values_pair(&a, &b, problem)) return;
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
    if (problem->count) vf_add_both_arrays(problem, actual, expected, at);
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
    if (vf_items_are_sound(site, 0, actual, &problem) && actual->count)
        add_array_window(&problem, "actual items: ", actual, 0);
    return VF_VERDICT(site, &problem);
}

static void look_for_item(const vf_detail_site *site, vf_text *problem,
                          const vf_detail_items *actual, vf_detail_operand item, bool is_wanted) {
    if (!vf_items_are_sound(site, 0, actual, problem) ||
        vf_refuse_wide_literal(problem, item.type.kind, item.type.array_size))
        return;
    vf_value sought = vf_operand_read(&item.type, item.at);
    if (!is_wanted) vf_refuse_literal_address(problem, site->text, 2, &sought);
    if (problem->count || (!is_wanted && vf_refuse_nan(problem, &sought))) return;
    size_t at = 0;
    for (; at < actual->count; at++) {
        vf_value value = vf_item_at(actual, at);
        if (!vf_values_pair(&value, &sought, problem)) return;
        const vf_order order = vf_value_compare(&value, &sought);
        if (order == VF_ORDER_EQUAL) break;
        if (order == VF_INCOMPARABLE)
            vf_explain_incomparable(problem, value.kind, sought.kind);
        else if (!is_wanted)
            vf_explain_false_difference(problem, &value, actual->type.size, &sought, true);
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
    look_for_item(site, &problem, actual, item, true);
    return VF_VERDICT(site, &problem);
}

bool vf_detail_assert_array_lacks(const vf_detail_site *site, const vf_detail_items *actual,
                                  vf_detail_operand item) {
    vf_note_check(site->place);
    vf_text problem = {0};
    look_for_item(site, &problem, actual, item, false);
    return VF_VERDICT(site, &problem);
}
