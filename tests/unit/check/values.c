/* Seeded properties of comparing and printing. */
#include <vfake/test.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "port/port.h"
#include "value/value.h"

VF_SUITE("unit.check.values");

static uint64_t draw(uint64_t *state) { return vf_hash_number(++*state); }

/* Near a power of two, where conversions go wrong. */
static vf_value any_number(uint64_t *state) {
    const uint64_t bits = (UINT64_C(1) << draw(state) % 64) + draw(state) % 5 - 2;
    const uint64_t maybe_negated = draw(state) % 2 ? bits : 0 - bits;
    switch (draw(state) % 3) {
    case 0: return (vf_value){.kind = VF_DETAIL_KIND_SIGNED, .as_unsigned = maybe_negated};
    case 1: return (vf_value){.kind = VF_DETAIL_KIND_UNSIGNED, .as_unsigned = maybe_negated};
    default:
        return (vf_value){
            .kind = VF_DETAIL_KIND_REAL,
            .real_size = sizeof(double),
            .real = (double)((double)(int64_t)maybe_negated + (double)(draw(state) % 2) / 2)};
    }
}

/* An oracle that shares no logic with the code: exact decimal text, compared by sign and digits. */
static void spell(char text[32], const vf_value *value) {
    if (value->kind == VF_DETAIL_KIND_SIGNED)
        snprintf(text, 32, "%+023lld.0", (long long)value->as_signed);
    if (value->kind == VF_DETAIL_KIND_UNSIGNED)
        snprintf(text, 32, "+%022llu.0", (unsigned long long)value->as_unsigned);
    if (value->kind == VF_DETAIL_KIND_REAL) snprintf(text, 32, "%+025.1f", (double)value->real);
}

VF_TEST(comparison_agrees_with_decimal_text) {
    uint64_t state = vf_test_seed();
    for (int round = 0; round < 50000; round++) {
        const vf_value a = any_number(&state), b = any_number(&state);
        char left[32] = "", right[32] = "";
        spell(left, &a);
        spell(right, &b);
        const int sign = left[0] == '-' ? -1 : 1;
        const int by_digits = strcmp(left, right);
        const int order = left[0] != right[0] ? sign : sign * by_digits;
        VF_ASSERT_EQ(vf_value_compare(&a, &b),
                     order < 0   ? VF_ORDER_LESS
                     : order > 0 ? VF_ORDER_GREATER
                                 : VF_ORDER_EQUAL,
                     "%s against %s", left, right);
    }
}

VF_TEST(printed_reals_read_back) {
    uint64_t state = vf_test_seed();
    for (int round = 0; round < 2000; round++) {
        const double number = ldexp((double)draw(&state), (int)(draw(&state) % 200) - 150);
        vf_text text = {0};
        vf_value_print(
            &text,
            &(vf_value){.kind = VF_DETAIL_KIND_REAL, .real_size = sizeof number, .real = number});
        const double read = strtod(text.items, NULL);
        vf_text_free(&text);
        VF_ASSERT_EQ(read, number);
    }
}

static const struct {
    const char *name, *bytes;
    size_t size;
} characters[] = {
    {"ascii", "\x7f", 1},
    {"stray tail", "\x80", 0},
    {"overlong two", "\xc1\xbf", 0},
    {"first of two", "\xc2\x80", 2},
    {"overlong three", "\xe0\x9f\xbf", 0},
    {"first of three", "\xe0\xa0\x80", 3},
    {"before surrogates", "\xed\x9f\xbf", 3},
    {"surrogate", "\xed\xa0\x80", 0},
    {"overlong four", "\xf0\x8f\xbf\xbf", 0},
    {"first of four", "\xf0\x90\x80\x80", 4},
    {"last", "\xf4\x8f\xbf\xbf", 4},
    {"past the last", "\xf4\x90\x80\x80", 0},
    {"bad lead", "\xf5\x80\x80\x80", 0},
    {"cut short", "\xe2\x82", 0},
    {"bad tail", "\xe2\x82z", 0},
};

VF_TEST_EACH(utf8, characters) {
    VF_ASSERT_EQ(vf_utf8_size((const unsigned char *)row->bytes, strlen(row->bytes)), row->size);
}

VF_TEST(patterns_stop_at_dots) {
    VF_ASSERT(vf_pattern_matches("a.b", "a.b"));
    VF_ASSERT(vf_pattern_matches("a", "a.b"));
    VF_ASSERT(!vf_pattern_matches("a", "ab.c"));
    VF_ASSERT(!vf_pattern_matches("", "a"));
    VF_ASSERT(vf_pattern_matches("*.b", "a.b"));
    VF_ASSERT(vf_pattern_matches("*.b", "a.b.c"));
    VF_ASSERT(!vf_pattern_matches("*.b", "a.bc"));
    VF_ASSERT(vf_pattern_matches("a[1]", "a[1].c"));
}
