/* Fields that a call's copy holds only in part, or not at all. */
#include "verdict.h"

VF_SUITE("unit.mock.partial");

typedef struct {
    uint8_t type, check[3];
    char body[16];
} packet;

typedef struct {
    uint8_t size, data[];
} frame;

VF_MOCK_STATIC(void, transmit, (const void *, bytes, VF_BYTES(size)), (size_t, size));
#pragma GCC diagnostic ignored "-Wpedantic" /* A mark puts its struct in another. */
VF_MOCK_STATIC(void, queue, (const frame *, it, VF_POINTEE));
VF_MOCK_STATIC(void, queue_all, (const frame *, all, VF_COUNTED(count)), (int, count));

static const packet secret = {9, {1, 2, 3}, "secret"};

VF_TEST(text_is_judged_as_far_as_it_was_sent) {
    transmit(&secret, 11);
    transmit(&secret, 10);
    transmit(&secret, 7);
    transmit(&secret, 4);
    VF_ASSERT_CALLED(transmit_mock, 2, .bytes = VF_FIELD(packet, body, VF_EQ("secret")));
    VF_ASSERT_CALLED(transmit_mock, 3, .bytes = VF_FIELD(packet, body, VF_CONTAINS("sec")));
}

VF_TEST(a_flexible_array_is_read_from_marked_bytes) {
    transmit((const uint8_t[]){1, 0xEE}, 2);
    VF_ASSERT_CALLED(transmit_mock, 1, .bytes = VF_FIELD(frame, data[0], VF_EQ(0xEE)));
}

// clang-format off
FAILS(short_text_is_forbidden, ".times = 0", VF_STUB(transmit_mock);
      VF_STUB(transmit_mock, .when.bytes = VF_FIELD(packet, body, VF_CONTAINS("secret")), .times = 0); transmit(&secret, 11))
FAILS(a_cut_array_cannot_be_judged, "end inside the member", transmit(&secret, 3);
      VF_ASSERT_CALLED(transmit_mock, 0, .bytes = VF_FIELD(packet, check, VF_BYTES_EQ("\1\2\3", 3))))
FAILS(cut_chars_are_not_padded_as_bytes, "end inside the member", transmit(&secret, 11);
      VF_ASSERT_CALLED(transmit_mock, 1, .bytes = VF_FIELD(packet, body, VF_BYTES_EQ(secret.body, 16))))
FAILS(a_flexible_array_is_past_a_pointee, "past the struct's size", VF_ASSERT_CALLED(queue_mock, 0, .it = VF_FIELD(frame, data[0], VF_EQ(1))))
FAILS(and_past_a_counted_item, "past the struct's size", VF_STUB(queue_all_mock, .when.all = VF_FIELD(frame, data[0], VF_EQ(1))))
// clang-format on
