/* Arguments keep their exact values in the history and for the matchers. */
#include "camera.h"

VF_SUITE("unit.mock.arguments");

typedef struct {
    int number;
} boxed;
VF_STRUCT(boxed, number);

typedef struct {
    boxed pair[2];
    const int *link;
} crate;

VF_MOCK_STATIC(void, widen, (int64_t, n));
VF_MOCK_STATIC(void, pack, (crate, value), (boxed, one));
VF_MOCK_STATIC(void, fetch, (size_t, room), (void *, buffer));
VF_MOCK_PRINTF(void, murmur, (int, level));

VF_TEST(the_room_may_be_the_first_parameter) {
    char buffer[4] = "";
    VF_STUB(fetch_mock, VF_FILLS(buffer, room, "abc", 3));
    fetch(2, buffer);
    VF_ASSERT_EQ(buffer, "ab");
}

VF_TEST(an_unsigned_value_keeps_its_top_bit) {
    widen(UINT32_MAX), widen(UINT32_MAX), widen(-1);
    VF_ASSERT_CALLED(widen_mock, 2, .n = VF_EQ(UINT32_MAX));
}

VF_TEST(a_null_format_is_a_null_text) {
    static const char *volatile no_format;
    murmur(0, no_format, 0); // NOLINT(clang-diagnostic-format-nonliteral)
    VF_ASSERT_EQ(VF_LAST_CALL(murmur_mock).text, NULL);
}

VF_TEST(an_array_in_a_struct_matches_item_by_item) {
    VF_STUB(pack_mock, .when.value = VF_FIELD(crate, pair, VF_EQ_AS(boxed, {1}, {2})), .times = 1);
    VF_STUB(pack_mock);
    pack((crate){.pair = {{1}, {3}}}, (boxed){0});
    pack((crate){.pair = {{1}, {2}}}, (boxed){0});
}

VF_TEST(checks_tell_two_providers_apart) {
    MOCK_CAMERA;
    const camera other = camera_create_custom(7, &camera_mock_new()->impl);
    for (int i = 0; i < 50; i++) camera_follow(cam, i < 20 ? cam : other);
    VF_ASSERT_CALLED(mock->follow, 20, .leader = VF_SAME(cam));
    VF_ASSERT_CALLED(mock->follow, 30, .leader = VF_SAME(other));
}

VF_TEST(formatted_text_of_every_length_is_whole) {
    for (int length = 1; length < 1100; length++) {
        murmur(0, "%0*d", length, 7);
        VF_ASSERT_EQ(VF_LAST_CALL(murmur_mock).text, vf_format("%0*d", length, 7));
    }
}

VF_TEST(a_null_text_differs_from_every_text) {
    MOCK_CAMERA;
    VF_STUB(mock->save, .returns = 0);
    camera_save(cam, NULL);
    VF_ASSERT_CALLED(mock->save, 0, .path = VF_EQ(""));
    VF_ASSERT_CALLED(mock->save, 1, .path = VF_NE(""));
}
