/* Each test here must fail. failing.txt is what they print. */
#include <pthread.h>

#include "../camera.h"

VF_MOCK_FUNCTION(int, gpio_read, (int, pin));

VF_TEST(unstubbed_call_returns_zero_and_shows_the_closest_stubs) {
    MOCK_CAMERA;
    VF_STUB(mock->zoom, .when.level = VF_EQ(1), .when.ticks = VF_EQ(1));
    VF_STUB(mock->zoom, .when.level = VF_GT(5), .returns = 1);
    VF_STUB(mock->zoom, .times = 1, .returns = 2);
    VF_STUB(mock->zoom, .after = 2, .returns = 3);
    camera_zoom(cam, 0, 0);
    vf_remark("it returned %d", camera_zoom(cam, 2, 30));
}

VF_TEST(unstubbed_calls_are_reported_a_few_times_and_no_pointer_is_read) {
    MOCK_CAMERA;
    for (int i = 0; i < 1000; i++) camera_load(cam, vf_handle_to_pointer(0x1000000));
}

static void *read_pin(void *unused) {
    gpio_read(4);
    return unused;
}

VF_TEST(unstubbed_call_on_another_thread) {
    pthread_t thread;
    VF_ASSERT_EQ(gpio_read_mock.count, 0);
    if (pthread_create(&thread, NULL, read_pin, NULL) != 0) vf_fail("no thread");
    pthread_join(thread, NULL);
}

VF_TEST(unused_stub) {
    MOCK_CAMERA;
    VF_STUB(mock->save, .times = 2, .returns = -1);
    camera_save(cam, "a.cam");
}

VF_TEST(unused_stub_of_a_freed_mock_and_of_a_function) {
    MOCK_CAMERA;
    VF_STUB(mock->dispose, .times = 1);
    VF_STUB(gpio_read_mock, .times = 1);
    camera_mock_free(mock);
}

VF_TEST(unused_stub_is_no_news_after_a_failure) {
    VF_STUB(gpio_read_mock, .times = 1);
    vf_fail("only this");
}
static int none;
VF_TEST(zero_times_is_no_assertion) { VF_STUB(gpio_read_mock, .times = none, .returns = 1); }

VF_TEST(call_on_a_disposed_handle) {
    MOCK_CAMERA;
    VF_LENIENT(mock);
    camera_dispose(cam);
    camera_move_to(cam, (vec3){0});
    vf_remark("%s", vf_status_name(camera_dispose(cam)));
}

VF_TEST(spy_on_a_provider_without_the_method) {
    static const camera_impl empty;
    camera_send(camera_create_custom(1, &camera_spy_new(&empty)->impl), "a\n", 2);
}

VF_TEST(length_that_wrapped_round) {
    MOCK_CAMERA;
    camera_send(cam, "", SIZE_MAX);
}

VF_TEST(wrong_count) {
    MOCK_CAMERA;
    VF_LENIENT(mock);
    for (int i = 0; i < 50; i++) camera_save(cam, i == 25 ? "a.cam" : "b.cam");
    VF_ASSERT_CALLED(mock->save, 2, .path = VF_EQ("a.cam"));
}

VF_TEST(no_such_call) {
    MOCK_CAMERA;
    camera_aim(cam, NULL, &(int){3});
    VF_ASSERT_EQ(VF_CALL(mock->aim, 1).at, NULL);
}

VF_TEST(no_last_call) { VF_ASSERT_EQ(VF_LAST_CALL(gpio_read_mock).pin, 0); }

VF_TEST(out_of_order) {
    MOCK_CAMERA;
    VF_LENIENT(gpio_read_mock);
    camera_send(cam, "early", 5);
    gpio_read(1);
    camera_send(cam, "late", 4);
    VF_ASSERT_IN_ORDER(VF_CALLS(gpio_read_mock), VF_CALLS(mock->send));
}

VF_TEST(one_call_for_two_steps) {
    MOCK_CAMERA;
    camera_send(cam, "", 0);
    VF_ASSERT_IN_ORDER(VF_CALLS(mock->send), VF_CALLS(mock->send));
}

VF_TEST(step_with_no_call) {
    MOCK_CAMERA;
    camera_send(cam, "", 0);
    VF_ASSERT_IN_ORDER(VF_CALLS(mock->send), VF_CALLS(mock->dispose));
}

VF_TEST(other_calls) {
    MOCK_CAMERA;
    for (size_t size = 0; size < 100; size++) camera_send(cam, NULL, size);
    camera_dispose(cam);
    VF_ASSERT_CALLED(mock->send, 99, .size = VF_NE(70));
    VF_ASSERT_NO_OTHER_CALLS(mock);
}

VF_TEST(call_that_never_comes) { VF_ASSERT_CALLED_WITHIN(gpio_read_mock, 1, 0.01); }

VF_TEST(stubbed_call_on_a_disposed_handle) {
    MOCK_CAMERA;
    VF_STUB(mock->zoom, .returns = 1);
    camera_dispose(cam);
    camera_zoom(camera_create_custom(8, &mock->impl), 0, 0);
    vf_remark("it returned %d", camera_zoom(cam, 0, 0));
}
