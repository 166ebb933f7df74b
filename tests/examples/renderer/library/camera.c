#include "real.h"

static vec3 position(camera self) {
    const real_camera *object = VF_OBJECT(self);
    return object->position;
}

static void move_to(camera self, vec3 to) {
    real_camera *object = VF_OBJECT(self);
    object->position = to;
}

camera_pool *new_camera_pool(vf_factory *factory) {
    static const camera_impl impl = {.position = position, .move_to = move_to};
    return VF_POOL(factory, camera, .impl = &impl, .object_size = sizeof(real_camera));
}

vf_status renderer_create_camera(renderer *self, camera *out, camera_options options) {
    const real_camera initial = {options.position, options.looks_at};
    return VF_CREATE(self->cameras, out, .name = options.name, .object = VF_COPY(initial));
}
