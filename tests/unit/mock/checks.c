#include "camera.h"
#include "support/failure.h"
#include "verdict.h"

VF_SUITE("unit.mock.checks");

VF_TEST(counts_are_values) {
    MOCK_CAMERA;
    VF_LENIENT(mock);
    for (int level = 0; level < 10; level++) camera_zoom(cam, level, 0);
    VF_ASSERT_EQ(VF_CALL_COUNT(mock->zoom), 10);
    VF_ASSERT_EQ(VF_CALL_COUNT(mock->zoom, .level = VF_GE(7)), 3);
    VF_ASSERT_CALLED(mock->save, 0);
}

VF_TEST(history_has_no_cap) {
    MOCK_CAMERA;
    VF_LENIENT(mock);
    for (int i = 0; i < 200000; i++) camera_zoom(cam, i, 0);
    VF_ASSERT_EQ(mock->zoom.count, 200000);
    for (int i = 0; i < 200000; i++) VF_ASSERT_EQ(mock->zoom.calls[i].level, i);
}

VF_TEST(order_holds_across_mocks) {
    MOCK_CAMERA;
    camera_mock *other = camera_mock_new();
    const camera second = camera_create_custom(1, &other->impl);
    for (size_t size = 0; size < 100; size++) {
        camera_send(cam, NULL, size);
        camera_send(cam, NULL, size);
        camera_send(second, NULL, size);
    }
    camera_dispose(cam);
    for (size_t size = 0; size < 99; size++)
        VF_ASSERT_IN_ORDER(VF_CALLS(mock->send, .size = VF_EQ(size)),
                           VF_CALLS(other->send, .size = VF_EQ(size)),
                           VF_CALLS(mock->send, .size = VF_GT(size)), VF_CALLS(mock->dispose));
}

VF_TEST(a_step_may_come_again) {
    MOCK_CAMERA;
    camera_follow(cam, cam);
    camera_follow(cam, cam);
    camera_send(cam, "", 0);
    camera_follow(cam, cam);
    VF_ASSERT_IN_ORDER(VF_CALLS(mock->follow), VF_CALLS(mock->follow), VF_CALLS(mock->send),
                       VF_CALLS(mock->follow));
}

VF_TEST(checks_and_counted_stubs_account_for_calls) {
    MOCK_CAMERA;
    VF_STUB(mock->save, .times = 1);
    camera_save(cam, "a");
    for (size_t size = 0; size < 200; size++) camera_send(cam, NULL, size);
    VF_ASSERT_NO_OTHER_CALLS(mock->save);
    VF_ASSERT_CALLED(mock->send, 100, .size = VF_GE(100));
    VF_ASSERT_GE(VF_CALL_COUNT(mock->send, .size = VF_LT(100)), 1);
    VF_ASSERT_NO_OTHER_CALLS(mock);
}

FAILS(reading_the_count_accounts_for_no_call, "send", MOCK_CAMERA; VF_LENIENT(mock);
      camera_send(cam, NULL, 0); VF_ASSERT_EQ(mock->send.count, 1); VF_ASSERT_NO_OTHER_CALLS(mock))

FAILS(self_of_another_mock, "this mock's own", camera_mock *mock = camera_mock_new();
      const camera other = camera_create_custom(1, &camera_mock_new()->impl);
      VF_ASSERT_CALLED(mock->send, 0, .self = VF_SAME(other)))

VF_TEST(forgetting_calls_keeps_the_stubs) {
    MOCK_CAMERA;
    VF_STUB(mock->zoom, .returns = 4);
    for (int calls = 1; calls < 100; calls *= 3) {
        for (int i = 0; i < calls; i++) VF_ASSERT_EQ(camera_zoom(cam, calls, 0), 4);
        VF_ASSERT_CALLED(mock->zoom, calls, .level = VF_EQ(calls));
        VF_FORGET_CALLS(mock);
        VF_ASSERT_EQ(mock->zoom.count, 0);
    }
}

VF_TEST(a_counted_stub_is_an_assertion) {
    MOCK_CAMERA;
    VF_STUB(mock->follow, .times = 1);
    camera_follow(cam, cam);
}

VF_TEST(stubs_and_checks_can_stand_inside_assertions) {
    MOCK_CAMERA;
    int64_t width = 0;
    VF_ASSERT_PRINTS(stdout, "", VF_STUB(mock->measure, VF_SETS(width, 2), .returns = true));
    VF_ASSERT(camera_measure(cam, &width, NULL));
    VF_ASSERT_PRINTS(stdout, "", VF_ASSERT_IN_ORDER(VF_CALLS(mock->measure, .centre = VF_NULL)));
    VF_ASSERT_EQ(VF_CALL_COUNT(mock->measure, .width = VF_EQ(&width), .centre = VF_NULL), 1);
}

VF_TEST(the_last_call_is_the_newest) {
    MOCK_CAMERA;
    for (size_t size = 1; size <= 3; size++) camera_send(cam, NULL, size);
    VF_ASSERT_EQ(VF_LAST_CALL(mock->send).size, 3);
}

VF_MOCK_FUNCTION(int, tick, (int, n));

static void no_other_ticks(void) { VF_ASSERT_NO_OTHER_CALLS(tick_mock); }

VF_TEST(no_call_is_accounted_for_by_another) {
    VF_STUB(tick_mock, .times = 1);
    VF_STUB(tick_mock);
    for (int n = 0; n < 3000; n++) tick(n);
    VF_ASSERT_CONTAINS(failure_of(no_other_ticks), "for 2999 calls");
    VF_ASSERT_CALLED(tick_mock, 1, .n = VF_EQ(64));
    VF_ASSERT_CONTAINS(failure_of(no_other_ticks), "for 2998 calls");
    VF_ASSERT_IN_ORDER(VF_CALLS(tick_mock, .n = VF_GE(2000)));
    VF_ASSERT_CONTAINS(failure_of(no_other_ticks), "for 1998 calls");
    VF_ASSERT_CALLED(tick_mock, 3000);
    tick(0);
    VF_ASSERT_CONTAINS(failure_of(no_other_ticks), "for 1 call");
    VF_FORGET_CALLS(tick_mock);
    tick(0);
    VF_ASSERT_CONTAINS(failure_of(no_other_ticks), "for 1 call");
}

static void wait_for_two_ticks(void) { VF_ASSERT_CALLED_WITHIN(tick_mock, 2, 0.002); }

VF_TEST(waiting_counts_each_call_once) {
    VF_LENIENT(tick_mock);
    tick(0);
    VF_ASSERT_CONTAINS(failure_of(wait_for_two_ticks), "actual:   1 matching call");
}

VF_TEST(waiting_is_an_assertion) {
    VF_LENIENT(tick_mock);
    tick(0);
    VF_ASSERT_CALLED_WITHIN(tick_mock, 1, 1);
}

VF_TEST(an_order_is_an_assertion) {
    VF_LENIENT(tick_mock);
    tick(0);
    VF_ASSERT_IN_ORDER(VF_CALLS(tick_mock));
}

VF_TEST(no_other_calls_is_an_assertion) { no_other_ticks(); }

VF_TEST(a_mock_in_a_freed_ones_place_has_its_own_place_in_the_order) {
    VF_LENIENT(tick_mock);
    tick(0);
    for (int round = 0; round < 3; round++) {
        MOCK_CAMERA;
        camera_send(cam, NULL, 0);
        VF_ASSERT_IN_ORDER(VF_CALLS(tick_mock), VF_CALLS(mock->send));
        camera_mock_free(mock);
    }
}
