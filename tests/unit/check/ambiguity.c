/* Assertions that could mean two things, or that types alone would decide. */
#include <vfake/test.h>

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "support/failure.h"
#include "support/machine.h"
#include "support/shell.h"
#include "support/watch.h"

VF_SUITE("unit.check.ambiguity");

static const struct {
    const char *name, *body, *advice;
} refused[] = {
    {"order of char pointers", "const char *a = line, *b = line + 1; VF_ASSERT_LE(a, b);",
     "strcmp"},
    {"order of a pointer and an array", "const char *a = line; VF_ASSERT_GT(a, line);", "strcmp"},
    {"two arrays", "int a[1] = {1}, b[1] = {1}; VF_ASSERT_NE(a, b);", "VF_ASSERT_ARRAY_EQ"},
    {"bytes and a literal", "unsigned char a[2] = \"a\"; VF_ASSERT_EQ(a, \"a\");",
     "VF_ASSERT_BYTES"},
    {"bool as a status", "bool saved = false; VF_ASSERT_OK(saved);", "no status"},
    {"bool as an expected status", "bool b = 0; VF_ASSERT_STATUS(VF_OK, b);", "no status"},
    {"bytes as a part", "const uint8_t b[] = {1, 0, 2}; VF_ASSERT_CONTAINS(line, b);", "no text"},
    {"bytes as a text", "uint8_t *b = 0; VF_ASSERT_LACKS(b, \"a\");", "no text"},
    {"wider units as a part", "const uint16_t w[] = {1, 0}; VF_ASSERT_LACKS(line, w);", "no text"},
    {"real as a status", "VF_ASSERT_OK(0.5);", "must be an integer"},
    {"real as a size", "VF_ASSERT_BYTES(line, 0.5, line, 0);", "must be an integer"},
    {"complex number", "double _Complex z = 1; VF_ASSERT_NEAR(z, 1, 0);", "complex"},
    {"complex item", "float _Complex z = 1; VF_ASSERT_ARRAY_LACKS(line, 1, z);", "complex"},
    {"struct", "div_t d = div(1, 1); VF_ASSERT_EQ(d, d);", "VF_ASSERT_EQ_AS"},
    {"array of structs", "div_t d[1] = {{0}}; VF_ASSERT_ARRAY_EQ(d, 1, d, 1);", "one by one"},
    {"zero as a note", "int rc = -1; VF_ASSERT(rc, 0);", "one argument too many"},
    {"pointer as a note", "const char *want = line; VF_ASSERT(line, want);", "argument too many"},
    {"literal as a lone note", "const char *name = line; VF_ASSERT(name, \"ada\");", "!= NULL"},
    {"literal after an array", "VF_ASSERT(line, \"ada\");", "VF_ASSERT_EQ"},
    {"array as a note", "VF_ASSERT_LACKS(line, \"a\", line);", "one argument too many"},
    {"function", "VF_ASSERT(rand);", "always true"},
    {"awaited function", "VF_ASSERT_EVENTUALLY(rand);", "always true"},
    {"array as a condition", "VF_ASSERT(line);", "always true"},
#ifdef __SIZEOF_INT128__
    {"wide integer", "__extension__ __int128 wide = 1; VF_ASSERT_NEAR(wide, 1, 0);", "128-bit"},
    {"wide status", "__extension__ __int128 wide = 1; VF_ASSERT_OK(wide);", "64 bits"},
#endif
};

VF_TEST_EACH(the_compiler_refuses, refused) {
    assert_does_not_compile(
        vf_format("#include <stdlib.h>\n#include <vfake/test.h>\nchar line[4];\n"
                  "VF_TEST(t) { %s } /* HERE */\n",
                  row->body),
        row->advice);
}

VF_TEST(text_is_ordered_where_no_address_can_be_meant) {
    const char early[] = "abc", late[] = "abd", *pointer = late;
    VF_ASSERT_LT(early, late);
    VF_ASSERT_GT(pointer, "abc");
    VF_ASSERT_LE("abc", pointer);
}

// clang-format off
static void size_is_minus_one(void) { VF_ASSERT_NE((size_t)-1, -1); }
static void byte_is_minus_one(void) { VF_ASSERT_NE((uint8_t)255, -1); }
static void char_is_a_byte(void) { VF_ASSERT_NE((signed char)-86, 0xAA); }
static void float_is_a_double(void) { VF_ASSERT_NE(0.1F, 0.1); }
static void float_is_an_integer(void) { VF_ASSERT_NE(16777216.0F, 16777217); }
static void integer_is_a_real(void) { VF_ASSERT_NE(3, 3.5); }
static void true_is_two(void) { VF_ASSERT_NE((bool)true, 2); }
static void byte_is_a_char(void) { const signed char got = -1; VF_ASSERT_NE(0xff, got); }
static void double_is_a_float(void) { const double wanted = 0.1; const float got = 0.1F; VF_ASSERT_NE(wanted, got); }
static void most_is_minus_one(void) { const int got = -1; VF_ASSERT_NE(UINT64_MAX, got); }
static void int_is_a_char(void) { const int wanted = 0xff; const signed char got = -1; VF_ASSERT_NE(wanted, got); }
static void array_has_minus_one(void) { VF_ASSERT_ARRAY_LACKS(VF_ITEMS(uint16_t, 1, 65535), -1); }
static void array_has_a_tenth(void) { VF_ASSERT_ARRAY_LACKS(VF_ITEMS(float, 0.1F), 0.1); }
// clang-format on

static const struct {
    const char *name;
    void (*body)(void);
} converted[] = {
    {"size", size_is_minus_one},
    {"byte", byte_is_minus_one},
    {"char", char_is_a_byte},
    {"float", float_is_a_double},
    {"large", float_is_an_integer},
    {"fraction", integer_is_a_real},
    {"bool", true_is_two},
    {"array", array_has_minus_one},
    {"reals", array_has_a_tenth},
    {"byte first", byte_is_a_char},
    {"double first", double_is_a_float},
    {"macro first", most_is_minus_one},
    {"variable first", int_is_a_char},
};

VF_TEST_EACH(a_negative_check_fails_if_only_the_types_differ, converted) {
    VF_ASSERT_CONTAINS(failure_of(row->body), "they differ only by their types");
}

VF_TEST(a_negative_check_passes_if_the_values_differ) {
    VF_ASSERT_NE((uint8_t)254, -1);
    VF_ASSERT_NE(INT64_C(0xFFFFFFFF), -1);
    VF_ASSERT_NE((double)0.1, 0.25F);
    VF_ASSERT_NE((bool)false, 256);
    VF_ASSERT_NE(4, 3.5);
    VF_ASSERT_NE(0, 1e30);
    const double half = 0.5;
    const int large = 256;
    const uint8_t zero = 0;
    VF_ASSERT_NE(0, half);
    VF_ASSERT_NE(half, 0);
    VF_ASSERT_NE(large, zero);
}

static struct {
    char name[4];
    int ids[2], status;
    const char *title;
} user = {.status = -1, .title = ""};

// clang-format off
static void array_is_not_null(void) { VF_ASSERT_NE(user.name, NULL); }
static void zero_is_not_an_array(void) { VF_ASSERT_NE(0, user.ids); }
static void text_is_not_nul(void) { VF_ASSERT_NE(user.title, '\0'); }
static void text_is_nul(void) { user.title = NULL; VF_ASSERT_EQ(user.title, '\0'); }
static void texts_lack_nul(void) { VF_ASSERT_ARRAY_LACKS(&user.title, 1, '\0'); }
static void array_is_not_a_cast_null(void) { VF_ASSERT_NE(user.name, (void *)0); }
static void part_is_a_binary_buffer(void) { char part[] = {1, 0, 4}; VF_ASSERT_CONTAINS("\1\7", part); }
static void nan_is_first(void) { VF_ASSERT_NE(NAN, user.status); }
static void comparison_is_ok(void) { VF_ASSERT_OK(user.status == 0); }
static void negation_is_ok(void) { VF_ASSERT_OK((!user.status)); }
static void conjunction_is_ok(void) { VF_ASSERT_OK(user.status && user.ids[0]); }
static void order_is_a_status(void) { VF_ASSERT_STATUS(0, user.status > 0); }
static int number;
static size_t size;
static uint8_t byte;
static void assignment(void) { VF_ASSERT(number = 5); }
static void assignment_for_inequality(void) { VF_ASSERT(number |= 5); }
static void awaited_assignment(void) { VF_ASSERT_EVENTUALLY(user.title = "a"); }
static void assigned_status(void) { VF_ASSERT_OK(number = VF_OK); }
static void size_is_not_negative(void) { VF_ASSERT_GE(size, 0); VF_ASSERT_LE(number, 9); }
static void bound_is_first(void) { VF_ASSERT_LT(-1, size); }
static void byte_fits(void) { VF_ASSERT_LE(byte, 0xff); }
// clang-format on

static const struct {
    const char *name;
    void (*body)(void);
    const char *advice;
} slips[] = {
    {"null", array_is_not_null, "first item"},
    {"zero", zero_is_not_an_array, "first item"},
    {"nul", text_is_not_nul, "first item"},
    {"nan", nan_is_first, "isnan"},
    {"equal nul", text_is_nul, "first item"},
    {"lacking nul", texts_lack_nul, "first item"},
    {"cast null", array_is_not_a_cast_null, "first item"},
    {"buffer", part_is_a_binary_buffer, "make it const"},
    {"comparison", comparison_is_ok, "no status"},
    {"negation", negation_is_ok, "no status"},
    {"conjunction", conjunction_is_ok, "no status"},
    {"order", order_is_a_status, "no status"},
    {"assignment", assignment, "use =="},
    {"or", assignment_for_inequality, "use =="},
    {"awaited", awaited_assignment, "use =="},
    {"assigned status", assigned_status, "assigns a constant"},
};

VF_TEST_EACH(a_slip_that_would_pass_is_refused, slips) {
    VF_ASSERT_CONTAINS(failure_of(row->body), row->advice);
}

VF_TEST(what_resembles_a_slip_passes) {
    const char *none = NULL;
    VF_ASSERT_NE(none, user.name);
    VF_ASSERT_NE(user.title, NULL);
    VF_ASSERT_OK(user.status < 0 ? 0 : 1);
    VF_ASSERT_OK((&user)->ids[user.status < 0] >> 1 || user.ids[0]);
    VF_ASSERT_OK(user.ids[0] << 1);
    VF_ASSERT_OK(user.ids[0] & 1);
}

VF_TEST(what_resembles_an_assignment_or_an_address_passes) {
    int (*function)(void) = rand;
    _Atomic(int *) shared = &number;
    const struct { unsigned bit : 1; } flags = {1};
    VF_ASSERT(function);
    VF_ASSERT_EVENTUALLY(shared, .timeout = 1);
    VF_ASSERT(flags.bit);
    VF_ASSERT(user.title = strchr("ab", 'b'));
    VF_ASSERT((number = 5));
    VF_ASSERT(number == 5 && number != '=' && number <= 5 && number >= 5, "a = %d", 1);
    VF_ASSERT(number -= 4);
    VF_ASSERT_OK(number = abs(0));
}

VF_TEST(a_bound_that_the_whole_type_meets_is_refused) {
    VF_ASSERT_CONTAINS(outcome_of(size_is_not_negative)->report, "can't fail");
    VF_ASSERT_CONTAINS(outcome_of(bound_is_first)->report, "can't fail");
    VF_ASSERT_CONTAINS(outcome_of(byte_fits)->report, "can't fail");
}

VF_TEST(a_bound_may_be_zero_by_chance_or_as_one_end_of_a_range) {
    enum { LEAST };
    const size_t least = 0, width = 1, height = 2;
    VF_ASSERT_GE(width, 0);
    VF_ASSERT_LE(width, 9);
    VF_ASSERT_GT(9, height);
    VF_ASSERT_LE(0, height);
    VF_ASSERT_GE(size, least);
    VF_ASSERT_GE(size, LEAST);
    VF_ASSERT_LT(byte, 255);
}

static const struct { char tag[4], rest[4]; } chunk = {{'R', 'I', 'F', 'F'}, "abc"};

static void looks_past_the_tag(void) { VF_ASSERT_CONTAINS(chunk.tag, "abc"); }
static void tag_differs(void) { VF_ASSERT_EQ(chunk.tag, "RIFX"); }

extern const char of_no_known_size[];

VF_TEST(a_char_array_is_never_read_past_its_size) {
    VF_ASSERT_EQ(chunk.tag, "RIFF");
    VF_ASSERT_EQ("RIFF", chunk.tag);
    VF_ASSERT_LT(chunk.tag, "RIFFa");
    VF_ASSERT_LACKS(chunk.tag, "a");
    VF_ASSERT_CONTAINS("a RIFF file", chunk.tag);
    VF_ASSERT_STARTS_WITH("RIFF file", chunk.tag);
    VF_ASSERT_ARRAY_CONTAINS(VF_ITEMS(const char *, "RIFF"), chunk.tag);
    VF_ASSERT_ARRAY_EQ(&chunk.tag, 1, VF_ITEMS(const char *, "RIFF"));
    VF_ASSERT_PRINTS(stdout, chunk.tag, printf("RIFF"));
    VF_ASSERT_LACKS(failure_of(looks_past_the_tag), "RIFFabc");
    VF_ASSERT_CONTAINS(failure_of(tag_differs), "actual:   \"RIFF\"\n");
    VF_ASSERT_EQ(of_no_known_size, "all of it");
}

const char of_no_known_size[] = "all of it";

static char order[16];

static int step(char letter, int value) {
    order[strlen(order)] = letter;
    return value;
}

static const char *taken_order(void) {
    const char *taken = vf_format("%s", order);
    memset(order, 0, sizeof order);
    return taken;
}

VF_TEST(arguments_run_from_left_to_right) {
    static const vf_impl impl;
    const vf_resource all[] = {{0, &impl}};
    const char *text = "x";
    VF_ASSERT_EQ(step('a', 1), step('b', 1));
    VF_ASSERT_GT(step('c', 2), step('d', 1));
    VF_ASSERT_NEAR(step('e', 1), step('f', 1), step('g', 0));
    VF_ASSERT_STATUS(step('h', 0), step('i', 0));
    VF_ASSERT_CONTAINS(text + step('j', 0), text + step('k', 0));
    VF_ASSERT_EQ(taken_order(), "abcdefghijk");
    VF_ASSERT_BYTES(text + step('a', 0), step('b', 1), text + step('c', 0), step('d', 1));
    VF_ASSERT_ARRAY_EQ(text + step('e', 0), step('f', 1), text + step('g', 0), step('h', 1));
    VF_ASSERT_ARRAY_LACKS(text + step('i', 0), step('j', 1), step('k', 1));
    VF_ASSERT_EQ(taken_order(), "abcdefghijk");
    VF_ASSERT_SAME(all[step('a', 0)], all[step('b', 0)]);
    VF_ASSERT_HANDLE(all[step('c', 0)], step('d', 0));
    VF_ASSERT_PANICS(step('e', VF_ERR_FAKE), vf_panic((vf_status)step('f', VF_ERR_FAKE), "x"));
    VF_ASSERT_PRINTS((step('g', 0), stdout), text + step('h', 1), step('i', 0));
    VF_ASSERT_EXITS(step('j', 11), text + step('k', 1), _Exit((int)strlen(order)));
    VF_ASSERT_EQ(taken_order(), "abcdefghijk");
}

VF_TEST(a_temporary_lasts_until_it_is_compared) {
    static const vf_impl impl;
    const vf_resource first = {1, &impl}, second = {2, &impl};
    VF_ASSERT_NE(vf_resource_description(first).text, vf_resource_description(second).text);
}

// clang-format off
static void gives_an_errno(void) { VF_ASSERT_OK(-ENOENT); }
static void gives_a_wide_status(void) { VF_ASSERT_OK(INT64_C(1) << 32); }
static void has_a_wide_size(void) { VF_ASSERT_BYTES("", INT64_MIN, "", 0); }
static void is_off_by_two(void) { VF_ASSERT_NEAR(INT64_MAX, INT64_MAX - 2, 1); }
static void is_off_by_everything(void) { VF_ASSERT_NEAR(UINT64_MAX, -1, 1); }
static void has_the_wrong_bits(void) { VF_ASSERT_EQ((uint8_t)0x1F, 0x10); }
// clang-format on

VF_TEST(a_negative_errno_is_named) {
    VF_ASSERT_CONTAINS(failure_of(gives_an_errno), strerror(ENOENT));
}

VF_TEST(no_integer_is_cut_down_or_rounded) {
    VF_ASSERT_CONTAINS(failure_of(gives_a_wide_status), "4294967296");
    VF_ASSERT(failure_of(has_a_wide_size));
    VF_ASSERT_CONTAINS(failure_of(is_off_by_two), "off by:   2\n");
    VF_ASSERT(failure_of(is_off_by_everything));
    VF_ASSERT_NEAR(INT64_MAX, INT64_MAX - 2, 2);
    VF_ASSERT_NEAR(-1, 1U, 2.5);
}

VF_TEST(an_unsigned_number_is_shown_in_hex_as_well) {
    VF_ASSERT_CONTAINS(failure_of(has_the_wrong_bits), "31 (0x1f)\n    expected: 16 (0x10)\n");
}

static void third_is_far(void) {
    VF_ASSERT_ARRAY_NEAR(VF_ITEMS(float, 1, 2, 3), VF_ITEMS(int, 1, 2, 4), 0.5);
}
static void one_is_missing(void) {
    VF_ASSERT_ARRAY_NEAR(VF_ITEMS(float, 1), VF_ITEMS(int, 1, 2), 9);
}
static void one_is_nan(void) {
    VF_ASSERT_ARRAY_NEAR(VF_ITEMS(float, NAN), VF_ITEMS(float, NAN), 9);
}

VF_TEST(arrays_compare_within_a_tolerance) {
    VF_ASSERT_ARRAY_NEAR(VF_ITEMS(float, 1.25F, 2), VF_ITEMS(int, 1, 2), 0.25, "a note");
    VF_ASSERT_CONTAINS(failure_of(third_is_far), "they differ at index 2\n    actual:   3\n");
    VF_ASSERT_CONTAINS(failure_of(one_is_missing), "their counts differ");
    VF_ASSERT_CONTAINS(failure_of(one_is_nan), "NaN is near nothing");
}

// clang-format off
static void is_not_nan(void) { VF_ASSERT_NE(1.0, NAN); }
static void lacks_nan(void) { VF_ASSERT_ARRAY_LACKS(VF_ITEMS(float, 1, NAN), NAN); }
static void none_lacks_nan(void) { VF_ASSERT_ARRAY_LACKS((float *)NULL, 0, NAN); }
static void address_is_not_a_literal(void) { char text[] = "a"; VF_ASSERT_NE((void *)text, "a"); }
static void literal_is_not_an_address(void) { char text[] = "a"; VF_ASSERT_NE("a", (void *)text); }
// clang-format on

VF_TEST(a_negative_that_could_never_fail_is_refused) {
    VF_ASSERT_CONTAINS(failure_of(is_not_nan), "isnan");
    VF_ASSERT_CONTAINS(failure_of(lacks_nan), "isnan");
    VF_ASSERT_CONTAINS(failure_of(none_lacks_nan), "isnan");
    VF_ASSERT_CONTAINS(failure_of(address_is_not_a_literal), "cast both");
    VF_ASSERT_CONTAINS(failure_of(literal_is_not_an_address), "cast both");
}

typedef enum { DIM, LIT } lamp;
VF_ENUM(lamp, DIM, LIT);

/* A compiler may merge a constant array with a literal. */
static uint8_t letters[] = "a";
static const uint8_t *const first_letter = letters;

// clang-format off
static void is_not_a_cast_literal(void) { VF_ASSERT_NE(first_letter, (const uint8_t *)"a"); }
static void is_not_an_object(void) { VF_ASSERT_NE(&(uint8_t){'a'}, first_letter); }
static void is_not_an_array(void) { VF_ASSERT_NE(first_letter, ((uint8_t[]){'a', 0})); }
static void lacks_a_cast_literal(void) { VF_ASSERT_ARRAY_LACKS(&first_letter, 1, (const uint8_t *)("a")); }
#pragma GCC diagnostic ignored "-Wconversion"
static void is_too_wide(void) { long long wide = (1LL << 32) + 1; VF_ASSERT_EQ_AS(lamp, wide, LIT); }
// clang-format on

VF_TEST(the_address_of_a_literal_is_no_difference) {
    VF_ASSERT_CONTAINS(failure_of(is_not_a_cast_literal), "by its address");
    VF_ASSERT_CONTAINS(failure_of(is_not_an_object), "by its address");
    VF_ASSERT_CONTAINS(failure_of(is_not_an_array), "by its address");
    VF_ASSERT_CONTAINS(failure_of(lacks_a_cast_literal), "by its address");
    VF_ASSERT_NE((const char *)first_letter, (const char *)"b");
    VF_ASSERT_NE(first_letter, (const uint8_t *[]){NULL}[0]);
}

#define GREETING ((const void *)"a")
#define ORIGIN (&(uint8_t){'a'})

static void is_not_a_macro(void) { VF_ASSERT_NE((const void *)first_letter, GREETING); }
static void macro_is_not(void) { VF_ASSERT_NE(ORIGIN, first_letter); }
static void lacks_a_macro(void) { VF_ASSERT_ARRAY_LACKS(&first_letter, 1, ORIGIN); }

VF_TEST(a_macro_does_not_hide_a_literal) {
    VF_ASSERT_CONTAINS(failure_of(is_not_a_macro), "by its address");
    VF_ASSERT_CONTAINS(failure_of(macro_is_not), "by its address");
    VF_ASSERT_CONTAINS(failure_of(lacks_a_macro), "by its address");
}

#if VF_LINUX_EXTRAS
static const uint8_t *held_literal = (const uint8_t *)"a";

static void is_not_a_variable(void) { VF_ASSERT_NE(first_letter, held_literal); }
static void variable_is_not(void) { VF_ASSERT_NE(held_literal, first_letter); }
static void lacks_a_variable(void) { VF_ASSERT_ARRAY_LACKS(&first_letter, 1, held_literal); }

static void is_not_a_wide_variable(void) {
    wchar_t copy[] = L"ada";
    const wchar_t *name = copy, *wanted = L"ada";
    VF_ASSERT_NE(name, wanted);
}

VF_TEST(a_variable_does_not_hide_a_literal) {
    VF_ASSERT_CONTAINS(failure_of(is_not_a_variable), "may be a literal");
    VF_ASSERT_CONTAINS(failure_of(variable_is_not), "may be a literal");
    VF_ASSERT_CONTAINS(failure_of(lacks_a_variable), "may be a literal");
    VF_ASSERT_CONTAINS(failure_of(is_not_a_wide_variable), "wcscmp");
    VF_ASSERT_NE((const void *)first_letter, (const void *)held_literal);
    VF_ASSERT_ARRAY_LACKS(&first_letter, 1, (const void *)held_literal);
    VF_ASSERT_NE(held_literal, NULL);
    VF_ASSERT_NE(first_letter, first_letter + 1);
}
#endif

VF_TEST(a_note_may_follow_a_pointer_that_is_not_meant_as_text) {
    const char *name = "ada";
    const struct { unsigned is_set : 1; } flags = {1};
    VF_ASSERT(name);
    VF_ASSERT(name != NULL, "no name");
    VF_ASSERT(name, "no name for %d", 1);
    VF_ASSERT(first_letter, "no letters");
    VF_ASSERT(flags.is_set, "not set");
}

VF_TEST(a_value_is_not_cut_to_fit_an_enum) {
    VF_ASSERT_CONTAINS(failure_of(is_too_wide), "can't hold 4294967297");
    VF_ASSERT_EQ_AS(lamp, 1LL, LIT);
}
