/* Showing how two values differ. */
#include <string.h>

#include "check/assertion.h"

enum { BEFORE = 30, AFTER = 40, HEX_ROW = 16 };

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
    size_t size = strnlen(rest, AFTER);
    for (int i = 0; i < 3 && continues_character(rest[size]); i++) size++;
    vf_text_printf(details, "%s%s", label, vf_text_chars(lead));
    vf_text_add_escaped(details, rest, size);
    vf_text_add(details, rest[size] ? "\"...\n" : "\"\n");
}

void vf_explain_texts(vf_text *details, const char *actual, const char *expected) {
    size_t at = first_difference(actual, strlen(actual), expected, strlen(expected));
    while (at > 0 && (continues_character(actual[at]) || continues_character(expected[at]))) at--;
    size_t from = at > BEFORE ? at - BEFORE : 0;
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

void vf_explain_incomparable(vf_text *details, vf_kind a, vf_kind b) {
    if (a == VF_KIND_OPAQUE || b == VF_KIND_OPAQUE)
        vf_text_add(
            details,
            "vfake compares only standard numbers, text and pointers; compare members, or cast\n");
    else
        vf_text_printf(details, "%s can't be compared with %s; cast one\n", vf_kind_words(a),
                       vf_kind_words(b));
}

static bool is_text(const vf_value *value) { return value->kind == VF_KIND_TEXT && value->text; }

void vf_explain_values(vf_text *details, const vf_value *actual, vf_relation relation,
                       const vf_value *expected) {
    if (relation == VF_EQUAL && is_text(actual) && is_text(expected)) {
        vf_explain_texts(details, actual->text, expected->text);
        return;
    }
    vf_value shown[2] = {*actual, *expected};
    const bool both_real = actual->kind == VF_KIND_REAL && expected->kind == VF_KIND_REAL;
    /* 0.1f and 0.1 differ, and must not both print as 0.1. */
    if (both_real && actual->real_size < expected->real_size)
        shown[0].real_size = expected->real_size;
    if (both_real && expected->real_size < actual->real_size)
        shown[1].real_size = actual->real_size;
    vf_text_add(details, "actual:   ");
    vf_value_print(details, &shown[0]);
    vf_text_printf(details, "\nexpected: %s", vf_relation_words(relation));
    vf_value_print(details, &shown[1]);
    vf_text_add(details, "\n");

    const vf_order order = vf_value_compare(actual, expected);
    if (order == VF_INCOMPARABLE)
        vf_explain_incomparable(details, actual->kind, expected->kind);
    else if (both_real && relation == VF_EQUAL &&
             vf_is_near(actual->real / expected->real, 1, 1e-5L))
        vf_text_add(details, "they are close; to allow for rounding, use VF_ASSERT_NEAR\n");
}
