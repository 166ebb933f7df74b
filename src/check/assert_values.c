/* Assertions on conditions, numbers, statuses and described types. */
#include <string.h>

#include <vfake/detail/assert.h>

#include "check/difference.h"
#include "check/objects.h"
#include "check/verdict.h"

enum { LARGEST_ERRNO = 4095 };

bool vf_detail_assert_true(const vf_detail_site *site, bool condition) {
    vf_note_check(site->place);
    return !condition && VF_FAIL_AT(site, &(vf_text){0});
}

static vf_value side_of(const vf_detail_comparison *comparison, size_t side, const void *at) {
    return vf_operand_read(&(vf_detail_type){comparison->kinds[side], comparison->sizes[side],
                                             .array_size = comparison->array_sizes[side]},
                           at);
}

bool vf_detail_assert_relation(const vf_detail_comparison *comparison, const void *actual,
                               const void *expected) {
    const char *place = comparison->place_and_text;
    vf_note_check(place);
    const vf_detail_relation relation = comparison->relation;
    const vf_value a = side_of(comparison, 0, actual), b = side_of(comparison, 1, expected);
    vf_text problem = {0};
    if (!vf_relation_holds(relation, vf_value_compare(&a, &b)))
        vf_explain_values(&problem, &a, relation, &b);
    else if (relation == VF_DETAIL_IS_UNEQUAL)
        vf_explain_false_difference(&problem, &a, comparison->sizes[0], &b,
                                    comparison->has_byte_pointer);
    if (!problem.count) return false;
    const vf_detail_site site = {place, place + strlen(place) + 1, comparison->has_note};
    return VF_FAIL_AT(&site, &problem);
}

bool vf_detail_assert_near(const vf_detail_site *site, vf_detail_operand actual,
                           vf_detail_operand expected, vf_detail_operand tolerance) {
    vf_note_check(site->place);
    const vf_value a = vf_operand_read(&actual.type, actual.at),
                   b = vf_operand_read(&expected.type, expected.at),
                   margin = vf_operand_read(&tolerance.type, tolerance.at);
    vf_text problem = {0};
    if (!vf_value_is_near(&a, &b, &margin)) vf_explain_distance(&problem, &a, &b, &margin);
    return VF_VERDICT(site, &problem);
}

static void add_status(vf_text *details, const char *label, long long status,
                       const char *sentence) {
    vf_text_add(details, label);
    if (status >= VF_OK && status <= VF_ERR_AMBIGUOUS)
        vf_text_printf(details, "%s%s%s\n", vf_status_name((vf_status)status),
                       status != VF_OK && *sentence ? ": " : "", status != VF_OK ? sentence : "");
    else if (status < 0 && status >= -LARGEST_ERRNO)
        vf_text_printf(details, "%lld, as an errno: %s\n", status, strerror((int)-status));
    else
        vf_text_printf(details, "%lld, which is no vf_status\n", status);
}

bool vf_detail_assert_status(const vf_detail_site *site, long long actual, long long expected) {
    vf_note_check(site->place);
    if (actual == expected) return false;
    vf_text details = {0};
    add_status(&details, "actual:   ", actual, vf_last_error());
    add_status(&details, "expected: ", expected, "");
    return VF_FAIL_AT(site, &details);
}

bool vf_detail_assert_equal_as(const vf_detail_site *site, const vf_detail_type *type,
                               const void *pair) {
    vf_note_check(site->place);
    vf_text problem = {0};
    if (vf_type_is_complete(type, &problem))
        vf_explain_objects(&problem, type, pair, (const char *)pair + type->size);
    return VF_VERDICT(site, &problem);
}
