#include <vfake/factory.h>

#include <string.h>
#include <sys/resource.h>

#include "camera.h"
#include "mock/engine.h"
#include "support/failure.h"

VF_SUITE("unit.mock.mocks");

VF_TEST(instances_are_independent) {
    MOCK_CAMERA;
    camera_mock *other = camera_mock_new();
    VF_STUB(mock->save, .returns = 1);
    VF_STUB(other->save, .returns = 2);
    VF_ASSERT_EQ(camera_save(cam, ""), 1);
    VF_ASSERT_EQ(other->save.count, 0);
    camera_mock_free(mock);
    camera_mock_free(NULL);
    VF_ASSERT_EQ(camera_save(camera_create_custom(7, &other->impl), ""), 2);
}

VF_TEST(dispose_and_name_are_methods) {
    MOCK_CAMERA;
    VF_ASSERT_EQ(camera_name(cam), "");
    VF_STUB(mock->name, .when.self = VF_SAME(cam), .returns = "front");
    VF_STUB(mock->dispose, .times = 1, .returns = VF_ERR_IN_USE);
    VF_ASSERT_EQ(camera_name(cam), "front");
    VF_ASSERT_STATUS(camera_dispose(cam), VF_ERR_IN_USE);
    VF_ASSERT_EQ(camera_extract_handle(cam), 7);
    VF_ASSERT_OK(camera_dispose(cam));
    VF_ASSERT_DISPOSED(cam);
    VF_ASSERT_HANDLE(camera_create_custom(8, &mock->impl), 8);
    VF_ASSERT_EQ(camera_description(cam).text, "camera #7");
    VF_ASSERT_CALLED(mock->dispose, 2);
    VF_ASSERT_CALLED(mock->name, 2);
    VF_ASSERT_NO_OTHER_CALLS(mock);
}

VF_TEST(a_copied_vtable_panics) {
    const camera_impl copy = camera_mock_new()->impl;
    const camera cam = camera_create_custom(1, &copy);
    VF_ASSERT_PANICS(VF_ERR_INVALID, camera_save(cam, ""));
    VF_ASSERT_CONTAINS(vf_last_error(), "not a copy");
    VF_ASSERT_PANICS(VF_ERR_INVALID, camera_dispose(cam));
    VF_ASSERT_PANICS(VF_ERR_INVALID, camera_extract_handle(cam));
    VF_ASSERT_PANICS(VF_ERR_INVALID, camera_spy_new(NULL));
}

static long peak_kilobytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

VF_TEST(memory_stays_flat_over_a_million_mocks, .timeout = 120) {
    if (strstr(TEST_CFLAGS, "sanitize")) vf_skip("a sanitizer holds on to freed memory");
    const long before = peak_kilobytes();
    for (int i = 0; i < 1000000; i++) {
        MOCK_CAMERA;
        VF_STUB(mock->save, .times = 1);
        camera_save(cam, "a");
        camera_dispose(cam);
        camera_mock_free(mock);
    }
    VF_ASSERT_LT(peak_kilobytes() - before, 4000);
}

VF_TEST(a_mock_can_be_made_by_its_types_name) {
    VF_ASSERT_EQ(vf_mock_type_find("no_such_type", NULL), NULL);
    VF_ASSERT(vf_mock_type_find("camera", vf_detail_source)->source == vf_detail_source);
    camera_mock *mock = vf_detail_mock_new(vf_mock_type_find("camera", NULL));
    VF_STUB(mock->save, .returns = 6);
    VF_ASSERT_EQ(camera_save(camera_create_custom(1, &mock->impl), ""), 6);
}

typedef struct {
    camera_impl impl;
    vec3 at;
} fake_camera;

static vec3 fake_position(camera self) { return VF_PROVIDER(fake_camera, self)->at; }

static void fake_move_to(camera self, vec3 to) { VF_PROVIDER(fake_camera, self)->at = to; }

VF_TEST(a_spy_forwards_what_is_not_stubbed) {
    fake_camera fake = {.impl = {.position = fake_position, .move_to = fake_move_to}};
    camera_mock *spy = camera_spy_new(&fake.impl), *outer = camera_spy_new(&spy->impl);
    const camera cam = camera_create_custom(1, &outer->impl);
    VF_STUB(spy->position, .times = 1, .returns = {9, 9, 9});
    camera_move_to(cam, (vec3){1, 2, 3});
    VF_ASSERT_EQ(camera_position(cam).x, 9);
    VF_ASSERT_EQ(camera_position(cam).x, 1);
    VF_ASSERT_SAME(VF_CALL(outer->move_to, 0).self, cam);
    VF_ASSERT_OK(camera_dispose(cam));
    VF_ASSERT_DISPOSED(cam);
}

static vec3 real_position(camera self) { return *(const vec3 *)VF_OBJECT(self); }

VF_TEST(a_spy_wraps_a_real_resource_and_its_factory_refuses_it) {
    static const camera_impl real_impl = {.position = real_position};
    vf_factory *factory = vf_factory_new(NULL);
    camera_pool *cameras =
        VF_POOL(factory, camera, .impl = &real_impl, .object_size = sizeof(vec3));
    const vec3 start = {1, 2, 3};
    camera real, user;
    VF_ASSERT_OK(VF_CREATE(cameras, &real, .name = "front", .object = VF_COPY(start)));

    camera_mock *spy = camera_spy_new(real.impl);
    const camera cam = camera_create_custom(real.handle, &spy->impl);
    VF_ASSERT_EQ(camera_position(cam).y, 2);
    VF_ASSERT_EQ(camera_name(cam), "front");
    VF_ASSERT_STATUS(VF_CREATE(cameras, &user, .uses = VF_USES(cam)), VF_ERR_FAKE);
    VF_ASSERT_OK(camera_dispose(cam));
    VF_ASSERT_DISPOSED(real);
    VF_ASSERT_DISPOSED(cam);
    VF_ASSERT_EQ(vf_factory_free(factory), 0);
}

static camera unstubbed;

static void ask_for_its_position(void) { camera_position(unstubbed); }

VF_TEST(the_first_method_needs_a_stub_like_any_other) {
    unstubbed = camera_create_custom(1, &camera_mock_new()->impl);
    VF_ASSERT_CONTAINS(failure_of(ask_for_its_position), "no stub answers");
}
