/* VF_EXPECT, and which calls fail when nothing answers them. */
#include <limits.h>

#include "camera.h"
#include "verdict.h"

VF_SUITE("unit.mock.expectations");

VF_MOCK_STATIC(void, put, (char, c));
VF_MOCK_STATIC(int, get);
VF_MOCK_STATIC(void, trace, (int, level));

static void expect_text(const char *text) {
    while (*text) VF_EXPECT(put_mock, .when.c = VF_EQ(*text++));
}

static void put_text(const char *text) {
    while (*text) put(*text++);
}

static int get_seven(void) { return 7; }

// clang-format off
PASSES(calls_in_their_order, expect_text("hello"); put_text("hello"); VF_ASSERT_NO_OTHER_CALLS())
FAILS(doubled_calls, CHAR_MIN < 0 ? "c is 104 'h', wanted 101 'e'\n    the calls before it:\n      put(c = 104 'h')\n"
                                  : "c is 104 (0x68) 'h', wanted 101 (0x65) 'e'",
      expect_text("hello"); put_text("hheellllloo"))
FAILS(a_call_after_the_last, "no more calls were expected", expect_text("hi"); put_text("hii"))
FAILS(a_missing_call, "was not met: it got 0 of 1 calls\n    nor were the 1 after it\n    the last calls were:",
      expect_text("hey"); put_text("h"))
FAILS(a_swap_across_mocks, "get() was not expected\n    expected next:",
      VF_EXPECT(put_mock); VF_EXPECT(get_mock); get(); put('a'))
FAILS(a_stray_void_call, "ignore it with VF_STUB", expect_text("a"); trace(1); put('a'))
PASSES(a_stub_ignores_a_function, expect_text("ab"); VF_STUB(trace_mock); put('a'); trace(1); put('b'))
PASSES(an_expectation_comes_before_a_stub,
       VF_STUB(get_mock, .times = 1, .returns = 1); VF_EXPECT(get_mock, .times = 2, .returns = 2);
       VF_ASSERT_EQ(get(), 2); VF_ASSERT_EQ(get(), 2); VF_ASSERT_EQ(get(), 1))
FAILS(too_few_times, "it got 1 of 2 calls", VF_EXPECT(get_mock, .times = 2); get())
PASSES(no_times_is_no_call, VF_EXPECT(get_mock, .times = 0); expect_text("a"); put('a'))
FAILS(no_times_is_still_strict, "was not expected", VF_EXPECT(get_mock, .times = 0); trace(1))
FAILS(no_times_forbids_what_a_stub_would_answer, "is forbidden", VF_STUB(trace_mock); VF_EXPECT(trace_mock, .times = 0); trace(1))
FAILS(each_result_is_expected, "it got 2 of 3 calls", VF_EXPECT(get_mock, VF_RETURNS_EACH(1, 2, 3)); get(); get())
PASSES(an_expectation_may_wait, VF_STUB(get_mock, .returns = 1); VF_EXPECT(get_mock, .after = 1, .returns = 2);
       VF_ASSERT_EQ(get(), 1); VF_ASSERT_EQ(get(), 2))
PASSES(calls_before_the_first_are_not_strict, trace(1); expect_text("a"); put('a'))

PASSES(a_spy_goes_on, VF_SPY(get_mock, get_seven); expect_text("a"); VF_ASSERT_EQ(get(), 7); put('a'))
PASSES(a_lenient_member_gives_zeroes, VF_LENIENT(get_mock); expect_text("a"); VF_ASSERT_EQ(get(), 0); put('a'))
FAILS(a_spy_with_an_expectation, "was not expected",
      VF_SPY(get_mock, get_seven); VF_EXPECT(get_mock, .forwards = true); VF_ASSERT_EQ(get(), 7); get())
FAILS(a_lenient_member_with_an_expectation, "was not expected", VF_LENIENT(get_mock); VF_EXPECT(get_mock); get(); get())
FAILS(a_stray_dispose, "camera.dispose(self = #7) was not expected", MOCK_CAMERA; expect_text("a"); put('a'); camera_dispose(cam))
PASSES(a_stubbed_dispose, MOCK_CAMERA; VF_STUB(mock->dispose); expect_text("a"); VF_ASSERT_OK(camera_dispose(cam)); put('a'))
PASSES(a_lenient_dispose, MOCK_CAMERA; VF_LENIENT(mock); expect_text("a"); VF_ASSERT_OK(camera_dispose(cam)); put('a'))
PASSES(a_name_is_never_stray, MOCK_CAMERA; expect_text("a"); VF_ASSERT_EQ(camera_name(cam), ""); put('a'))
FAILS(a_default_excuses_no_doubled_call, "the call is one too many for ",
      VF_STUB(put_mock); expect_text("a"); put_text("xaxa"))
FAILS(a_default_excuses_no_early_call, "the call is too early for ", VF_STUB(put_mock); expect_text("ab"); put_text("bab"))
PASSES(a_later_stub_excuses_both, expect_text("ab"); VF_STUB(put_mock); put_text("baab"))
FAILS(a_prohibition_comes_before_an_expectation, "is forbidden",
      VF_EXPECT(put_mock, .times = 2); VF_STUB(put_mock, .when.c = VF_EQ('x'), .times = 0); put_text("xa"))
FAILS(a_stub_that_never_leaves, "never answered, so no call left by it",
      VF_STUB(get_mock, .leaves = true); VF_STUB(trace_mock, .leaves = true); VF_ASSERT_LEAVES(trace(1)))
FAILS(freeing_a_mock_checks_its_expectations, "VF_EXPECT(mock->save) was not met",
      MOCK_CAMERA; VF_EXPECT(mock->save); camera_mock_free(mock); VF_ASSERT(vf_test_failed()); expect_text("a"); put('a'))

FAILS(a_void_call_past_its_times, "trace(level = 1) is not one of the calls that .times allows",
      VF_STUB(trace_mock, .times = 1); trace(1); trace(1))
FAILS(another_void_call_beside_its_times, "level is 9, wanted 1",
      VF_STUB(trace_mock, .when.level = VF_EQ(1), .times = 1); trace(1); trace(9))
PASSES(a_standing_stub_lifts_the_limit, VF_STUB(trace_mock, .times = 1); VF_STUB(trace_mock); trace(1); trace(1))
FAILS(a_forbidden_call, "is forbidden by VF_STUB(trace_mock, .times = 0)", VF_STUB(trace_mock, .times = 0); trace(1))
FAILS(a_forbidden_call_beside_a_stub, "is forbidden",
      VF_SPY(get_mock, get_seven); VF_STUB(get_mock, .times = 0); VF_STUB(get_mock, .returns = 1); get())
PASSES(a_call_that_is_not_forbidden, VF_STUB(trace_mock, .when.level = VF_EQ(9), .times = 0); VF_STUB(trace_mock); trace(1))
FAILS(an_error_that_never_comes, "its .after let 1 of 2 matching calls go by",
      VF_LENIENT(get_mock); VF_STUB(get_mock, .after = 2, .returns = -1); get())
FAILS(an_error_that_just_fails_to_come, "never answered",
      VF_LENIENT(get_mock); VF_STUB(get_mock, .after = 1, .returns = -1); get())

PASSES(forgotten_stubs_are_gone, VF_STUB(get_mock, .returns = 1); get(); VF_FORGET_STUBS(get_mock);
       VF_LENIENT(get_mock); VF_ASSERT_EQ(get(), 0); VF_ASSERT_CALLED(get_mock, 2))
PASSES(forgotten_stubs_set_no_limit, VF_STUB(trace_mock, .times = 1); trace(1); VF_FORGET_STUBS(trace_mock); trace(1))
FAILS(forgetting_checks_the_stubs, "was not used up", VF_STUB(get_mock, .times = 1); VF_FORGET_STUBS(get_mock))
FAILS(forgetting_checks_the_expectations, "was not met", VF_EXPECT(get_mock); VF_FORGET_STUBS(get_mock))

FAILS(other_calls_of_any_mock, "2 calls:\n      camera.move_to(self = #7,",
      MOCK_CAMERA; camera_move_to(cam, (vec3){0}); put('a'); trace(1); VF_ASSERT_CALLED(put_mock, 1); VF_ASSERT_NO_OTHER_CALLS())
FAILS(a_failure_shows_an_idle_stub, "never answered\n    the nearest call:\n      [1] camera.zoom(self = #7, level = 1, ticks = 3) -> 0: ticks is 3, wanted 2\n",
      MOCK_CAMERA; VF_LENIENT(mock); VF_STUB(mock->zoom, .when.level = VF_EQ(1), .when.ticks = VF_EQ(2), .returns = 1);
      camera_zoom(cam, 0, 0); VF_ASSERT_EQ(camera_zoom(cam, 1, 3), 1))
// clang-format on

VF_TEST(an_expectation_is_an_assertion) {
    expect_text("a");
    put('a');
}

VF_TEST(a_forbidding_stub_is_an_assertion) { VF_STUB(put_mock, .times = 0); }

VF_TEST(an_error_path_may_skip_expected_calls, .sweep = true) {
    VF_STUB(get_mock, .fault = true, .returns = -1);
    VF_EXPECT(get_mock, .returns = 1);
    expect_text("ab");
    if (get() > 0) put('a');
    put('b');
}

static int doubled(camera self, int level, uint64_t ticks) {
    (void)self, (void)ticks;
    return 2 * level;
}

VF_TEST(an_expected_call_that_a_function_answers_is_accounted_for) {
    MOCK_CAMERA;
    VF_EXPECT(mock->zoom, .does = doubled);
    VF_ASSERT_EQ(camera_zoom(cam, 4, 0), 8);
    VF_ASSERT_NO_OTHER_CALLS();
}

// clang-format off
FAILS(freeing_one_mock_keeps_the_expectations_of_another, "was not met", MOCK_CAMERA;
      VF_EXPECT(mock->move_to); camera_mock *other = camera_mock_new(); VF_EXPECT(other->move_to);
      camera_move_to(cam, (vec3){0}); camera_mock_free(mock))
FAILS(forwarding_to_a_missing_method, "camera.zoom(self = #1, level = 0, ticks = 0)", static const camera_impl empty = {0};
      camera_mock *spy = camera_spy_new(&empty);
      VF_STUB(spy->zoom, .forwards = true); camera_zoom(camera_create_custom(1, &spy->impl), 0, 0))
// clang-format on
