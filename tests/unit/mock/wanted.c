/* How a failure says what each sort of matcher wanted. */
#include "camera.h"
#include "verdict.h"

VF_SUITE("unit.mock.wanted");

#define ZOOM(matcher)                                         \
    MOCK_CAMERA;                                              \
    VF_STUB(mock->zoom, .when.level = matcher, .returns = 1); \
    camera_zoom(cam, 5, 0)
#define AIM(...)                       \
    MOCK_CAMERA;                       \
    VF_EXPECT(mock->aim, __VA_ARGS__); \
    camera_aim(cam, &(vec3){1, 2, 3}, &(int){4})

// clang-format off
FAILS(either, "level is 5, wanted 1 or 2\n", ZOOM(VF_EITHER(VF_EQ(1), VF_EQ(2))))
FAILS(nested_lists, "wanted 1 or (greater than 6 and less than 9) or 2\n",
      ZOOM(VF_EITHER(VF_EQ(1), VF_ALL_OF(VF_GT(6), VF_LT(9)), VF_EQ(2))))
FAILS(a_negation, "wanted anything but (4 or 5)\n", ZOOM(VF_NOT(VF_EITHER(VF_EQ(4), VF_EQ(5)))))
FAILS(a_start, "wanted text that starts with \"b\"", MOCK_CAMERA;
      VF_STUB(mock->save, .when.path = VF_STARTS_WITH("b"), .returns = 0); camera_save(cam, "ab"))
FAILS(a_pointee, "wanted anything but a pointer to 4", AIM(.when.speed = VF_NOT(VF_POINTS_TO(VF_EQ(4)))))
FAILS(a_field, "wanted anything but one where at->x is 1", AIM(.when.at = VF_NOT(VF_FIELD(vec3, x, VF_EQ(1)))))
FAILS(the_nearest_call_of_a_long_history, "[4999] camera.zoom(self = #7, level = 1, ticks = 0)", MOCK_CAMERA;
      VF_STUB(mock->zoom, .returns = 0);
      VF_STUB(mock->zoom, .when.level = VF_EQ(1), .when.ticks = VF_EQ(1), .returns = 0);
      for (int i = 0; i < 5000; i++) camera_zoom(cam, i == 4999, 0);
      vf_fail("for another reason"))
// clang-format on
