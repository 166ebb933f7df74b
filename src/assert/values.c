/* Assertions on conditions, numbers, statuses, described types and resources. */
#include <string.h>

#include <vfake/detail/assert.h>

#include "assert/assert.h"
#include "port/code.h"

enum { LARGEST_ERRNO = 4095 };

bool vf_detail_assert_true(const vf_detail_site *site, bool condition, bool is_pointer) {
    vf_note_check(site->place);
    vf_text problem = {0};
    const bool assigns = !VF_SMALL_MEMORY && vf_refuse_assignment(&problem, site->text, is_pointer);
    return (assigns || !condition) && VF_FAIL_AT(site, &problem);
}

vf_detail_operand vf_detail_operand_of(const void *at, vf_detail_shape shape) {
    return (vf_detail_operand){at, vf_type_of_shape(shape)};
}

static uint8_t size_of_side(vf_detail_comparison comparison, unsigned side) {
    return (uint8_t)(comparison >> (16 + 8 * side));
}

static vf_value side_of(vf_detail_comparison comparison, unsigned side, const void *at,
                        vf_detail_extent extent, vf_text *problem) {
    const uint8_t kind = comparison >> (8 + 4 * side) & 15;
    vf_refuse_wide_literal(problem, kind, extent);
    return vf_operand_read(
        &(vf_detail_type){kind, size_of_side(comparison, side), .array_size = extent}, at);
}

static vf_detail_relation relation_of(vf_detail_comparison comparison) {
    return (vf_detail_relation)(comparison % VF_DETAIL_HAS_NOTE);
}

/* Whether the second's type is one that no constant has, and the first has no more bits. */
static bool second_is_narrower(const vf_value sides[2], size_t size) {
    if (sides[0].kind == VF_DETAIL_KIND_REAL)
        return sides[1].kind == VF_DETAIL_KIND_REAL && !vf_real_is_nan(sides[0].real);
    return size <= 2 && sides[0].as_unsigned + (1U << 8 * size) < 2U << 8 * size;
}

/* Refuses a difference that was sure whatever the code did. */
static void refuse_sure_difference(vf_text *problem, vf_detail_comparison comparison,
                                   const char *text, const vf_value sides[2]) {
    const char *written[2] = {vf_argument_of_call(text, 0), vf_argument_of_call(text, 1)};
    const bool has_array = comparison & VF_DETAIL_HAS_ARRAY,
               has_bytes = comparison & VF_DETAIL_HAS_BYTE_POINTER;
    const unsigned actual = vf_spells_constant(written[0]) && !vf_spells_constant(written[1]);
    for (unsigned i = actual; i < 2 && !problem->count; i++)
        if (i == actual || second_is_narrower(sides, size_of_side(comparison, 1)))
            vf_explain_false_difference(problem, &sides[i], size_of_side(comparison, i), &sides[!i],
                                        has_bytes);
    const char *spelling = vf_after_text(text);
    for (int i = 0; i < 2 && !problem->count; i++) {
        const bool is_pointer = sides[i].kind == VF_DETAIL_KIND_POINTER;
        const bool is_zero = is_pointer ? !sides[i].pointer && vf_spells_constant(written[i])
                                        : vf_kind_is_integer(sides[i].kind);
        if (is_zero && has_array) vf_text_add(problem, VF_MEANT_FIRST_ITEM);
        if (!*spelling) continue;
        vf_refuse_literal_address(problem, spelling, &sides[i]);
        if (is_pointer && (has_array || (has_bytes && sides[!i].pointer)))
            vf_refuse_address_of_copy(problem, text, i, sides[i].pointer, has_array);
        spelling = vf_next_argument(spelling);
    }
    if (has_bytes) vf_refuse_constant_address(problem, &sides[0], &sides[1]);
}

static bool spells_item(const char *zero) {
    return strncmp(zero, "'\\0'", 4) == 0 || vf_are_same_token("false", zero);
}

/* Text at one address is equal to itself even if it has changed since a mock was given it. */
static bool may_be_stale(const char *assertion, const vf_value *a, const vf_value *b) {
    return a->text != b->text ||
           (a->origin != VF_TEXT_IN_LITERAL && b->origin != VF_TEXT_IN_LITERAL &&
            !strstr(assertion, "VF_RETURNED(") &&
            !(VF_READS_CODE && vf_is_constant_memory(a->text)));
}

bool vf_detail_assert_relation(const char *site, vf_detail_comparison comparison,
                               const void *actual, const void *expected,
                               vf_detail_extent actual_extent, vf_detail_extent expected_extent) {
    vf_note_check(site);
    vf_text problem = {0};
    vf_value a = side_of(comparison, 0, actual, actual_extent, &problem),
             b = side_of(comparison, 1, expected, expected_extent, &problem);
    if (b.origin == VF_TEXT_IN_LITERAL) vf_take_string_as_text(vf_after_text(site), 0, &a);
    if (a.origin == VF_TEXT_IN_LITERAL) vf_take_string_as_text(vf_after_text(site), 1, &b);
    if (a.kind == VF_DETAIL_KIND_TEXT && b.kind == VF_DETAIL_KIND_TEXT && a.text && b.text &&
        may_be_stale(vf_after_text(site), &a, &b)) {
        vf_refuse_unkept_text(&problem, vf_after_text(site), 0, &a);
        vf_refuse_unkept_text(&problem, vf_after_text(site), 1, &b);
    }
    if (vf_kind_is_address(a.kind) != vf_kind_is_address(b.kind) &&
        spells_item(vf_argument_of_call(vf_after_text(site), vf_kind_is_address(a.kind))))
        vf_text_add(&problem, VF_MEANT_FIRST_ITEM);
    const vf_detail_relation relation = relation_of(comparison);
    if (!problem.count && vf_pair_or_refuse(&problem, &a, &b) &&
        !vf_relation_holds(relation, vf_value_compare(&a, &b)))
        vf_explain_values(&problem, &a, relation, &b);
    if (relation == VF_DETAIL_IS_UNEQUAL && !problem.count)
        refuse_sure_difference(&problem, comparison, vf_after_text(site), (const vf_value[]){a, b});
    if (!VF_SMALL_MEMORY && relation != VF_DETAIL_IS_EQUAL && relation != VF_DETAIL_IS_UNEQUAL &&
        !problem.count)
        vf_note_bound(site, relation, (const vf_value[]){a, b},
                      (const size_t[]){size_of_side(comparison, 0), size_of_side(comparison, 1)});
    if (!problem.count) return false;
    const vf_detail_site whole = {site, vf_after_text(site), comparison & VF_DETAIL_HAS_NOTE};
    return VF_FAIL_AT(&whole, &problem);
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

static void add_status(vf_text *details, const char *label, long long status, const char *sentence,
                       int status_type) {
    vf_text_add(details, label);
    if (status_type == VF_DETAIL_PLAIN_INT && status > VF_OK && status <= VF_ERR_AMBIGUOUS)
        vf_text_printf(details, "%lld, as a vf_status: ", status);
    if (status_type == VF_DETAIL_NO_STATUS && status >= 0)
        vf_text_printf(details, "%lld\n", status);
    else if (status >= VF_OK && status <= VF_ERR_AMBIGUOUS)
        vf_text_printf(details, "%s%s%s\n", vf_status_name((vf_status)status),
                       status != VF_OK && *sentence ? ": " : "", status != VF_OK ? sentence : "");
    else if (status < 0 && status >= -LARGEST_ERRNO)
        vf_text_printf(details, "%lld, as an errno: %s\n", status, strerror((int)-status));
    else
        vf_text_printf(details, "%lld, which is no vf_status\n", status);
}

/* An enumerator has the type int, so only its spelling shows that it is another library's. */
static bool names_foreign_constant(const char *assertion) {
    const char *argument = assertion + strcspn(assertion, "(") + 1;
    for (int i = 0; i < 2 && *argument != ')'; i++, argument = vf_next_argument(argument))
        if (*argument > '9' && strncmp(argument, "VF_", 3) != 0 &&
            strspn(argument, VF_CAPITALS) == vf_argument_length(argument))
            return true;
    return false;
}

/* In C a condition has the type int, so only its spelling shows it. `a || b` may join statuses. */
static bool spells_condition(const char *at) {
    while (*at == '(' && strchr(",)", *vf_skip_group(at))) at = vf_next_token(at);
    bool is_condition = *at == '!';
    for (; *at != ',' && !vf_ends_list(at); at = vf_skip_group(at)) {
        if (*at == '?') return false;
        const bool is_angle = *at == '<' || *at == '>';
        is_condition |=
            is_angle ? at[1] != *at && at[-1] != *at && at[-1] != '-'
                     : (at[1] == '=' && (*at == '=' || *at == '!')) || (*at == '&' && at[1] == '&');
    }
    return is_condition;
}

bool vf_detail_assert_status(const vf_detail_site *site, long long actual, long long expected,
                             int status_type) {
    vf_note_check(site->place);
    vf_text details = {0};
    const bool has_two = site->text[strlen("VF_ASSERT_")] == 'S';
    for (int i = 0; i <= has_two && strpbrk(site->text, "=!<>&"); i++) {
        const char *argument = vf_argument_of_call(site->text, i);
        const char *assigned = VF_SMALL_MEMORY ? NULL : vf_assigned_value(argument);
        const bool is_fixed = assigned && vf_spells_constant(assigned);
        if (!is_fixed && !spells_condition(argument)) continue;
        vf_text_add(
            &details,
            is_fixed ? "this assigns a constant: give the status alone"
                     : "a condition is no status, and false would count as VF_OK: use VF_ASSERT");
        return VF_FAIL_AT(site, &details);
    }
    if (actual == expected) return false;
    if (names_foreign_constant(site->text)) status_type = VF_DETAIL_NO_STATUS;
    add_status(&details, "actual:   ", actual, vf_detail_error_of(actual), status_type);
    add_status(&details, "expected: ", expected, "", status_type);
    return VF_FAIL_AT(site, &details);
}

typedef struct {
    vf_text *problem;
    const char *assertion;
    int index;
} text_check;

static void refuse_unkept_member(void *pointer, size_t size, void *context) {
    const text_check *check = context;
    if (!check->problem->count)
        vf_refuse_unkept_bytes(check->problem, check->assertion, check->index,
                               VF_LOAD(const char *, pointer), size == VF_SIZE_OF_TEXT ? 1 : size);
}

bool vf_detail_assert_equal_as(const vf_detail_site *site, const vf_detail_type *type,
                               const void *pair, bool is_widened, const char *spelling) {
    vf_note_check(site->place);
    vf_text problem = {0};
    uint64_t narrowed = 0;
    if (is_widened) {
        vf_narrow_enums(&problem, type, pair, 2, &narrowed);
        pair = &narrowed;
    }
    if (!problem.count) vf_type_is_complete(type, &problem);
    char *object = (char *)(uintptr_t)pair; // NOLINT(performance-no-int-to-ptr): it drops const
    for (int index = 1; index <= 2 && !problem.count; index++, object += type->size)
        vf_object_visit_targets(type, object, refuse_unkept_member,
                                &(text_check){&problem, site->text, index});
    vf_refuse_unknown_targets(&problem, type, (const char *)pair + type->size);
    if (!problem.count) vf_explain_objects(&problem, type, pair, (const char *)pair + type->size);
    if (!problem.count) vf_refuse_cut_members(&problem, spelling, type, pair);
    return VF_VERDICT(site, &problem);
}

/* ---- Resources ---- */

#define ZEROED_RESOURCE "the resource is zeroed; was it created, and was the status checked?"

static bool provider_says_disposed(vf_resource resource) {
    return resource.impl->is_disposed && resource.impl->is_disposed(resource);
}

bool vf_detail_assert_same(const vf_detail_site *site, vf_resource actual, vf_resource expected) {
    vf_note_check(site->place);
    const vf_value a = {.kind = VF_DETAIL_KIND_RESOURCE, .resource = actual},
                   b = {.kind = VF_DETAIL_KIND_RESOURCE, .resource = expected};
    vf_text problem = {0};
    if (!actual.impl && !expected.impl) {
        vf_text_add(&problem, ZEROED_RESOURCE);
    } else if (vf_value_compare(&a, &b) != VF_ORDER_EQUAL) {
        vf_explain_values(&problem, &a, VF_DETAIL_IS_EQUAL, &b);
        if (actual.impl != expected.impl) vf_text_add(&problem, "their providers differ");
    }
    return VF_VERDICT(site, &problem);
}

bool vf_detail_assert_handle(const vf_detail_site *site, vf_resource actual,
                             vf_detail_operand handle) {
    vf_note_check(site->place);
    vf_value expected = vf_value_read(&handle.type, handle.at);
    if (vf_kind_is_address(expected.kind))
        expected = (vf_value){.kind = VF_DETAIL_KIND_UNSIGNED,
                              .as_unsigned = vf_handle_from_pointer(expected.pointer)};
    const vf_value own = {.kind = VF_DETAIL_KIND_UNSIGNED, .as_unsigned = actual.handle};
    vf_text problem = {0};
    if (!actual.impl) {
        vf_text_add(&problem, ZEROED_RESOURCE);
    } else if (provider_says_disposed(actual)) {
        vf_text_printf(&problem, "%s is disposed", vf_resource_description(actual).text);
    } else if (vf_value_compare(&own, &expected) != VF_ORDER_EQUAL) {
        vf_explain_values(&problem, &own, VF_DETAIL_IS_EQUAL, &expected);
        vf_text_printf(&problem, "it is %s", vf_resource_description(actual).text);
    }
    return VF_VERDICT(site, &problem);
}

bool vf_detail_assert_provider(const vf_detail_site *site, vf_resource actual, const void *impl) {
    static const char *const providers[] = {[VF_PROVIDER_CUSTOM] = "a hand-written provider",
                                            [VF_PROVIDER_POOL] = "a pool",
                                            [VF_PROVIDER_MOCK] = "a mock"};
    vf_note_check(site->place);
    vf_text problem = {0};
    if (!actual.impl)
        vf_text_add(&problem, ZEROED_RESOURCE);
    else if (actual.impl != impl)
        vf_text_printf(&problem, "actual:   %s, of %s at %p\nexpected: the provider at %p",
                       vf_resource_description(actual).text,
                       providers[vf_provider_sort_of(actual.impl)], (const void *)actual.impl,
                       impl);
    return VF_VERDICT(site, &problem);
}

bool vf_detail_assert_disposed(const vf_detail_site *site, vf_resource actual) {
    vf_note_check(site->place);
    vf_text problem = {0};
    if (!actual.impl)
        vf_text_add(&problem, ZEROED_RESOURCE);
    else if (!provider_says_disposed(actual))
        vf_text_printf(&problem, "%s is live%s", vf_resource_description(actual).text,
                       actual.impl->is_disposed
                           ? ""
                           : "; its provider can't say otherwise until you set .base.is_disposed");
    return VF_VERDICT(site, &problem);
}
