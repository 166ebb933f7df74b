/* Described members that share their bytes. */
#include "verdict.h"

VF_SUITE("unit.mock.unions");

typedef struct {
    int kind;
    union {
        int number;
        const char *text;
    } as;
} with_text, with_text_alone, with_address;
VF_STRUCT(with_text, kind, as.number, as.text);
VF_STRUCT(with_text_alone, kind, as.text);
VF_STRUCT(with_address, kind, as.number, (void *, as.text));

typedef struct {
    union {
        int64_t whole;
        double real;
    } as;
} amount, real_alone;
VF_STRUCT(amount, as.whole, as.real);
VF_STRUCT(real_alone, as.real);

typedef struct {
    union {
        char name[8];
        int number;
    } as;
} token;
VF_STRUCT(token, as.name);

typedef union {
    char name[8];
    int number;
} word;
VF_STRUCT(word, name);

VF_MOCK_STATIC(void, emit, (with_text, it));
VF_MOCK_STATIC(void, emit_address, (with_address, it));
VF_MOCK_STATIC(void, emit_bytes, (const void *, it, VF_BYTES(size)), (size_t, size));

#define CURE "list it as (void *, as.text)"
#define FIVE               \
    {                      \
        1, { .number = 5 } \
    }

// clang-format off
FAILS(text_is_not_compared, CURE, VF_ASSERT_EQ_AS(with_text, FIVE, FIVE))
FAILS(text_alone_is_not_compared, CURE, VF_ASSERT_EQ_AS(with_text_alone, FIVE, FIVE))
FAILS(text_is_not_copied, CURE, emit((with_text)FIVE))
FAILS(text_is_not_matched, CURE, VF_ASSERT_CALLED(emit_bytes_mock, 0, .it = VF_EQ_AS(with_text, FIVE)))
PASSES(an_address_is_matched, static const with_address five = FIVE; emit_address(five);
       VF_ASSERT_CALLED(emit_address_mock, 1, .it = VF_EQ_AS(with_address, five)))
PASSES(an_integer_is_no_nan, VF_ASSERT_EQ_AS(amount, {{-1}}, {{-1}}); VF_ASSERT_EQ_AS(real_alone, {{-1}}, {{-1}}))
FAILS(an_integer_is_no_zero, "differ in as.real", VF_ASSERT_EQ_AS(real_alone, {{INT64_MIN}}, {{0}}))
FAILS(an_integer_has_no_end, "differ in as.name", VF_ASSERT_EQ_AS(token, {{.number = 256}}, {{.number = 0}}))
FAILS(nor_in_a_bare_union, "differ in name", VF_ASSERT_EQ_AS(word, {.number = 256}, {.number = 0}))
// clang-format on
