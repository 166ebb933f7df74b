/* How calls, matchers and long histories are put in words. wording.txt is what these print. */
#include "../camera.h"
#include "scope/scope.h"

typedef struct {
    unsigned char bytes[32];
} block;
typedef struct {
    unsigned char bytes[33];
} larger_block;

VF_MOCK_FUNCTION(int, step, (int, n));
VF_MOCK_FUNCTION(void, turn, (int, n));
VF_MOCK_FUNCTION(int, mix, (int, a), (int, b), (int, c));
VF_MOCK_FUNCTION(void, store, (block, small), (larger_block, large), (vf_resource, owner));
VF_MOCK_FUNCTION(void, draw, (const float[3], at, VF_POINTEE), (const short[8], eight, VF_POINTEE),
                 (const short[9], nine, VF_POINTEE));

static bool refuse(const void *argument, void *context) { return argument == context; }

static void turn_through(int first, int last) {
    for (int n = first; n <= last; n++) turn(n);
}

VF_TEST(structs_arrays_and_handles) {
    const short numbers[] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    const vf_impl *provider = &camera_mock_new()->impl.base;
    store((block){{1, 2, 3, 4, 5}}, (larger_block){{[31] = 6, 7}},
          (vf_resource){UINT32_MAX, provider});
    store((block){{0}}, (larger_block){{0}}, (vf_resource){UINT64_C(1) << 32, provider});
    draw((const float[]){1.5f, 2, 3}, numbers, numbers);
    VF_ASSERT_IN_ORDER(VF_CALLS(draw_mock), VF_CALLS(store_mock));
}

VF_TEST(matchers_of_numbers_and_resources) {
    MOCK_CAMERA;
    VF_STUB(mock->expose, .when.seconds = VF_NEAR(2, 0.5));
    VF_STUB(mock->expose, .when.seconds = VF_WHERE(refuse));
    VF_STUB(mock->expose, .when.self = VF_SAME(camera_create_custom(8, &mock->impl)));
    camera_expose(cam, 1);
    camera_aim(cam, NULL, &(int){3});
    VF_ASSERT_CALLED(mock->aim, 1, .at = VF_NOT_NULL, .speed = VF_POINTS_TO(VF_LE(2)));
}

VF_TEST(matchers_of_an_unmarked_pointer) {
    MOCK_CAMERA;
    VF_STUB(mock->load, .when.path = VF_CONTAINS("b"));
    VF_STUB(mock->load, .when.path = VF_BYTES_EQ("b\n", 2));
    VF_STUB(mock->load, .when.path = VF_WHERE(refuse));
    camera_load(cam, "a");
}

VF_TEST(matchers_of_addresses) {
    MOCK_CAMERA;
    VF_STUB(mock->load, .when.path = VF_NULL);
    VF_STUB(mock->save, .when.path = VF_NULL);
    camera_load(cam, "a");
    camera_save(cam, "a");
}

VF_TEST(the_three_closest_stubs_of_many) {
    VF_STUB(mix_mock, .when.a = VF_EQ(1), .when.b = VF_EQ(1), .when.c = VF_EQ(1));
    VF_STUB(mix_mock, .when.a = VF_EQ(0), .when.b = VF_EQ(2));
    VF_STUB(mix_mock, .when.a = VF_EQ(3), .when.b = VF_EQ(3));
    VF_STUB(mix_mock, .fault = true);
    VF_STUB(mix_mock, .when.a = VF_EQ(4), .when.c = VF_EQ(4));
    VF_STUB(mix_mock, .when.a = VF_EQ(5), .when.b = VF_EQ(5), .when.c = VF_EQ(5));
    mix(0, 0, 0);
}

VF_TEST(five_unused_stubs_and_why_calls_missed_the_first) {
    for (int n = 1; n <= 5; n++) VF_STUB(turn_mock, .when.n = VF_EQ(n), .times = n + 1);
    VF_STUB(turn_mock, .times = 1, .fault = true);
    VF_STUB(turn_mock);
    turn_through(0, 1);
}

VF_TEST(more_unused_stubs) {
    for (int n = 1; n <= 7; n++) VF_STUB(step_mock, .times = n);
    step(0);
}

VF_TEST(unused_stubs_whose_matchers_must_not_be_asked_again) {
    MOCK_CAMERA;
    VF_LENIENT(mock);
    VF_STUB(mock->load, .when.path = VF_EQ("a"), .times = 1);
    VF_STUB(mock->zoom, .when.level = VF_EQ(0), .when.ticks = VF_WHERE(refuse), .times = 1);
    VF_STUB(mock->save, .when.path = VF_EQ("a"), .times = 1);
    camera_load(cam, "b");
    camera_zoom(cam, 0, 0);
    camera_save(cam, "b");
}

VF_TEST(a_long_history_with_no_matchers) {
    turn_through(0, 20);
    VF_ASSERT_CALLED(turn_mock, 2);
}

VF_TEST(a_long_history_with_many_matches) {
    turn_through(0, 34);
    VF_ASSERT_CALLED(turn_mock, 2, .n = VF_GT(11));
}

VF_TEST(a_long_history_with_no_such_call) {
    turn_through(0, 21);
    (void)VF_CALL(turn_mock, -1);
}

VF_TEST(disorder_amid_many_calls) {
    VF_LENIENT(step_mock);
    turn_through(0, 11);
    step(0);
    turn_through(12, 22);
    VF_ASSERT_IN_ORDER(VF_CALLS(turn_mock), VF_CALLS(step_mock));
}

VF_TEST(disorder_among_overlapping_steps) {
    turn_through(0, 2);
    const __typeof__(VF_CALLS(turn_mock)) early = VF_CALLS(turn_mock, .n = VF_LE(1));
    VF_ASSERT_IN_ORDER(early, VF_CALLS(turn_mock, .n = VF_EQ(2)), early);
}

VF_TEST(only_the_first_step_with_no_call) {
    turn(0);
    VF_ASSERT_IN_ORDER(VF_CALLS(turn_mock, .n = VF_EQ(1)), VF_CALLS(step_mock));
}

VF_TEST(one_other_call) {
    turn(0);
    VF_ASSERT_NO_OTHER_CALLS(turn_mock);
}

VF_TEST(twenty_other_calls) {
    turn_through(1, 20);
    VF_ASSERT_NO_OTHER_CALLS(turn_mock);
}

VF_TEST(more_other_calls_of_two_methods) {
    MOCK_CAMERA;
    VF_LENIENT(mock);
    for (int i = 0; i < 21; i++) {
        camera_expose(cam, (float)i);
        camera_zoom(cam, i, 0);
    }
    VF_ASSERT_NO_OTHER_CALLS(mock);
}

VF_TEST(a_wait_that_outlasts_the_test) {
    turn(0);
    vf_current.cancel_at = 1;
    VF_ASSERT_CALLED_WITHIN(turn_mock, 2, 100);
}
