/* The lines of a failure that show how two things differ, or why they can't be compared. */
#include <string.h>

#include "port/code.h"
#include "port/port.h"
#include "value/value.h"

/* ---- Texts and bytes ---- */

enum { EXCERPT_BEFORE = 30, EXCERPT_AFTER = 40, HEX_ROW = 16 };

static size_t first_difference(const void *a, size_t a_size, const void *b, size_t b_size) {
    const unsigned char *left = a, *right = b;
    size_t at = 0;
    while (at < a_size && at < b_size && left[at] == right[at]) at++;
    return at;
}

static bool continues_character(char byte) { return ((unsigned char)byte & 0xC0) == 0x80; }

static size_t count_characters(const char *bytes, size_t size) {
    size_t count = 0;
    for (size_t i = 0; i < size; i++) count += !continues_character(bytes[i]);
    return count;
}

static void add_excerpt(vf_text *details, const char *label, const vf_text *lead,
                        const char *rest) {
    size_t size = strnlen(rest, EXCERPT_AFTER);
    for (int i = 0; i < 3 && continues_character(rest[size]); i++) size++;
    vf_text_printf(details, "%s%s", label, vf_text_chars(lead));
    vf_text_add_escaped(details, rest, size);
    vf_text_add(details, rest[size] ? "\"...\n" : "\"\n");
}

void vf_explain_texts(vf_text *details, const char *actual, const char *expected) {
    size_t at = first_difference(actual, strlen(actual), expected, strlen(expected));
    while (at > 0 && (continues_character(actual[at]) || continues_character(expected[at]))) at--;
    size_t from = at > EXCERPT_BEFORE ? at - EXCERPT_BEFORE : 0;
    while (from < at && continues_character(actual[from])) from++;
    size_t line = 1, line_start = 0;
    for (size_t i = 0; i < at; i++) {
        if (actual[i] != '\n') continue;
        line++;
        line_start = i + 1;
    }

    vf_text lead = {0};
    vf_text_add(&lead, from ? "...\"" : "\"");
    vf_text_add_escaped(&lead, actual + from, at - from);
    add_excerpt(details, "actual:   ", &lead, actual + at);
    add_excerpt(details, "expected: ", &lead, expected + at);
    vf_text_printf(details, "          %*s^ line %zu, column %zu\n",
                   (int)count_characters(lead.items, lead.count), "", line,
                   count_characters(actual + line_start, at - line_start) + 1);
    vf_text_free(&lead);
}

static void add_hex_row(vf_text *details, const char *label, const unsigned char *bytes,
                        size_t size, size_t from) {
    vf_text_add(details, label);
    for (size_t i = from; i < from + HEX_ROW; i++) {
        if (i < size)
            vf_text_printf(details, "%02x ", bytes[i]);
        else
            vf_text_add(details, "   ");
    }
    vf_text_add(details, "|");
    for (size_t i = from; i < from + HEX_ROW && i < size; i++)
        vf_text_printf(details, "%c", bytes[i] >= ' ' && bytes[i] < 0x7F ? bytes[i] : '.');
    vf_text_add(details, "|\n");
}

void vf_explain_bytes(vf_text *details, const void *actual, size_t actual_size,
                      const void *expected, size_t expected_size) {
    const size_t at = first_difference(actual, actual_size, expected, expected_size);
    const size_t from = at > HEX_ROW / 2 ? at - HEX_ROW / 2 : 0;
    if (actual_size != expected_size)
        vf_text_printf(details, "%zu bytes, but %zu were expected\n", actual_size, expected_size);
    add_hex_row(details, "actual:   ", actual, actual_size, from);
    add_hex_row(details, "expected: ", expected, expected_size, from);
    vf_text_printf(details, "          %*s^^ offset %zu (0x%zx)\n", (int)(at - from) * 3, "", at,
                   at);
}

/* ---- Values and objects ---- */

void vf_explain_incomparable(vf_text *details, vf_detail_kind a, vf_detail_kind b) {
    if (a == VF_DETAIL_KIND_OPAQUE || b == VF_DETAIL_KIND_OPAQUE)
        vf_text_add(details, "only standard numbers, text and pointers compare here; compare "
                             "structs one by one with VF_ASSERT_EQ_AS\n");
    else
        vf_text_printf(details, "%s can't be compared with %s; cast one\n", vf_kind_words(a),
                       vf_kind_words(b));
}

static bool is_readable_text(const vf_value *value) {
    return value->kind == VF_DETAIL_KIND_TEXT && value->text;
}

static void explain_text_values(vf_text *details, const vf_value *actual,
                                const vf_value *expected) {
    if (expected->is_bytes || actual->is_bytes) {
        vf_explain_bytes(details, actual->text, vf_value_text_length(actual), expected->text,
                         vf_value_text_length(expected));
        if (expected->is_bytes && expected->origin != VF_TEXT_IN_LITERAL &&
            actual->origin != VF_TEXT_IN_LITERAL)
            vf_text_add(details, "the expected array goes on past a NUL, so it is bytes; for text, "
                                 "zero the rest of it\n");
        return;
    }
    vf_text ended[2] = {{0}};
    vf_text_add_bytes(&ended[0], actual->text, vf_value_text_length(actual));
    vf_text_add_bytes(&ended[1], expected->text, vf_value_text_length(expected));
    vf_explain_texts(details, vf_text_chars(&ended[0]), vf_text_chars(&ended[1]));
    vf_text_free(&ended[0]);
    vf_text_free(&ended[1]);
}

/* Prints the value so that it is easy to compare with the other: with as many digits, since 0.1f
 * and 0.1 differ, and in hex too if the other is unsigned.
 */
static void show_beside(vf_text *details, vf_value value, const vf_value *other) {
    if (value.kind == VF_DETAIL_KIND_REAL && other->kind == VF_DETAIL_KIND_REAL &&
        value.real_size < other->real_size)
        value.real_size = other->real_size;
    if (value.kind == VF_DETAIL_KIND_SIGNED && value.as_signed >= 0 &&
        other->kind == VF_DETAIL_KIND_UNSIGNED)
        value.kind = VF_DETAIL_KIND_UNSIGNED;
    vf_value_show(details, &value);
}

static bool is_finite_real(const vf_value *value) {
    return value->kind == VF_DETAIL_KIND_REAL && !vf_real_is_nan(value->real) &&
           !vf_real_is_infinite(value->real);
}

static bool are_close_reals(const vf_value *a, const vf_value *b) {
    return is_finite_real(a) && is_finite_real(b) && vf_real_is_close(a->real, b->real, 100000);
}

void vf_explain_values(vf_text *details, const vf_value *actual, vf_detail_relation relation,
                       const vf_value *expected) {
    if (relation == VF_DETAIL_IS_EQUAL && is_readable_text(actual) && is_readable_text(expected)) {
        explain_text_values(details, actual, expected);
        return;
    }
    vf_text_add(details, "actual:   ");
    show_beside(details, *actual, expected);
    vf_text_printf(details, "\nexpected: %s", vf_relation_words(relation));
    show_beside(details, *expected, actual);
    vf_text_add(details, "\n");

    if (vf_value_compare(actual, expected) == VF_INCOMPARABLE)
        vf_explain_incomparable(details, actual->kind, expected->kind);
    else if (relation == VF_DETAIL_IS_EQUAL && are_close_reals(actual, expected))
        vf_text_add(details, "they are close; to allow for rounding, use VF_ASSERT_NEAR\n");
}

void vf_explain_distance(vf_text *details, const vf_value *actual, const vf_value *expected,
                         const vf_value *tolerance) {
    vf_text_add(details, "actual:   ");
    vf_value_print(details, actual);
    vf_text_add(details, "\nexpected: ");
    vf_value_print(details, expected);
    vf_text_add(details, " +/- ");
    vf_value_print(details, tolerance);
    if (!vf_kind_is_number(actual->kind) || !vf_kind_is_number(expected->kind) ||
        !vf_kind_is_number(tolerance->kind)) {
        vf_text_add(details, "\nonly numbers can be near each other\n");
    } else if (vf_value_compare(actual, expected) == VF_UNORDERED) {
        vf_text_add(details, "\nNaN is near nothing\n");
    } else if (!vf_value_is_near(actual, actual, tolerance)) {
        vf_text_add(details, "\nthe tolerance must be 0 or more\n");
    } else {
        const vf_value distance = vf_value_distance(actual, expected);
        vf_text_add(details, "\noff by:   ");
        if (distance.kind == VF_DETAIL_KIND_REAL)
            vf_text_printf(details, "%g", (double)distance.real);
        else
            vf_value_print(details, &distance);
        vf_text_add(details, "\n");
    }
}

static void add_both_objects(vf_text *details, const char *actual_label, const char *expected_label,
                             const vf_detail_type *type, const void *actual, const void *expected) {
    vf_text_add(details, actual_label);
    vf_object_print(details, type, actual);
    vf_text_printf(details, "\n%s", expected_label);
    vf_object_print(details, type, expected);
    vf_text_add(details, "\n");
}

void vf_explain_objects(vf_text *details, const vf_detail_type *type, const void *actual,
                        const void *expected) {
    vf_difference first = {0};
    if (vf_objects_equal(type, actual, expected, &first)) return;
    const char *got = first.actual, *wanted = first.expected;
    vf_value a, b;
    vf_read_parts(&first.type, got, wanted, &a, &b);
    if (first.path.count) vf_text_printf(details, "they differ in %s\n", first.path.items);
    if (first.type.members || a.kind == VF_DETAIL_KIND_RESOURCE)
        add_both_objects(details, "actual:   ", "expected: ", &first.type, got, wanted);
    else
        vf_explain_values(details, &a, VF_DETAIL_IS_EQUAL, &b);
    if (first.path.count)
        add_both_objects(details, "the whole actual:   ", "the whole expected: ", type, actual,
                         expected);
    vf_text_free(&first.path);
}

/* ---- Comparisons that are refused ---- */

bool vf_refuse_wide_literal(vf_text *problem, vf_detail_kind kind, vf_detail_extent extent) {
    if (!vf_is_wide_literal(kind, extent)) return false;
    vf_text_add(problem, VF_WIDE_LITERAL ": use wcscmp or VF_ASSERT_BYTES\n");
    return true;
}

void vf_refuse_literal_address(vf_text *problem, const char *spelling, const vf_value *value) {
    if (!problem->count && value->kind == VF_DETAIL_KIND_POINTER &&
        vf_spells_literal_address(spelling))
        vf_text_add(problem, "a literal would be compared by its address: use memcmp, or cast "
                             "both to char * for text\n");
}

void vf_narrow_enums(vf_text *problem, const vf_detail_type *type, const long long *wide,
                     size_t count, void *objects) {
    const long long range = 1LL << 8 * type->size;
    const size_t skipped = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof *wide - type->size : 0;
    for (size_t i = 0; i < count; i++) {
        if (wide[i] >= range || wide[i] < -range / 2)
            vf_text_printf(problem, "the enum can't hold %lld\n", wide[i]);
        memcpy((char *)objects + i * type->size, (const char *)&wide[i] + skipped, type->size);
    }
}

bool vf_refuse_nan(vf_text *problem, const vf_value *unwanted) {
    if (unwanted->kind != VF_DETAIL_KIND_REAL || !vf_real_is_nan(unwanted->real)) return false;
    vf_text_add(problem,
                "nothing equals NaN, so this could never fail: use VF_ASSERT(!isnan(x))\n");
    return true;
}

void vf_refuse_cut_literal(vf_text *problem, const char *spelling, const char *text) {
    if (problem->count || !text || !vf_spells_past_nul(spelling, text)) return;
    vf_text_add(problem, "a literal goes on past a NUL after ");
    vf_text_add_quoted(problem, text, strlen(text));
    vf_text_add(problem,
                ", and a char pointer has no size: compare that one as bytes, with its size\n");
}

typedef struct {
    vf_text *problem;
    const char *spelling;
} spelled_objects;

static void check_text_is_whole(void *pointer, size_t size, void *context) {
    const spelled_objects *objects = context;
    if (size == VF_SIZE_OF_TEXT)
        vf_refuse_cut_literal(objects->problem, objects->spelling, VF_LOAD(const char *, pointer));
}

void vf_refuse_cut_members(vf_text *problem, const char *spelling, const vf_detail_type *type,
                           const void *objects) {
    void *at = (void *)(uintptr_t)objects; // NOLINT(performance-no-int-to-ptr): it drops const
    vf_object_visit_targets(type, at, check_text_is_whole, &(spelled_objects){problem, spelling});
}

bool vf_pair_or_refuse(vf_text *problem, vf_value *actual, vf_value *expected) {
    if (vf_values_pair(actual, expected)) return true;
    vf_value_print(problem, actual->text_limit ? actual : expected);
    vf_text_add(problem,
                " goes on past a NUL, and a char pointer has no size: use "
                "VF_ASSERT_BYTES, or cast it to const char * for the text before the NUL\n");
    return false;
}

void vf_refuse_constant_address(vf_text *problem, const vf_value *a, const vf_value *b) {
    if (problem->count || a->kind != VF_DETAIL_KIND_POINTER || b->kind != VF_DETAIL_KIND_POINTER ||
        !a->pointer || !b->pointer)
        return;
    if (vf_is_constant_memory(a->pointer) || vf_is_constant_memory(b->pointer))
        vf_text_add(problem,
                    "one points at constant data, which may be a literal: use memcmp or "
                    "wcscmp for the contents, or cast both to const void * for their addresses\n");
}

void vf_explain_false_difference(vf_text *problem, const vf_value *actual, size_t size,
                                 const vf_value *other, bool pointer_may_hold_text) {
    if (vf_refuse_nan(problem, other)) return;
    pointer_may_hold_text |=
        actual->origin == VF_TEXT_IN_LITERAL || other->origin == VF_TEXT_IN_LITERAL;
    if (pointer_may_hold_text && actual->kind != other->kind && vf_kind_is_address(actual->kind) &&
        vf_kind_is_address(other->kind) && actual->pointer && other->pointer)
        vf_text_add(problem, "one is text and the other a pointer; cast both to char * for their "
                             "text, or to void * for their addresses\n");
    if (!vf_value_converts_to(other, actual, size)) return;
    vf_explain_values(problem, actual, VF_DETAIL_IS_UNEQUAL, other);
    vf_text_add(problem, "they differ only by their types: converted to the actual's type, the "
                         "other is equal to it\n");
}
