/* Misuse that only warnings would catch, or nothing. Each test must fail as tests/unit/mock says.
 */
#include <math.h>

#include "../camera.h"

#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wint-conversion"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

#define MISUSE(name, ...)                             \
    VF_TEST(name) {                                   \
        MOCK_CAMERA;                                  \
        __VA_ARGS__;                                  \
        VF_ASSERT(mock, "the misuse went unnoticed"); \
    }

static bool accept(const void *argument, void *context) { return argument != context; }

static int load_nothing(camera self, const char *path) { return self.impl && path; }

// NOLINTBEGIN(performance-no-int-to-ptr)
MISUSE(plain_value, VF_STUB(mock->zoom, .when.level = 3))
// NOLINTEND(performance-no-int-to-ptr)
MISUSE(plain_zero, VF_STUB(mock->zoom, .when.ticks = VF_EQ(1), .when.level = 0))
MISUSE(plain_zero_in_braces, VF_STUB(mock->zoom, .when = {.ticks = VF_EQ(1), .level = 0}))
MISUSE(plain_null_in_a_check, VF_ASSERT_CALLED(mock->save, 0, .path = NULL))
MISUSE(unnamed_matcher, VF_ASSERT_CALLED(mock->save, 0, VF_ANYTHING))
MISUSE(negative_times, VF_STUB(mock->zoom, .times = -1))
MISUSE(returns_and_does, VF_STUB(mock->load, .returns = 0, .does = load_nothing))
MISUSE(text_for_a_number, VF_STUB(mock->zoom, .when.level = VF_EQ("3")))
MISUSE(number_for_text, VF_STUB(mock->save, .when.path = VF_EQ(3)))
MISUSE(number_for_a_struct, VF_STUB(mock->move_to, .when.to = VF_EQ(0)))
MISUSE(handle_for_self, VF_STUB(mock->save, .when.self = VF_EQ(7)))
MISUSE(bytes_for_a_struct, VF_STUB(mock->move_to, .when.to = VF_BYTES_EQ("", 1)))
MISUSE(bytes_for_a_struct_pointee, VF_STUB(mock->aim, .when.at = VF_BYTES_EQ(&(vec3){0}, 12)))
MISUSE(text_for_an_unmarked_pointer, VF_STUB(mock->read, .when.buffer = VF_EQ("a")))
MISUSE(contains_for_a_number, VF_STUB(mock->zoom, .when.level = VF_CONTAINS("3")))
MISUSE(contains_null, VF_STUB(mock->save, .when.path = VF_CONTAINS(NULL)))
MISUSE(near_for_text, VF_STUB(mock->save, .when.path = VF_NEAR(1, 1)))
MISUSE(same_for_a_number, VF_STUB(mock->zoom, .when.level = VF_SAME(cam)))
MISUSE(same_for_another_struct, VF_STUB(mock->move_to, .when.to = VF_SAME(cam)))
MISUSE(greater_than_null, VF_STUB(mock->read, .when.buffer = VF_GT(0)))
MISUSE(double_for_a_float, VF_STUB(mock->expose, .when.seconds = VF_EQ(0.1)))
MISUSE(not_a_number, VF_STUB(mock->expose, .when.seconds = VF_EQ(NAN)))
MISUSE(unmarked_pointee, VF_STUB(mock->measure, .when.width = VF_POINTS_TO(VF_EQ(1))))
MISUSE(unmarked_text_afterwards, VF_ASSERT_CALLED(mock->load, 0, .path = VF_EQ("a")))
MISUSE(unmarked_predicate_afterwards, VF_CALL_COUNT(mock->read, .buffer = VF_WHERE(accept)))
MISUSE(fills_from_null, VF_STUB(mock->read, VF_FILLS(buffer, room, NULL, 1)))
MISUSE(negative_index, (void)VF_CALL(mock->save, -1))
MISUSE(waiting_for_nothing, VF_ASSERT_CALLED_WITHIN(mock->save, 0, 1))
MISUSE(copied_mock, camera_mock copy = *mock; VF_STUB(copy.save))
MISUSE(zeroed_mock, static camera_mock zeroed; VF_ASSERT_NO_OTHER_CALLS(&zeroed))
