/* Cases at the borders of the engine's buffers and short cuts. */
#include "camera.h"
#include "verdict.h"

VF_SUITE("unit.mock.edges");

VF_MOCK_STATIC(int, twice, (int, number));
VF_MOCK_PRINTF(void, note_line, (int, level));

static int doubled(int number) { return 2 * number; }

VF_TEST(formatted_text_of_every_length_is_whole) {
    for (int length = 1; length < 1100; length++) {
        note_line(0, "%0*d", length, 7);
        VF_ASSERT_EQ(VF_LAST_CALL(note_line_mock).text, vf_format("%0*d", length, 7));
    }
}

VF_TEST(an_expected_call_that_a_function_answers_is_accounted_for) {
    VF_EXPECT(twice_mock, .does = doubled);
    VF_ASSERT_EQ(twice(4), 8);
    VF_ASSERT_NO_OTHER_CALLS();
}

VF_TEST(a_stub_on_another_parameter_hides_no_older_one) {
    MOCK_CAMERA;
    VF_STUB(mock->zoom, .when.level = VF_EQ(1), .returns = 10);
    VF_STUB(mock->zoom, .when.ticks = VF_EQ(1), .returns = 20);
    VF_ASSERT_EQ(camera_zoom(cam, 1, 0), 10);
    VF_ASSERT_EQ(camera_zoom(cam, 0, 1), 20);
}

VF_TEST(checks_that_differ_only_deep_inside_have_their_own_answers) {
    VF_STUB(twice_mock, .does = doubled);
    for (int i = 0; i < 100; i++) twice(i);
    for (int round = 0; round < 3; round++) {
        VF_ASSERT_CALLED(twice_mock, 90, .number = VF_NOT(VF_LT(10)));
        VF_ASSERT_CALLED(twice_mock, 80, .number = VF_NOT(VF_LT(20)));
        VF_ASSERT_CALLED(twice_mock, 97, .number = VF_NOT(VF_NEAR(5, 1)));
        VF_ASSERT_CALLED(twice_mock, 95, .number = VF_NOT(VF_NEAR(5, 2)));
    }
}

VF_TEST(a_null_text_differs_from_every_text) {
    MOCK_CAMERA;
    VF_STUB(mock->save, .returns = 0);
    camera_save(cam, NULL);
    VF_ASSERT_CALLED(mock->save, 0, .path = VF_EQ(""));
    VF_ASSERT_CALLED(mock->save, 1, .path = VF_NE(""));
}

VF_TEST(freeing_a_mock_gives_its_history_back) {
    vf_limit_history(100000);
    for (int i = 0; i < 100; i++) {
        MOCK_CAMERA;
        for (int call = 0; call < 100; call++) camera_move_to(cam, (vec3){0});
        VF_ASSERT_CALLED(mock->move_to, 100);
        camera_mock_free(mock);
    }
}

// clang-format off
FAILS(freeing_one_mock_keeps_the_expectations_of_another, "was not met", MOCK_CAMERA;
      VF_EXPECT(mock->move_to); VF_EXPECT(twice_mock, .returns = 0);
      camera_move_to(cam, (vec3){0}); camera_mock_free(mock))
FAILS(forwarding_to_a_missing_method, "camera.zoom(self = #1, level = 0, ticks = 0)", static const camera_impl empty = {0};
      camera_mock *spy = camera_spy_new(&empty);
      VF_STUB(spy->zoom, .forwards = true); camera_zoom(camera_create_custom(1, &spy->impl), 0, 0))
// clang-format on
