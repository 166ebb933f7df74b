/* Misuse that only warnings would catch, or nothing. It ends the test, on its line. */
#include <math.h>
#include <string.h>

#include <vfake/check/expectation.h>

#include "camera.h"
#include "support/failure.h"

VF_SUITE("unit.mock.misuse");

#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wint-conversion"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

VF_MOCK_FUNCTION(void, plot, (const int[2], pair, VF_POINTEE), (char **, label, VF_POINTEE),
                 (double, scale), (vf_resource, any));

typedef struct {
    vf_handle handle;
} bare_handle;
typedef struct {
    char text[sizeof(vf_resource)];
} label;
VF_MOCK_FUNCTION(void, weigh, (bare_handle, one), (label, letters));

static void assert_refused(void (*misuse)(void), const char *message) {
    const char *report = failure_of(misuse);
    VF_ASSERT_CONTAINS(report, "misuse.c:");
    VF_ASSERT_CONTAINS(report, message);
    VF_ASSERT(!strstr(report, "went on") && !strstr(report, "called") && !strstr(report, "panic"),
              "%s", report);
}

#define MISUSE(name, message, ...)    \
    static void commit_##name(void) { \
        MOCK_CAMERA;                  \
        __VA_ARGS__;                  \
        vf_fail("the test went on");  \
    }                                 \
    VF_TEST(name) { assert_refused(commit_##name, message); }

static bool accept(const void *argument, void *context) { return argument != context; }

static int load_nothing(camera self, const char *path) { return self.impl && path; }

// NOLINTBEGIN(performance-no-int-to-ptr)
MISUSE(plain_value, "level was given a plain value: write VF_EQ",
       VF_STUB(mock->zoom, .when.level = 3))
// NOLINTEND(performance-no-int-to-ptr)
MISUSE(plain_zero, "a plain 0", VF_STUB(mock->zoom, .when.ticks = VF_EQ(1), .when.level = 0))
MISUSE(plain_zero_in_braces, "a plain 0",
       VF_STUB(mock->zoom, .when = {.ticks = VF_EQ(1), .level = 0}))
MISUSE(plain_null_in_a_check, "a plain 0", VF_ASSERT_CALLED(mock->save, 0, .path = NULL))
MISUSE(unnamed_matcher, "needs a name", VF_ASSERT_CALLED(mock->save, 0, VF_ANYTHING))
MISUSE(negative_times, ".times must be a whole number, 0 or more, but is -1",
       VF_STUB(mock->zoom, .times = -1))
MISUSE(returns_and_does, ".returns would be ignored",
       VF_STUB(mock->load, .returns = 0, .does = load_nothing))
MISUSE(text_for_a_number, "doesn't fit level, which is a number",
       VF_STUB(mock->zoom, .when.level = VF_EQ("3")))
MISUSE(number_for_text, "doesn't fit path, which is text",
       VF_STUB(mock->save, .when.path = VF_EQ(3)))
MISUSE(number_for_a_struct, "a struct with VF_EQ_AS", VF_STUB(mock->move_to, .when.to = VF_EQ(0)))
MISUSE(handle_for_self, "a resource with VF_SAME", VF_STUB(mock->save, .when.self = VF_EQ(7)))
MISUSE(bytes_for_a_struct, "padding", VF_STUB(mock->move_to, .when.to = VF_BYTES_EQ("", 1)))
MISUSE(bytes_for_a_struct_pointee, "padding",
       VF_STUB(mock->aim, .when.at = VF_BYTES_EQ(&(vec3){0}, 12)))
MISUSE(text_for_an_unmarked_pointer, "mark it VF_STRING or VF_BYTES",
       VF_STUB(mock->read, .when.buffer = VF_EQ("a")))
MISUSE(contains_for_a_number, "are for text", VF_STUB(mock->zoom, .when.level = VF_CONTAINS("3")))
MISUSE(contains_null, "was given NULL", VF_STUB(mock->save, .when.path = VF_CONTAINS(NULL)))
MISUSE(near_for_text, "VF_NEAR is for numbers", VF_STUB(mock->save, .when.path = VF_NEAR(1, 1)))
MISUSE(same_for_a_number, "VF_SAME is for resources",
       VF_STUB(mock->zoom, .when.level = VF_SAME(cam)))
MISUSE(greater_than_null, "less or greater than NULL", VF_STUB(mock->read, .when.buffer = VF_GT(0)))
MISUSE(double_for_a_float, "write it with an f", VF_STUB(mock->expose, .when.seconds = VF_EQ(0.1)))
MISUSE(not_a_number, "NaN", VF_STUB(mock->expose, .when.seconds = VF_EQ(NAN)))
MISUSE(unmarked_pointee, "marked VF_POINTEE",
       VF_STUB(mock->measure, .when.width = VF_POINTS_TO(VF_EQ(1))))
MISUSE(unmarked_text_afterwards, "mark it VF_STRING",
       VF_ASSERT_CALLED(mock->load, 0, .path = VF_EQ("a")))
MISUSE(unmarked_predicate_afterwards, "mark it VF_POINTEE",
       VF_CALL_COUNT(mock->read, .buffer = VF_WHERE(accept)))
MISUSE(fills_from_null, "VF_FILLS was given NULL",
       VF_STUB(mock->read, VF_FILLS(buffer, room, NULL, 1)))
MISUSE(waiting_for_nothing, "must be more than 0", VF_ASSERT_CALLED_WITHIN(mock->save, 0, 1))
MISUSE(copied_mock, "not a copy", camera_mock copy = *mock; VF_STUB(copy.save))
MISUSE(zeroed_mock, "no live mock", static camera_mock zeroed; VF_ASSERT_NO_OTHER_CALLS(&zeroed))
MISUSE(waiting_no_time, "must be more than 0", VF_ASSERT_CALLED_WITHIN(mock->save, 1, 0))
MISUSE(waiting_with_a_misfit, "doesn't fit",
       VF_ASSERT_CALLED_WITHIN(mock->save, 1, 0.01, .path = VF_EQ(3)))
MISUSE(counting_with_a_misfit, "doesn't fit", VF_ASSERT_CALLED(mock->save, 1, .path = VF_EQ(3)))
MISUSE(ordering_with_a_misfit, "doesn't fit",
       VF_ASSERT_IN_ORDER(VF_CALLS(mock->save, .path = VF_EQ(3))))
MISUSE(unnamed_option, "needs a name", VF_STUB(mock->zoom, .times = 1, 2))
MISUSE(fractional_after, ".after must be a whole number, 0 or more, but is 1.5",
       VF_STUB(mock->zoom, .after = 1.5))
MISUSE(every_time_in_a_stub, "for VF_EVERY_TIME, leave .times out of a stub",
       VF_STUB(mock->zoom, .times = VF_EVERY_TIME))
MISUSE(times_that_wrapped_round, ".times must be a whole number",
       VF_STUB(mock->zoom, .times = SIZE_MAX))
MISUSE(fills_a_negative_size, "a negative size for buffer",
       VF_STUB(mock->read, VF_FILLS(buffer, room, "", SIZE_MAX)))
MISUSE(spy_on_null, "the function to spy on is NULL", VF_SPY(mock->load, NULL))
MISUSE(null_predicate, "VF_WHERE was given NULL", VF_STUB(mock->zoom, .when.level = VF_WHERE(NULL)))
MISUSE(negative_tolerance, "tolerance must be 0 or more",
       VF_STUB(mock->zoom, .when.level = VF_NEAR(1, -1)))
MISUSE(near_nan, "NaN", VF_STUB(mock->zoom, .when.level = VF_NEAR(NAN, 1)))
MISUSE(fraction_for_an_integer, "no integer has that value",
       VF_STUB(mock->zoom, .when.level = VF_EQ(0.5)))
MISUSE(unequal_to_a_double, "write it with an f", VF_STUB(mock->expose, .when.seconds = VF_NE(0.1)))
MISUSE(resource_for_a_number, "a resource with VF_SAME",
       VF_STUB(plot_mock, .when.any = VF_NEAR(1, 1)))
MISUSE(real_for_a_pointer, "compare it with a pointer",
       VF_STUB(mock->read, .when.buffer = VF_EQ(0.0)))
MISUSE(same_as_zeroes, "a zeroed resource", VF_STUB(mock->save, .when.self = VF_SAME((camera){0})))
MISUSE(text_for_a_pointee, "mark it VF_STRING or VF_BYTES",
       VF_STUB(mock->aim, .when.speed = VF_CONTAINS("a")))
MISUSE(bytes_from_null, "VF_BYTES_EQ was given NULL",
       VF_STUB(mock->send, .when.data = VF_BYTES_EQ(NULL, 1)))
MISUSE(bytes_of_a_negative_size, "a negative size",
       VF_STUB(mock->send, .when.data = VF_BYTES_EQ("", -1)))
MISUSE(bytes_with_a_strings_end, "leave out the NUL",
       VF_STUB(mock->save, .when.path = VF_BYTES_EQ("a", sizeof "a")))
MISUSE(bytes_of_another_size, "has another size",
       VF_STUB(plot_mock, .when.pair = VF_BYTES_EQ("abc", 3)))
MISUSE(points_to_an_array, "match an array with",
       VF_STUB(plot_mock, .when.pair = VF_POINTS_TO(VF_EQ(1))))
MISUSE(points_to_text, "match it in a stub",
       VF_CALL_COUNT(plot_mock, .label = VF_POINTS_TO(VF_EQ("a"))))
MISUSE(points_to_a_struct, "a struct with VF_EQ_AS",
       VF_STUB(mock->aim, .when.at = VF_POINTS_TO(VF_EQ(1))))
MISUSE(points_to_twice, "doesn't fit *speed",
       VF_STUB(mock->aim, .when.speed = VF_POINTS_TO(VF_POINTS_TO(VF_EQ(1)))))
MISUSE(points_to_for_a_number, "marked VF_POINTEE",
       VF_STUB(mock->zoom, .when.level = VF_POINTS_TO(VF_EQ(1))))
MISUSE(used_copy_of_a_mock, "not a copy", VF_LENIENT(mock); camera_mock copy = *mock;
       (void)VF_CALL(copy.save, 0))
MISUSE(spy_on_a_zeroed_mock, "no live mock", static camera_mock zeroed;
       VF_SPY(zeroed.load, load_nothing))
MISUSE(member_of_a_zeroed_mock, "no live mock", static camera_mock zeroed; VF_LENIENT(zeroed.load))
MISUSE(counting_on_a_zeroed_mock, "no live mock", static camera_mock zeroed;
       VF_CALL_COUNT(zeroed.zoom, .level = VF_EQ(1)))
MISUSE(same_for_a_smaller_struct, "VF_SAME is for resources",
       VF_STUB(weigh_mock, .when.one = VF_SAME(cam)))
MISUSE(same_for_a_looser_struct, "VF_SAME is for resources",
       VF_STUB(weigh_mock, .when.letters = VF_SAME(cam)))
MISUSE(points_to_text_for_a_number, "compare it with a number",
       VF_STUB(mock->aim, .when.speed = VF_POINTS_TO(VF_EQ("1"))))

VF_MOCK_FUNCTION(void, put, (uint8_t, byte), (bool, flag), (const char *, cursor),
                 (const int *, samples, VF_COUNTED(byte)), (int *, out));

static const char *const line = "a line";
static const uint8_t reset[] = {1, 2};

MISUSE(a_negative_byte, "can't hold",
       VF_ASSERT_CALLED(put_mock, 0, .byte = VF_EQ((signed char)-86)))
MISUSE(a_bound_past_the_type, "can't hold", VF_STUB(put_mock, .when.byte = VF_LT(256)))
MISUSE(a_real_past_the_type, "can't hold", VF_STUB(put_mock, .when.byte = VF_GT(-0.5)))
MISUSE(near_past_the_type, "can't hold", VF_STUB(put_mock, .when.byte = VF_NEAR(257, 1)))
MISUSE(two_for_a_bool, "can't hold", VF_STUB(put_mock, .when.flag = VF_NE(2)))
MISUSE(minus_one_for_an_unsigned, "can't hold", VF_STUB(mock->zoom, .when.ticks = VF_NE(-1)))
MISUSE(the_largest_for_a_signed, "can't hold", VF_STUB(mock->zoom, .when.level = VF_EQ(UINT64_MAX)))
MISUSE(an_integer_that_a_float_rounds, "no float",
       VF_STUB(mock->expose, .when.seconds = VF_EQ(16777217)))
MISUSE(inside_a_combination, "can't hold", VF_STUB(put_mock, .when.byte = VF_NOT(VF_EQ(-1))))
MISUSE(a_plain_zero_in_a_combination, "a plain value",
       VF_STUB(put_mock, .when.byte = VF_EITHER({0}, VF_EQ(1))))
MISUSE(not_of_two, "takes one matcher", VF_STUB(put_mock, .when.byte = VF_NOT(VF_EQ(1), VF_EQ(2))))
MISUSE(not_anything, "matches nothing", VF_STUB(put_mock, .when.byte = VF_NOT(VF_ANYTHING)))
MISUSE(order_of_char_pointers, "as text or by address",
       VF_STUB(put_mock, .when.cursor = VF_LT(line)))
MISUSE(an_array_by_address, "VF_BYTES_EQ for its contents",
       VF_STUB(mock->send, .when.data = VF_EQ(reset)))
MISUSE(bytes_that_end_in_an_item, "inside an item",
       VF_STUB(put_mock, .when.samples = VF_BYTES_EQ("abc", 3)))
MISUSE(writes_that_end_in_an_item, "inside an item", VF_STUB(put_mock, VF_WRITES(out, "abc", 3)))
MISUSE(forwards_to_nothing, "needs a wrap or a spy", VF_STUB(put_mock, .forwards = true))
MISUSE(forwards_and_returns, "keep one", VF_STUB(mock->load, .forwards = true, .returns = 0))
MISUSE(leaves_and_returns, "keep one", VF_STUB(mock->load, .leaves = true, .returns = 0))
MISUSE(each_and_returns, "keep one", VF_STUB(mock->load, VF_RETURNS_EACH(1, 2), .returns = 0))
MISUSE(an_expected_fault, "can't be a fault point", VF_EXPECT(mock->load, .fault = true))
MISUSE(faults_of_no_methods_type, "no method of camera", VF_FAULT_ALL(mock, 0.5))
