/* Comparing, storing and printing values of each kind. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "support/watch.h"
#include "value/value.h"

VF_SUITE("unit.check.comparing");

#define SIGNED(number) ((vf_value){.kind = VF_DETAIL_KIND_SIGNED, .as_signed = (number)})
#define UNSIGNED(number) ((vf_value){.kind = VF_DETAIL_KIND_UNSIGNED, .as_unsigned = (number)})
#define REAL(number) \
    ((vf_value){.kind = VF_DETAIL_KIND_REAL, .real_size = sizeof(number), .real = (number)})
#define TEXT(chars) ((vf_value){.kind = VF_DETAIL_KIND_TEXT, .text = (chars)})
#define POINTER(address) ((vf_value){.kind = VF_DETAIL_KIND_POINTER, .pointer = (address)})
#define RESOURCE(...) ((vf_value){.kind = VF_DETAIL_KIND_RESOURCE, .resource = {__VA_ARGS__}})

VF_TEST(every_kind_against_every_other) {
    static const char letters[] = "b\0a\0b";
    static const vf_impl impls[2];
    /* Each row against each column; ~ is unequal but unordered, and a dot can't be compared. */
    const struct {
        vf_value value;
        const char *orders;
    } rows[] = {
        // clang-format off
        {SIGNED(-1),                  "=<<<<~........."},
        {UNSIGNED(0),                 ">=<><~=~~~=~..."},
        {{.kind = VF_DETAIL_KIND_BOOL, .as_unsigned = 1}, ">>=>=~........."},
        {REAL(-0.5),                  "><<=<~........."},
        {REAL(1.0F),                  ">>=>=~........."},
        {REAL(NAN),                   "~~~~~~........."},
        {TEXT(NULL),                  ".=....=~~~=~..."},
        {TEXT(letters),               ".~....~=>=~<..."},
        {TEXT(letters + 2),           ".~....~<=<~=..."},
        {TEXT(letters + 4),           ".~....~=>=~>..."},
        {POINTER(NULL),               ".=....=~~~=~..."},
        {POINTER(letters + 2),        ".~....~>=<~=..."},
        {RESOURCE(0, &impls[0]),      "............=~~"},
        {RESOURCE(0, &impls[1]),      "............~=~"},
        {RESOURCE(1, &impls[0]),      "............~~="},
        // clang-format on
    };
    enum { COUNT = sizeof rows / sizeof *rows };
    static const char marks[] = {[VF_INCOMPARABLE] = '.',
                                 [VF_ORDER_LESS] = '<',
                                 [VF_ORDER_EQUAL] = '=',
                                 [VF_ORDER_GREATER] = '>',
                                 [VF_UNORDERED] = '~'};
    for (size_t row = 0; row < COUNT; row++) {
        char orders[COUNT + 1] = "";
        for (size_t column = 0; column < COUNT; column++)
            orders[column] = marks[vf_value_compare(&rows[row].value, &rows[column].value)];
        VF_ASSERT_BYTES(orders, COUNT, rows[row].orders, COUNT, "in row %zu", row);
    }
}

static const char *printed(vf_value value) {
    vf_text text = {0};
    vf_value_print(&text, &value);
    return vf_keep(text.items);
}

/* What the place then holds, or "no". Nothing past it may change. */
static const char *stored(vf_value number, vf_detail_kind kind, size_t size) {
    unsigned char place[sizeof(long double) + 1] = {0};
    place[size] = 0xEE;
    const vf_detail_type type = {.kind = (uint8_t)kind, .size = (uint32_t)size};
    const bool fits = vf_value_write(&number, &type, place);
    VF_ASSERT_EQ(place[size], 0xEE);
    return fits ? printed(vf_value_read(&type, place)) : "no";
}

VF_TEST(an_integer_place_takes_only_what_it_holds_exactly) {
    VF_ASSERT_EQ(stored(SIGNED(-128), VF_DETAIL_KIND_SIGNED, 1), "-128");
    VF_ASSERT_EQ(stored(SIGNED(128), VF_DETAIL_KIND_SIGNED, 1), "no");
    VF_ASSERT_EQ(stored(SIGNED(65535), VF_DETAIL_KIND_UNSIGNED, 2), "65535");
    VF_ASSERT_EQ(stored(SIGNED(-1), VF_DETAIL_KIND_UNSIGNED, 8), "no");
    VF_ASSERT_EQ(stored(REAL(-3.0), VF_DETAIL_KIND_SIGNED, 4), "-3");
    VF_ASSERT_EQ(stored(REAL(2.5), VF_DETAIL_KIND_SIGNED, 4), "no");
    VF_ASSERT_EQ(stored(REAL(-0x1p63), VF_DETAIL_KIND_SIGNED, 8), "-9223372036854775808");
    VF_ASSERT_EQ(stored(REAL(0x1.8p63), VF_DETAIL_KIND_UNSIGNED, 8), "13835058055282163712");
    VF_ASSERT_EQ(stored(REAL(0x1p64), VF_DETAIL_KIND_UNSIGNED, 8), "no");
    VF_ASSERT_EQ(stored(REAL(NAN), VF_DETAIL_KIND_SIGNED, 8), "no");
    VF_ASSERT_EQ(stored(SIGNED(1), VF_DETAIL_KIND_BOOL, 1), "true");
    VF_ASSERT_EQ(stored(SIGNED(0), VF_DETAIL_KIND_BOOL, 1), "false");
    VF_ASSERT_EQ(stored(SIGNED(2), VF_DETAIL_KIND_BOOL, 1), "no");
    VF_ASSERT_EQ(stored(POINTER(NULL), VF_DETAIL_KIND_SIGNED, 8), "no");
    VF_ASSERT_EQ(stored(SIGNED(0), VF_DETAIL_KIND_POINTER, sizeof(void *)), "no");
}

VF_TEST(a_real_place_rounds_but_does_not_overflow) {
    VF_ASSERT_EQ(stored(REAL(0.1), VF_DETAIL_KIND_REAL, sizeof(float)), "0.1");
    VF_ASSERT_EQ(stored(REAL(1e39), VF_DETAIL_KIND_REAL, sizeof(float)), "no");
    VF_ASSERT_EQ(stored(REAL(INFINITY), VF_DETAIL_KIND_REAL, sizeof(float)), "inf");
    VF_ASSERT_EQ(stored(SIGNED(-2), VF_DETAIL_KIND_REAL, sizeof(double)), "-2");
    VF_ASSERT_EQ(stored(UNSIGNED(UINT64_MAX), VF_DETAIL_KIND_REAL, sizeof(float)), "1.8446744e+19");
    VF_ASSERT_EQ(stored(REAL(0.1L), VF_DETAIL_KIND_REAL, sizeof(long double)), "0.1");
}

static void differs_in_the_last_place(void) { VF_ASSERT_NEAR(1 + LDBL_EPSILON, 0, 0); }

VF_TEST(a_real_prints_with_the_digits_that_tell_it_from_its_neighbours) {
    VF_ASSERT_EQ(printed(REAL(1 + FLT_EPSILON)), "1.0000001");
    VF_ASSERT_EQ(printed(REAL(1 + DBL_EPSILON)), "1.0000000000000002");
    VF_ASSERT_STARTS_WITH(printed(REAL(1 + LDBL_EPSILON)), "1.000000000000000");
    VF_ASSERT_CONTAINS(outcome_of(differs_in_the_last_place)->report, "actual:   1.00000000000");
    VF_ASSERT_EQ(printed((vf_value){.kind = VF_DETAIL_KIND_OPAQUE}), "{...}");
}

VF_TEST(items_are_matched_by_text_or_by_address_as_their_types_say) {
    static const char letters[] = "b\0a\0a\0b";
    const char *early[] = {letters, letters + 2}, *late[] = {letters + 4, letters + 6};
    VF_ASSERT_SAME_ITEMS(early, 2, late, 2);
    VF_ASSERT_ARRAY_CONTAINS(early, 2, (const void *)early[1]);
    VF_ASSERT_SAME_ITEMS(early, 2, VF_ITEMS(const void *, early[1], early[0]));
    VF_ASSERT_SAME_ITEMS(VF_ITEMS(const void *, early[1], early[0]), early, 2);
}

static void mixes_text_and_bytes(void) {
    static const unsigned char bytes[] = "b";
    VF_ASSERT_NE(&bytes[0], "a");
    VF_ASSERT_ARRAY_LACKS(VF_ITEMS(const char *, "a"), bytes);
}

VF_TEST(text_does_not_pass_as_unlike_a_pointer_that_may_hold_it) {
    const char *first = strstr(report_on_thread(mixes_text_and_bytes), "one is text");
    VF_ASSERT(first);
    VF_ASSERT_CONTAINS(first + 1, "one is text");
}

static void expects_a_negative_handle(void) {
    static const vf_impl impl;
    const vf_resource last = {UINT64_MAX, &impl};
    VF_ASSERT_HANDLE(last, -1);
}

VF_TEST(a_handle_compares_by_value) {
    VF_ASSERT_CONTAINS(outcome_of(expects_a_negative_handle)->report, "expected: -1\n");
}

VF_TEST(each_kind_has_words_for_a_message) {
    VF_ASSERT_EQ(vf_kind_words(VF_DETAIL_KIND_RESOURCE), "a resource");
    VF_ASSERT_STARTS_WITH(vf_kind_words(VF_DETAIL_KIND_OPAQUE), "a struct");
}
