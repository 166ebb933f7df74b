/* Calls that pass ever shorter tails of one buffer. */
#include <string.h>

#include "support/failure.h"
#include "verdict.h"

VF_SUITE("unit.mock.short_writes");

VF_MOCK_STATIC(void, transmit, (const char *, data, VF_BYTES(size)), (size_t, size));

enum { SIZE = 100000, STEP = 1000, HUGE_SIZE = 8 << 20, HUGE_STEP = 16 << 10 };

static char *new_image(size_t size) {
    char *image = vf_alloc(size);
    for (size_t i = 0; i < size; i += 97) image[i] = (char)(1 + i % 101);
    return image;
}

static void transmit_part(const char *image, size_t size, size_t from, size_t to, size_t step) {
    for (size_t at = from; at < to; at += step) transmit(image + at, size - at);
}

VF_TEST(they_take_little_history_and_each_has_its_bytes) {
    const char *images[] = {new_image(SIZE), new_image(SIZE + 1) + 1};
    vf_limit_history(16 * SIZE);
    for (size_t at = 0; at < SIZE; at += STEP + 1)
        for (size_t i = 0; i < 2; i++) transmit(images[i] + at, SIZE - at);
    for (size_t at = 0, call = 0; at < SIZE; at += STEP + 1, call += 2) {
        VF_ASSERT_CALLED(transmit_mock, 1, .data = VF_BYTES_EQ(images[0] + at, SIZE - at));
        VF_ASSERT_CALLED(transmit_mock, 1, .data = VF_EQ((const void *)(images[1] + at)));
        VF_ASSERT_BYTES(transmit_mock.calls[call + 1].data, SIZE - at, images[1] + at, SIZE - at);
    }
}

VF_TEST(a_change_between_them_is_recorded) {
    char *image = new_image(SIZE);
    for (size_t i = 0; i < 6; i++) {
        image[SIZE - 1] = (char)(i / 2);
        transmit(image + i / 3 * 64, SIZE - i / 3 * 64);
    }
    for (size_t i = 0; i < 6; i++)
        VF_ASSERT_EQ(transmit_mock.calls[i].data[transmit_mock.calls[i].size - 1], (char)(i / 2));
}

VF_TEST(their_memory_can_be_used_again) {
    const char *image = new_image(SIZE);
    for (size_t size = 20000; size > 5000; size -= 1000) {
        transmit_part(image, size, 0, size, 640);
        for (size_t at = 0; at < size; at += 640)
            VF_ASSERT_CALLED(transmit_mock, 1, .data = VF_BYTES_EQ(image + at, size - at));
        VF_FORGET_CALLS(transmit_mock);
        for (size_t i = 0; i < 200; i++) transmit(image, 1000);
        VF_ASSERT_CALLED(transmit_mock, 200, .data = VF_BYTES_EQ(image, 1000));
        VF_FORGET_CALLS(transmit_mock);
    }
}

static char *huge;

static void check_the_second_call(void) {
    VF_ASSERT_CALLED(transmit_mock, 1,
                     .data = VF_BYTES_EQ(huge + HUGE_STEP, HUGE_SIZE - HUGE_STEP));
}

VF_TEST(a_long_loop_can_be_checked_once_it_has_reached_the_end, .timeout = 120) {
    huge = new_image(HUGE_SIZE);
    transmit_part(huge, HUGE_SIZE, 0, HUGE_SIZE / 2, HUGE_STEP);
    VF_ASSERT_CONTAINS(failure_of(check_the_second_call), "match the bytes in a stub");
    VF_ASSERT_CALLED(transmit_mock, 1, .size = VF_EQ(HUGE_SIZE));
    transmit_part(huge, HUGE_SIZE, HUGE_SIZE / 2, HUGE_SIZE, HUGE_STEP);
    check_the_second_call();
}

VF_TEST(a_change_that_a_long_loop_finds_late_is_not_judged, .timeout = 120) {
    huge = new_image(HUGE_SIZE);
    transmit_part(huge, HUGE_SIZE, 0, HUGE_SIZE / 2, HUGE_STEP);
    huge[HUGE_SIZE - 1] = 'x';
    transmit_part(huge, HUGE_SIZE, HUGE_SIZE / 2, HUGE_SIZE, HUGE_STEP);
    VF_ASSERT_CONTAINS(failure_of(check_the_second_call), "match the bytes in a stub");
    VF_ASSERT_EQ(VF_LAST_CALL(transmit_mock).data[HUGE_STEP - 1], 'x');
}

VF_TEST(a_stub_sees_every_byte_of_a_long_loop, .timeout = 120) {
    huge = new_image(HUGE_SIZE);
    transmit_part(huge, HUGE_SIZE, 0, HUGE_SIZE / 2, HUGE_STEP);
    huge[HUGE_SIZE - 1] = 'x';
    const size_t half = HUGE_SIZE / 2;
    VF_EXPECT(transmit_mock, .when.data = VF_BYTES_EQ(huge + half, half));
    transmit(huge + half, half);
}
