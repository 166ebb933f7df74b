/* How failures print calls, arguments and the stubs that did not answer. */
#include <errno.h>
#include <string.h>
#include <wchar.h>

#include "camera.h"
#include "support/count.h"
#include "support/failure.h"
#include "verdict.h"

VF_SUITE("unit.mock.reports");

typedef struct {
    int x, y;
} spot;
typedef struct {
    spot from, to;
    unsigned char bytes[2];
    char code[4];
} trip;
VF_STRUCT(spot, x, y);
VF_STRUCT(trip, (spot, from), (spot, to), bytes, code);

typedef struct {
    float a, b;
} two_floats;
typedef struct {
    two_floats from, to;
    char rest[8];
} other_trip;
typedef spot two_spots[2];

VF_MOCK_STATIC(int, step, (int, a), (int, b));
VF_MOCK_STATIC(void, tick, (int, n));
VF_MOCK_STATIC(void, glyph, (char, c), (signed char, number));
VF_MOCK_STATIC(void, travel, (trip, value), (const trip *, marked, VF_POINTEE));
VF_MOCK_STATIC(void, join, (const two_spots *, ends, VF_POINTEE));
VF_MOCK_STATIC(void, sample, (const int *, items, VF_COUNTED(count)), (int, count), (double, gain));
VF_MOCK_STATIC(void, outputs, (int *, a), (char *, buffer), (size_t, room));
VF_MOCK_STATIC(void, label, (const char *, text, VF_STRING));
VF_MOCK_PRINTF(void, whisper, (int, level));

static void ticks(int count) {
    for (int n = 0; n < count; n++) tick(n);
}

static void steps(int count) {
    VF_LENIENT(step_mock);
    for (int n = 0; n < count; n++) step(n, n);
}

static bool never(const void *argument, void *context) {
    return (void)argument, (void)context, false;
}

// clang-format off
FAILS(a_number_for_a_struct, "doesn't fit value, which is a struct", VF_STUB(travel_mock, .when.value = VF_EQ(1)))
FAILS(a_number_for_chars, "compare it with text", VF_STUB(travel_mock, .when.value = VF_FIELD(trip, code, VF_EQ(1))))
FAILS(bytes_of_another_size, "the array has another size", VF_STUB(travel_mock, .when.value = VF_FIELD(trip, bytes, VF_BYTES_EQ("abc", 3))))
FAILS(text_for_numbers, "mark it VF_STRING or VF_BYTES", VF_STUB(sample_mock, .when.items = VF_CONTAINS("a")))
FAILS(two_matchers_for_one_pointee, "VF_POINTS_TO takes one matcher", MOCK_CAMERA; VF_STUB(mock->aim, .when.speed = VF_POINTS_TO(VF_GT(1), VF_LT(5))))
FAILS(a_field_of_an_array, "match an array with VF_EQ_AS or VF_WHERE", VF_STUB(join_mock, .when.ends = VF_FIELD(spot, x, VF_EQ(1))))
FAILS(a_real_for_a_nested_integer, "of another type", VF_STUB(travel_mock, .when.value = VF_FIELD(other_trip, to.b, VF_EQ(1))))
FAILS(an_inexact_double, "no double has exactly that value", VF_STUB(sample_mock, .when.gain = VF_EQ(INT64_MAX)))
FAILS(a_negative_size_to_write, "VF_WRITES was given a negative size for buffer", VF_STUB(outputs_mock, VF_WRITES(buffer, "a", -1)))
FAILS(nothing_to_fill_with, "VF_FILLS was given NULL for buffer", VF_STUB(outputs_mock, VF_FILLS(buffer, room, NULL, 1)))
FAILS(a_pointer_is_named_as_one, "anything but one where marked->to.x is 0", travel((trip){0}, &(trip){0}); VF_ASSERT_CALLED(travel_mock, 1, .marked = VF_NOT(VF_FIELD(trip, to.x, VF_EQ(0)))))
FAILS(two_bad_counts, "but is -2\n    .times must be", VF_STUB(tick_mock, .times = -1, .after = -2))

FAILS(anything_is_named, "anything and 2", tick(1); VF_ASSERT_CALLED(tick_mock, 1, .n = VF_EITHER(VF_EQ(3), VF_ALL_OF(VF_ANYTHING, VF_EQ(2)))))
FAILS(a_wanted_struct_is_shown, "value.from is {.x = 0, .y = 0}, wanted {.x = 1, .y = 2}; they differ in x",
      travel((trip){0}, NULL); VF_ASSERT_CALLED(travel_mock, 1, .value = VF_FIELD(trip, from, VF_EQ_AS(spot, {1, 2}))))
FAILS(a_wanted_pointee_is_named, "*marked is {.from", travel((trip){0}, &(trip){0}); VF_ASSERT_CALLED(travel_mock, 1, .marked = VF_EQ_AS(trip, {.code = "a"})))
FAILS(a_wanted_value_is_no_pointer, "wanted anything but one where value.to.x is 0", travel((trip){0}, NULL); VF_ASSERT_CALLED(travel_mock, 1, .value = VF_NOT(VF_FIELD(trip, to.x, VF_EQ(0)))))
FAILS(only_a_printable_char_is_quoted, "' ', number = 97)\n", glyph(' ', 'a'); VF_ASSERT_CALLED(glyph_mock, 0))
FAILS(no_items_are_empty_braces, "items = {}, count = 0", sample((int[]){1}, 0, 0); VF_ASSERT_CALLED(sample_mock, 0))
FAILS(only_the_first_items_are_shown, ", ...}, count = 40", sample((int[40]){0}, 40, 0); VF_ASSERT_CALLED(sample_mock, 0))
FAILS(a_large_handle_is_in_hex, sizeof(vf_handle) > 4 ? "self = #0xffffffffffffffff" : "self = #4294967295",
      MOCK_CAMERA; camera_move_to(camera_create_custom((vf_handle)-1, &mock->impl), (vec3){0}); VF_ASSERT_CALLED(mock->move_to, 0))

FAILS(a_forbidden_call_shows_those_before, "the calls before it:\n      tick(n = 0)\n      tick(n = 1)\n", VF_STUB(step_mock, .times = 0); ticks(2); step(1, 1))
FAILS(a_call_in_excess_says_how_to_allow_it, "to allow other calls too", VF_STUB(tick_mock, .times = 1); ticks(2))
FAILS(an_unexpected_call_shows_the_closest_stub, "the stubs that came closest:", VF_EXPECT(step_mock); VF_STUB(tick_mock, .when.n = VF_EQ(5)); tick(1))
FAILS(an_unmet_expectation_says_that_nothing_came, "calls\n    step was never called\n", VF_EXPECT(step_mock))
FAILS(an_unmet_stub_shows_a_match_amid_many_calls, "[50] step(a = 50", VF_STUB(step_mock, .when.a = VF_EQ(50), .times = 2); steps(100))
FAILS(the_nearest_of_very_many_calls_may_be_the_last, "the nearest call:\n      [29999] step(",
      VF_STUB(step_mock, .when.a = VF_EQ(29999), .when.b = VF_EQ(-1)); steps(30000); vf_fail("on purpose"))
FAILS(a_freed_mock_shows_its_idle_stub, "never answered", MOCK_CAMERA; VF_STUB(mock->zoom); vf_record_failure(NULL, "on purpose"); camera_mock_free(mock))
FAILS(a_full_history_says_how_to_raise_the_limit, "raise the limit with vf_limit_history", vf_limit_history(1); ticks(100000))
// clang-format on

static const char *report_of(void (*scene)(void)) {
    const vf_outcome *outcome = outcome_of(scene);
    VF_ASSERT(outcome->failed);
    return outcome->report;
}

static void print_odd_chars(void) {
    glyph('\x1f', 0), glyph('\x7f', 0);
    VF_ASSERT_CALLED(glyph_mock, 0);
}

VF_TEST(a_control_character_is_only_a_number) { VF_ASSERT_LACKS(report_of(print_odd_chars), "'"); }

static void call_against_another_expectation(void) {
    VF_EXPECT(step_mock, .when.a = VF_EQ(5));
    VF_EXPECT(tick_mock, .when.n = VF_EQ(7));
    ticks(3);
}

VF_TEST(only_the_first_unexpected_call_is_news) {
    const char *report = report_of(call_against_another_expectation);
    VF_ASSERT_EQ(count_of(report, "was not expected"), 1);
    VF_ASSERT(!strstr(report, "wanted") && !strstr(report, "closest"), "%s", report);
    VF_ASSERT(!strstr(report, "calls before it") && !strstr(report, "ignore it"), "%s", report);
}

static int calls_to_make;

static void miss_the_last_expectation(void) {
    VF_STUB(tick_mock);
    ticks(calls_to_make);
    VF_EXPECT(step_mock);
}

VF_TEST(an_unmet_expectation_shows_the_last_few_calls) {
    size_t most = 0;
    for (calls_to_make = 1; calls_to_make < 14; calls_to_make++) {
        const char *report = report_of(miss_the_last_expectation);
        const size_t shown = count_of(report, "      tick(");
        VF_ASSERT_CONTAINS(report, vf_format("      tick(n = %d)\n", calls_to_make - 1));
        VF_ASSERT_EQ(count_of(report, "      ...\n"), shown < (size_t)calls_to_make);
        VF_ASSERT(shown == (size_t)calls_to_make || shown == most);
        VF_ASSERT_LACKS(report, "nor were");
        most = shown;
    }
}

static void get_stuck_after_a_failure(void) {
    ticks(30000);
    vf_record_failure(NULL, "on purpose");
    for (calls_to_make = 0; calls_to_make < 100000; calls_to_make++) tick(0);
}

VF_TEST(a_failed_test_gets_ten_thousand_more_calls) {
    const char *report = report_of(get_stuck_after_a_failure);
    VF_ASSERT(calls_to_make >= 10000 && calls_to_make < 30000, "%d", calls_to_make);
    VF_ASSERT_LACKS(report, "vf_limit_history");
}

static void leave_many_stubs_idle(void) {
    for (int n = 0; n < 20; n++) VF_STUB(tick_mock, .when.n = VF_WHERE(never));
    tick(0);
    vf_fail("on purpose");
}

static void leave_a_stub_idle_and_pass(void) {
    VF_STUB(tick_mock, .when.n = VF_EQ(1));
    VF_ASSERT_CALLED(tick_mock, 0);
}

VF_TEST(idle_stubs_are_shown_only_for_a_failure_and_only_a_few) {
    VF_ASSERT_EQ(count_of(report_of(leave_many_stubs_idle), "never answered"), 5);
    VF_ASSERT_EQ(outcome_of(leave_a_stub_idle_and_pass)->report, "");
}

static int errno_after_whisper;

static void whispers_a_surrogate(void) {
    errno = EDOM;
    whisper(0, "%ls", (wchar_t[]){0xD800, 0});
    errno_after_whisper = errno;
}

VF_TEST(a_format_that_cannot_be_made_fails_and_errno_stays) {
#ifndef __linux__
    vf_skip("this printf may take any wide character");
#endif
    VF_ASSERT_CONTAINS(outcome_of(whispers_a_surrogate)->report, "whisper cannot format \"%ls\"");
    VF_ASSERT_EQ(errno_after_whisper, EDOM);
}

VF_TEST(a_text_starts_with_itself_and_null_starts_with_nothing) {
    label("abc"), label(NULL);
    VF_ASSERT_CALLED(label_mock, 1, .text = VF_STARTS_WITH("abc"));
    VF_ASSERT_CALLED(label_mock, 1, .text = VF_STARTS_WITH(""));
}

static bool is_at(const void *argument, void *place) { return argument == place; }

VF_TEST(a_predicate_gets_the_callers_object_in_a_stub_and_in_a_check) {
    trip mine = {0};
    VF_STUB(travel_mock, .when.marked = VF_WHERE(is_at, &mine), .times = 1);
    travel(mine, &mine);
    VF_ASSERT_CALLED(travel_mock, 1, .marked = VF_WHERE(is_at, &mine));
}

static void miss_a_field_among_many_calls(void) {
    VF_STUB(travel_mock, .when.marked = VF_FIELD(trip, to.x, VF_EQ(7)), .times = 2);
    VF_STUB(travel_mock);
    for (int x = -50; x < 50; x++) travel((trip){0}, &(trip){.to.x = x});
}

VF_TEST(an_unmet_stub_on_a_field_shows_the_call_that_matched) {
    const char *report = report_of(miss_a_field_among_many_calls);
    VF_ASSERT_CONTAINS(report, "[57] travel(");
    VF_ASSERT_LACKS(report, "[56] travel(");
}

VF_TEST(a_check_of_every_mock_is_an_assertion) { VF_ASSERT_NO_OTHER_CALLS(); }

VF_TEST(a_stub_leaves_errno_alone_when_it_writes) {
    int out = 0;
    VF_STUB(outputs_mock, VF_SETS(a, 1));
    errno = EDOM;
    outputs(&out, NULL, 0);
    VF_ASSERT(out == 1 && errno == EDOM);
}

VF_TEST(many_different_checks_keep_their_own_answers) {
    const char *long_text = vf_format("%500d", 1), *other = vf_format("%500d", 2);
    steps(100);
    for (int i = 0; i < 100; i++) label(i < 30 ? long_text : other);
    for (int round = 0; round < 3; round++) {
        for (int n = 0; n < 30; n++) {
            VF_ASSERT_CALLED(step_mock, round + 1, .a = VF_EQ(n));
            VF_ASSERT_CALLED(step_mock, 1, .b = VF_EQ(n));
            VF_ASSERT_CALLED(step_mock, 1, .a = VF_EQ(n), .b = VF_EQ(n));
            VF_ASSERT_CALLED(step_mock, n * (round + 1), .a = VF_LT(n));
        }
        VF_ASSERT_CALLED(label_mock, 30, .text = VF_EQ(long_text));
        VF_ASSERT_CALLED(label_mock, 70, .text = VF_EQ(other));
        VF_ASSERT_CALLED(step_mock, 98,
                         .b = VF_ALL_OF(VF_NOT(VF_EITHER(VF_EQ(1), VF_EQ(2))), VF_GE(0)));
        VF_ASSERT_CALLED(
            step_mock, 0,
            .b = VF_ALL_OF(VF_NOT(VF_EITHER(VF_EQ(1), VF_EQ(2), VF_LT(1000))), VF_GE(0)));
        for (int n = 0; n < 30; n++) step(n, -1);
    }
}

VF_TEST(an_error_path_meets_the_expectation_that_fits_it, .sweep = true) {
    VF_STUB(step_mock, .fault = true, .returns = -1);
    VF_EXPECT(step_mock, .when.a = VF_EQ(0), .returns = 0);
    VF_EXPECT(label_mock);
    VF_EXPECT(tick_mock, .when.n = VF_EQ(1));
    VF_EXPECT(step_mock, .when.a = VF_EQ(9), .returns = 9);
    VF_EXPECT(step_mock, .when.a = VF_EQ(8), .returns = 8);
    const bool has_stepped = step(0, 0) == 0;
    vf_faults_pause();
    if (has_stepped) label("done"), tick(1), step(9, 0);
    VF_ASSERT_EQ(step(8, 0), 8);
    vf_faults_resume();
}
