/* Matchers and formatted text that go on past a NUL, and text that the mock did not keep. */
#include <wchar.h>

#include "verdict.h"

VF_SUITE("unit.mock.nuls");

typedef struct {
    char mac[4];
} station;
VF_STRUCT(station, mac);

VF_MOCK_STATIC(void, send_frame, (const void *, data, VF_BYTES(size)), (size_t, size));
VF_MOCK_STATIC(void, name_file, (const char *, path, VF_STRING), (const char *, unmarked));
VF_MOCK_STATIC(void, name_wide, (const wchar_t *, path));
VF_MOCK_STATIC(void, associate, (station, with));
VF_MOCK_PRINTF(void, mutter);

VF_TEST(a_literal_is_matched_whole) {
    static const char header[] = {0x7E, 0, 2};
    send_frame("\x7e\x00\x02\x09", 4);
    send_frame("\x7e\x55", 2);
    send_frame("\x7e", 1);
    VF_ASSERT_CALLED(send_frame_mock, 1, .data = VF_STARTS_WITH("\x7e\x00"));
    VF_ASSERT_CALLED(send_frame_mock, 1, .data = VF_STARTS_WITH(header));
    VF_ASSERT_CALLED(send_frame_mock, 1, .data = VF_CONTAINS("\x00\x02"));
    VF_ASSERT_CALLED(send_frame_mock, 1, .data = VF_EQ("\x7e\x00\x02\x09"), .size = VF_EQ(4));
    VF_ASSERT_CALLED(send_frame_mock, 0, .data = VF_EQ("\x7e\x00"));
}

VF_TEST(a_member_is_bytes_if_the_matcher_is) {
    associate((station){{0, 1, 2}});
    VF_ASSERT_CALLED(associate_mock, 1, .with = VF_FIELD(station, mac, VF_EQ("\0\1\2")));
    VF_ASSERT_CALLED(associate_mock, 0, .with = VF_FIELD(station, mac, VF_EQ("\0\1")));
    VF_ASSERT_CALLED(associate_mock, 1, .with = VF_FIELD(station, mac, VF_CONTAINS("\2\0")));
    VF_ASSERT_CALLED(associate_mock, 1, .with = VF_EQ_AS(station, {{0, 1, 2}}));
    VF_ASSERT_CALLED(associate_mock, 0, .with = VF_EQ_AS(station, {{0, 1, 3}}));
}

VF_TEST(formatted_text_keeps_its_length) {
    mutter("a%cb", 0);
    mutter("%300s%csecret", "", 0);
    VF_ASSERT_CALLED(mutter_mock, 1, .text = VF_EQ("a\0b"));
    VF_ASSERT_CALLED(mutter_mock, 0, .text = VF_EQ("a"));
    VF_ASSERT_CALLED(mutter_mock, 1, .text = VF_CONTAINS("secret"));
}

VF_TEST(an_unmarked_pointer_still_has_its_address) {
    char buffer[] = "a";
    name_file(buffer, buffer);
    VF_ASSERT_EQ((const void *)VF_CALL(name_file_mock, 0).unmarked, buffer);
    VF_ASSERT_NE(VF_CALL(name_file_mock, 0).unmarked, NULL);
    VF_ASSERT_CONTAINS(buffer, VF_CALL(name_file_mock, 0).path);
}

// clang-format off
FAILS(a_string_ends_at_a_nul, "mark it VF_BYTES", VF_STUB(name_file_mock, .when.path = VF_EQ("a\0b")))
FAILS(a_wide_literal, "wide literal", VF_STUB(name_wide_mock, .when.path = VF_EQ(L"a"), .times = 0))
FAILS(unmarked_text_of_a_call, "what unmarked pointed at was not kept", char buffer[] = "a"; name_file("", buffer); buffer[0] = 'b'; VF_ASSERT_EQ(VF_CALL(name_file_mock, 0).unmarked, "b"))
FAILS(a_part_of_unmarked_text, "mark it VF_STRING", name_file("", "a"); VF_ASSERT_LACKS(VF_LAST_CALL(name_file_mock).unmarked, "b"))
#ifdef __linux__ /* Its C locale has no such character. */
FAILS(text_that_cannot_be_formatted, "vf_format cannot format", VF_ASSERT_LACKS(vf_format("%ls", L"\u20ac"), "x"))
#endif
// clang-format on

typedef struct {
    const char *data;
} slice;
VF_STRUCT(slice, data);
VF_MOCK_STATIC(void, take_slice, (slice, it));

FAILS(a_literal_in_a_member_is_not_cut, "goes on past a NUL",
      VF_EXPECT(take_slice_mock, .when.it = VF_EQ_AS(slice, {"a\0c"}));
      take_slice((slice){"a\0b"}))

#define SENT_TEXT ((const char *)VF_CALL(send_frame_mock, 0).data)

FAILS(bytes_of_a_call_are_not_cut, "use VF_BYTES_EQ", send_frame("x\0z", 3); name_file("x", NULL);
      VF_ASSERT_CALLED(name_file_mock, 1, .path = VF_EQ(SENT_TEXT)))
FAILS(nor_are_they_as_a_part, "use VF_BYTES_EQ", send_frame("x\0z", 3); name_file("x", NULL);
      VF_ASSERT_CALLED(name_file_mock, 1, .path = VF_CONTAINS(SENT_TEXT)))
PASSES(bytes_that_end_in_nuls_are_text, send_frame("x\0", 3); name_file("x", NULL);
       VF_ASSERT_CALLED(name_file_mock, 1, .path = VF_EQ(SENT_TEXT)))
