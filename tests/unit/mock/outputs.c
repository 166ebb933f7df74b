/* Results, what stubs write, and the lengths that marks give. */
#include "camera.h"
#include "verdict.h"

VF_SUITE("unit.mock.outputs");

typedef struct {
    int id, version;
    char name[4];
} device;

typedef struct {
    uint8_t length, bytes[3];
} frame;

static const int frames = 0; /* A parameter may have a global's name. */

VF_MOCK_STATIC(int, next);
VF_MOCK_STATIC(int, probe, (device *, device));
VF_MOCK_STATIC(void, receive, (void *, buffer, VF_BYTES(room)), (int, room));
VF_MOCK_STATIC(void, play, (const int *, samples, VF_COUNTED(count)), (size_t, count));
VF_MOCK_STATIC(void, record, (short *, samples, VF_COUNTED(count)), (size_t, count));
VF_MOCK_STATIC(void, miscounted, (int *, samples, VF_BYTES(count)), (size_t, count));
VF_MOCK_STATIC(void, unmarked, (int *, samples), (size_t, count));
VF_MOCK_STATIC(void, stereo, (const void *, data, VF_BYTES(frames * 4)), (int, frames));
VF_MOCK_STATIC(void, framed, (const frame *, it, VF_BYTES(1 + it->length)));

VF_MOCK_STATIC(void, get_bytes, (void *, out, VF_OUT(VF_BYTES(size))), (size_t, size));
VF_MOCK_STATIC(void, get_items, (short *, out, VF_OUT(VF_COUNTED(count))), (size_t, count));
VF_MOCK_STATIC(void, get_one, (int *, out, VF_OUT(VF_POINTEE)));

// clang-format off
FAILS(out_bytes_limit_a_stub, "would write 3 bytes to out, but the caller has room for 2",
      VF_STUB(get_bytes_mock, VF_WRITES(out, "abc", 3)); get_bytes((char[3]){0}, 2))
FAILS(out_items_limit_a_stub, "would write 6 bytes to out, but the caller has room for 4",
      VF_STUB(get_items_mock, VF_SETS_ITEMS(out, 1, 2, 3)); get_items((short[3]){0}, 2))
FAILS(an_out_object_limits_a_stub, "would write 8 bytes to out, but the caller has room for 4",
      VF_STUB(get_one_mock, VF_SETS_ITEMS(out, 1, 2)); get_one((int[2]){0}))
// clang-format on

VF_TEST(an_output_is_filled_by_its_mark_and_is_not_copied) {
    short items[3] = {0};
    VF_STUB(get_items_mock, VF_FILLS(out, count, (short[]){1, 2, 3}, sizeof items));
    get_items(items, 2);
    VF_ASSERT(items[1] == 2 && items[2] == 0);
    VF_ASSERT(VF_CALL(get_items_mock, 0).out == items);
}

VF_TEST(each_result_comes_in_turn_and_the_last_repeats) {
    MOCK_CAMERA;
    VF_STUB(next_mock, VF_RETURNS_EACH(3, 0, -1));
    VF_STUB(mock->position, VF_RETURNS_EACH({1, 2, 3}, (vec3){4, 5, 6}));
    const int expected[] = {3, 0, -1, -1};
    for (size_t i = 0; i < 4; i++) VF_ASSERT_EQ(next(), expected[i]);
    for (size_t i = 0; i < 4; i++) VF_ASSERT_EQ(VF_RETURNED(next_mock, i), expected[i]);
    VF_ASSERT_EQ(camera_position(cam).z, 3);
    VF_ASSERT_EQ(camera_position(cam).z, 6);
    VF_ASSERT_EQ(VF_RETURNED(mock->position, 0).y, 2);
}

static int count_down(void) { return next_mock.count < 100 ? 1 + next() : 0; }

VF_TEST(a_functions_result_is_recorded_for_its_own_call) {
    VF_STUB(next_mock, .does = count_down);
    next();
    for (int i = 0; i < 100; i++) VF_ASSERT_EQ(VF_RETURNED(next_mock, i), 99 - i);
}

static int forget_and_call(void) {
    VF_FORGET_CALLS(next_mock);
    return next() + 1;
}

VF_TEST(a_forgotten_calls_result_goes_nowhere) {
    VF_STUB(next_mock, .returns = 5);
    VF_STUB(next_mock, .times = 1, .does = forget_and_call);
    VF_ASSERT_EQ(next(), 6);
    VF_ASSERT_EQ(VF_RETURNED(next_mock, 0), 5);
}

VF_TEST(fields_are_set_in_order_and_the_others_stay) {
    device found = {1, 2, "old"};
    VF_STUB(probe_mock, VF_SETS_FIELD(device, id, 7), VF_SETS_FIELD(device, name, "new"));
    probe(&found);
    VF_ASSERT(found.id == 7 && found.version == 2);
    VF_ASSERT_EQ(found.name, "new");
    VF_STUB(probe_mock, VF_SETS(device, {8, 9, ""}), VF_SETS_FIELD(device, id, 3));
    probe(&found);
    probe(NULL);
    VF_ASSERT(found.id == 3 && found.version == 9);
}

VF_TEST(bytes_and_items_are_written) {
    char text[4] = "...";
    short samples[3] = {0};
    VF_STUB(receive_mock, VF_WRITES(buffer, (char[]){'a', 'b'}, 2));
    VF_STUB(record_mock, VF_FILLS(samples, count, (short[]){1, 2, 3}, 3 * sizeof(short)));
    receive(text, 2);
    record(samples, 2);
    VF_ASSERT_EQ(text, "ab.");
    VF_ASSERT_ARRAY_EQ(samples, 3, VF_ITEMS(int, 1, 2, 0));
}

VF_TEST(a_length_is_any_expression_of_the_parameters) {
    play((int[]){1, 2, 3}, 2);
    stereo("12345678", 2 + frames);
    stereo("", -1);
    framed(&(frame){2, {7, 8, 9}});
    framed(NULL);
    VF_ASSERT_CALLED(play_mock, 1, .samples = VF_BYTES_EQ((int[]){1, 2}, 2 * sizeof(int)));
    VF_ASSERT_CALLED(stereo_mock, 1, .data = VF_EQ("12345678"));
    VF_ASSERT_CALLED(framed_mock, 1, .it = VF_BYTES_EQ("\2\7\10", 3));
}

static int ask_too_early(void) { return VF_RETURNED(next_mock, 0); }

// clang-format off
FAILS(a_result_that_has_yet_to_come, "call 0 has not returned", VF_STUB(next_mock, .does = ask_too_early); next())
FAILS(a_write_past_the_callers_room, "would write 3 bytes to buffer, but the caller has room for 2",
      char text[] = "xy"; VF_STUB(receive_mock, VF_WRITES(buffer, "abc", 3)); receive(text, 2); VF_ASSERT_EQ(text, "xy"))
FAILS(a_length_that_ends_inside_an_item, "mark it VF_COUNTED", miscounted((int[]){1, 2, 3}, 3))
FAILS(room_that_ends_inside_an_item, "VF_COUNTED(count)",
      VF_STUB(unmarked_mock, VF_FILLS(samples, count, (int[]){1, 2}, 2 * sizeof(int))); unmarked((int[2]){0}, 2))
FAILS(a_count_that_overflows, "wrap round", play((int[]){1}, SIZE_MAX / 2))
FAILS(items_print_as_items, "samples is {1, 2}, wanted {1}",
      play((int[]){1, 2}, 2); VF_ASSERT_CALLED(play_mock, 1, .samples = VF_BYTES_EQ((int[]){1}, sizeof(int))))
// clang-format on
