/* Step 1: the smallest fake. There is no renderer and no factory here. */
#include <vfake/test.h>

#include "game.h"

VF_SUITE("example.camera");

typedef struct {
    camera_impl impl;
    vec3 at;
} fake_camera;

static vec3 position(camera self) { return VF_PROVIDER(fake_camera, self)->at; }

/* It has only the method that these tests need. */
static camera create_fake_camera(vec3 at) {
    fake_camera *fake = VF_NEW(fake_camera, .impl = {.position = position}, .at = at);
    return camera_create_custom(1, &fake->impl);
}

VF_TEST(distance_from_origin_for_a_camera_at_3_0_4_is_5) {
    /* Arrange */
    const camera cam = create_fake_camera((vec3){3, 0, 4});

    /* Act */
    const double distance = distance_from_origin(cam);

    /* Assert */
    VF_ASSERT_NEAR(distance, 5.0, 1e-9);
}

VF_TEST(fake_camera_asked_for_a_method_it_left_out_panics) {
    const camera cam = create_fake_camera((vec3){0});

    VF_ASSERT_PANICS(VF_ERR_UNIMPLEMENTED, camera_move_to(cam, (vec3){1, 2, 3}));

    VF_ASSERT_CONTAINS(vf_last_error(), "set .move_to in its camera_impl");
}
