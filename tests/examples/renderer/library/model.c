#include "real.h"

static vec3 position(model_instance self) {
    const real_model *object = VF_OBJECT(self);
    return object->position;
}

static void move_to(model_instance self, vec3 to) {
    real_model *object = VF_OBJECT(self);
    object->position = to;
}

model_instance_pool *new_model_pool(vf_factory *factory) {
    static const model_instance_impl impl = {.position = position, .move_to = move_to};
    return VF_POOL(factory, model_instance, .impl = &impl, .object_size = sizeof(real_model));
}

vf_status renderer_create_model(renderer *self, model_instance *out,
                                model_instance_options options) {
    const real_model initial = {options.material, options.shape, options.position,
                                options.radius > 0 ? options.radius : 1};
    return VF_CREATE(self->models, out, .name = options.name, .object = VF_COPY(initial),
                     .uses = VF_USES(options.material));
}
