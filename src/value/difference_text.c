/* Where two texts, or two runs of bytes, first differ. */
#include <string.h>

#include "value/difference.h"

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
