/* Matchers whose value would be cut to fit, or compared by address when its contents are meant. */
#include "support/machine.h"
#include "verdict.h"

VF_SUITE("unit.mock.meant_values");

typedef enum { STOP, GO } light;
VF_ENUM(light, STOP, GO);

VF_MOCK_STATIC(void, show, (light, color));
VF_MOCK_STATIC(void, cycle, (const light *, colors, VF_COUNTED(count)), (int, count));
VF_MOCK_STATIC(void, put_frame, (const uint8_t *, frame));
VF_MOCK_STATIC(void, put_marked, (const uint8_t *, frame, VF_BYTES(size)), (size_t, size));
VF_MOCK_STATIC(void, set_title, (const wchar_t *, title));
VF_MOCK_STATIC(void, add_to, (int *, total));

static long long one_if_cut = (1LL << 32) + 1;
static uint8_t buffer[] = "AT";
static wchar_t first_title[] = L"ada", second_title[] = L"ada";
static const wchar_t *wanted_title = second_title;
static int totals[2];

// clang-format off
FAILS(an_enum_is_not_cut, "the enum can't hold 4294967297",
      show(GO); VF_ASSERT_CALLED(show_mock, 1, .color = VF_EQ_AS(light, one_if_cut)))
FAILS(nor_is_one_of_several, "the enum can't hold 4294967297",
      VF_STUB(cycle_mock, .when.colors = VF_EQ_AS(light, STOP, one_if_cut)))
PASSES(enums_that_fit_match,
       show(GO); cycle((light[]){STOP, GO}, 2);
       VF_ASSERT_CALLED(show_mock, 1, .color = VF_EQ_AS(light, 1LL));
       VF_ASSERT_CALLED(cycle_mock, 1, .colors = VF_EQ_AS(light, STOP, GO));
       VF_ASSERT_CALLED(cycle_mock, 0, .colors = VF_EQ_AS(light, STOP, STOP)))

FAILS(wide_text_elsewhere_is_not_absent, "wide text",
      set_title(first_title); VF_ASSERT_CALLED(set_title_mock, 0, .title = VF_EQ(wanted_title)))
FAILS(wide_text_elsewhere_is_not_unequal, "wide text",
      set_title(first_title); VF_ASSERT_CALLED(set_title_mock, 1, .title = VF_NE(wanted_title)))
PASSES(wide_text_matches_by_address_when_cast,
       set_title(first_title); set_title(wanted_title); set_title(NULL);
       VF_ASSERT_CALLED(set_title_mock, 2, .title = VF_NE((const void *)wanted_title));
       VF_ASSERT_CALLED(set_title_mock, 1, .title = VF_EQ((const void *)wanted_title)))
PASSES(other_pointers_match_by_address,
       add_to(totals); put_frame(buffer);
       VF_ASSERT_CALLED(add_to_mock, 0, .total = VF_EQ(totals + 1));
       VF_ASSERT_CALLED(put_frame_mock, 0, .frame = VF_EQ(buffer + 1)))

#if VF_LINUX_EXTRAS
static const uint8_t *command = (const uint8_t *)"AT";

FAILS(a_literal_in_a_variable_is_not_absent, "may be a literal",
      put_frame(buffer); VF_ASSERT_CALLED(put_frame_mock, 0, .frame = VF_EQ(command)))
FAILS(a_literal_in_a_variable_is_not_unequal, "may be a literal",
      put_marked(buffer, 2); VF_ASSERT_CALLED(put_marked_mock, 1, .frame = VF_NE(command)))
FAILS(a_literal_in_a_variable_is_not_forbidden_in_vain, "may be a literal",
      VF_EXPECT(put_frame_mock, .when.frame = VF_EQ(command), .times = 0); put_frame(buffer))
PASSES(a_constant_matches_its_own_address,
       put_frame(command); put_frame(NULL); put_marked(buffer, 2); put_marked(NULL, 0);
       VF_ASSERT_CALLED(put_frame_mock, 1, .frame = VF_EQ(command));
       VF_ASSERT_CALLED(put_marked_mock, 0, .frame = VF_EQ((const void *)command)))
#endif
// clang-format on

typedef struct {
    const uint8_t *data;
    size_t size;
} span;
VF_STRUCT(span, data, size);

VF_MOCK_STATIC(void, put_span, (span, it));
VF_MOCK_STATIC(void, put_name, (const unsigned char *, name, VF_STRING));
VF_MOCK_STATIC(void, put_chars, (const char *, name));
VF_MOCK_STATIC(void, set_rate, (long double, exact), (double, rough));

static const uint8_t attention[] = "AT", other_attention[] = {'A', 'T'};
static uint8_t second_buffer[] = "AT", *const same_text = second_buffer;

// clang-format off
PASSES(an_unsigned_string_is_text, put_name(buffer);
       VF_ASSERT_CALLED(put_name_mock, 1, .name = VF_EQ(same_text));
       VF_ASSERT_CALLED(put_name_mock, 0, .name = VF_NE(same_text));
       VF_ASSERT_CALLED(put_name_mock, 0, .name = VF_EQ((const void *)same_text)))
FAILS(its_copy_is_not_unequal_by_address, "by its address", put_name(buffer); VF_ASSERT_NE(VF_CALL(put_name_mock, 0).name, same_text))
FAILS(unsigned_text_is_not_absent_from_chars, "by its address", put_chars("AT"); VF_ASSERT_CALLED(put_chars_mock, 0, .name = VF_EQ(same_text)))
FAILS(a_const_array_is_not_absent, "constant data", put_frame(buffer); VF_ASSERT_CALLED(put_frame_mock, 0, .frame = VF_EQ(attention)))
FAILS(nor_is_a_local_one, "constant data", const uint8_t wanted[] = "AT"; put_frame(buffer); VF_ASSERT_CALLED(put_frame_mock, 0, .frame = VF_EQ(wanted)))
FAILS(nor_one_in_a_field, "constant data", put_span((span){other_attention, 2}); VF_ASSERT_CALLED(put_span_mock, 0, .it = VF_FIELD(span, data, VF_EQ(attention))))
FAILS(a_binary_buffer_is_not_cut, "make it const", char header[] = {1, 0, 4}; VF_STUB(put_marked_mock, .when.frame = VF_STARTS_WITH(header)))
FAILS(a_char_is_no_null_pointer, "compare it with a pointer", VF_STUB(put_chars_mock, .when.name = VF_NE((char)0)))
PASSES(a_buffer_matches_by_address, put_frame(buffer); VF_ASSERT_CALLED(put_frame_mock, 0, .frame = VF_EQ(second_buffer)))
FAILS(a_compound_literal_in_a_struct, "by its address", VF_ASSERT_CALLED(put_span_mock, 0, .it = VF_EQ_AS(span, {(const uint8_t[]){1}, 1})))
FAILS(a_cast_literal_in_a_struct, "by its address", VF_ASSERT_CALLED(put_span_mock, 0, .it = VF_EQ_AS(span, (span){.size = 2, .data = (const uint8_t *)"AT"})))
#if VF_LINUX_EXTRAS
static const uint8_t hang_up[] = "H0";
FAILS(constant_bytes_in_a_struct, "constant data", put_span((span){buffer, 2}); VF_ASSERT_CALLED(put_span_mock, 0, .it = VF_EQ_AS(span, {command, 2})))
PASSES(constants_that_begin_differently_differ, put_span((span){attention, 2}); put_span((span){hang_up, 2});
       VF_ASSERT_CALLED(put_span_mock, 1, .it = VF_EQ_AS(span, {hang_up, 2}));
       VF_ASSERT_CALLED(put_span_mock, 1, .it = VF_FIELD(span, data, VF_EQ(hang_up))))
#endif
FAILS(a_real_shows_the_parameters_digits, "rough is 0.1, wanted 0.10000000149", set_rate(0, 0.1); VF_ASSERT_CALLED(set_rate_mock, 1, .rough = VF_EQ(0.1F)))
FAILS(so_does_a_near_one, "wanted 0.10000000149", set_rate(0.1L, 0); VF_ASSERT_CALLED(set_rate_mock, 1, .exact = VF_NEAR(0.1F, 0)))
// clang-format on
