/* Matchers at the edge of what fits their parameter. */
#include "camera.h"

VF_SUITE("unit.mock.fit");

VF_MOCK_FUNCTION(void, gauge, (double, real), (long double, wide), (int64_t, whole),
                 (uint64_t, natural));
VF_MOCK_FUNCTION(void, point, (const short[3], three, VF_POINTEE),
                 (const double *, real, VF_POINTEE), (char **, text, VF_POINTEE),
                 (vf_resource, any));

VF_TEST(reals_keep_their_precision) {
    gauge(0.1, 0.1L, 0, 0);
    VF_ASSERT_CALLED(gauge_mock, 1, .real = VF_EQ(0.1), .wide = VF_EQ(0.1L));
    VF_ASSERT_CALLED(gauge_mock, 0, .real = VF_EQ(0.1f));
    VF_ASSERT_CALLED(gauge_mock, 1, .real = VF_NEAR(0.1, 0));
}

VF_TEST(integers_meet_reals) {
    gauge(0, 0, INT64_MIN, UINT64_C(1) << 63);
    gauge(0, 0, -3, 3);
    VF_ASSERT_CALLED(gauge_mock, 1, .whole = VF_EQ(-0x1p63), .natural = VF_EQ(0x1p63));
    VF_ASSERT_CALLED(gauge_mock, 1, .whole = VF_GT(-3.5), .natural = VF_LT(3.5));
    VF_ASSERT_CALLED(gauge_mock, 1, .whole = VF_NEAR(-3.2, 0.5), .natural = VF_NEAR(3.2, 0.5));
    VF_ASSERT_CALLED(gauge_mock, 1, .natural = VF_NEAR(0x1p63, 1));
}

VF_TEST(a_float_is_ordered_against_any_number) {
    MOCK_CAMERA;
    VF_LENIENT(mock);
    camera_expose(cam, 2);
    VF_ASSERT_CALLED(mock->expose, 1, .seconds = VF_GT(0.1));
    VF_ASSERT_CALLED(mock->expose, 1, .seconds = VF_EQ(2.0));
    VF_ASSERT_CALLED(mock->expose, 1, .seconds = VF_EQ(2));
}

VF_TEST(what_pointers_point_at) {
    MOCK_CAMERA;
    char *text = NULL;
    const short three[] = {1, 2, 3}, others[] = {1, 2, 4};
    point(three, &(double){0.5}, &text, camera_as_resource(cam));
    point(NULL, NULL, NULL, (vf_resource){0});
    VF_ASSERT_CALLED(point_mock, 1, .three = VF_BYTES_EQ(three, sizeof three));
    VF_ASSERT_CALLED(point_mock, 0, .three = VF_BYTES_EQ(others, sizeof others));
    VF_ASSERT_CALLED(point_mock, 1, .real = VF_POINTS_TO(VF_NEAR(0.4, 0.2)));
    VF_ASSERT_CALLED(point_mock, 1, .text = VF_POINTS_TO(VF_NULL));
    VF_ASSERT_CALLED(point_mock, 1, .text = VF_POINTS_TO(VF_EQ(text)));
    VF_ASSERT_CALLED(point_mock, 1, .text = VF_EQ(0));
    VF_ASSERT_CALLED(point_mock, 1, .any = VF_SAME(cam));
}

VF_TEST(text_is_ordered_as_strcmp_does) {
    MOCK_CAMERA;
    VF_LENIENT(mock);
    camera_save(cam, "bb");
    const char *const before[] = {"", "b", "ba", "abc"}, *const after[] = {"bbb", "bc", "c"};
    for (size_t i = 0; i < 4; i++) VF_ASSERT_CALLED(mock->save, 1, .path = VF_GT(before[i]));
    for (size_t i = 0; i < 3; i++) VF_ASSERT_CALLED(mock->save, 1, .path = VF_LT(after[i]));
    VF_ASSERT_CALLED(mock->save, 1, .path = VF_CONTAINS(""));
    VF_ASSERT_CALLED(mock->save, 1, .path = VF_BYTES_EQ("bb", 2));
    VF_ASSERT_CALLED(mock->save, 0, .path = VF_BYTES_EQ("b", 1));
    VF_ASSERT_CALLED(mock->save, 0, .path = VF_BYTES_EQ(NULL, 0));
}

VF_TEST(an_unmarked_pointer_is_ordered_and_told_from_null) {
    MOCK_CAMERA;
    char bytes[2] = "";
    VF_LENIENT(mock);
    VF_STUB(mock->read, .when.buffer = VF_GT((void *)bytes), .returns = 1);
    VF_STUB(mock->load, .when.path = VF_EQ((const char *)NULL), .returns = 1);
    VF_ASSERT_EQ(camera_read(cam, bytes, 0), 0);
    VF_ASSERT_EQ(camera_read(cam, bytes + 1, 0), 1);
    VF_ASSERT_EQ(camera_load(cam, ""), 0);
    VF_ASSERT_EQ(camera_load(cam, NULL), 1);
}
