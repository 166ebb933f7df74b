#include "real.h"

#include <stdlib.h>

static vf_status add(scene self, model_instance model) {
    vf_status status = VF_ACCEPT(self, model);
    if (status != VF_OK) return status;

    real_scene *object = VF_OBJECT(self);
    model_instance *models = realloc(object->models, (object->count + 1) * sizeof *models);
    if (!models) return vf_error(VF_ERR_NO_MEMORY, "no memory for another model in the scene");
    object->models = models;
    status = vf_factory_use(VF_FACTORY_OF(self), VF_AS_RESOURCE(self), VF_AS_RESOURCE(model));
    if (status == VF_OK) models[object->count++] = model;
    return status;
}

static vf_status remove_model(scene self, model_instance model) {
    const vf_status status =
        vf_factory_unuse(VF_FACTORY_OF(self), VF_AS_RESOURCE(self), VF_AS_RESOURCE(model));
    if (status != VF_OK) return status;

    real_scene *object = VF_OBJECT(self);
    size_t at = 0;
    while (!model_instance_equal(object->models[at], model)) at++;
    object->models[at] = object->models[--object->count];
    return VF_OK;
}

static size_t count(scene self) {
    const real_scene *object = VF_OBJECT(self);
    return object->count;
}

static vf_status draw(scene self, camera through, extent size, FILE *image) {
    const vf_status status = VF_ACCEPT(self, through);
    if (status != VF_OK) return status;
    return draw_scene(VF_OBJECT(self), VF_OBJECT(through), size, image);
}

static void release_models(void *object) { free(((real_scene *)object)->models); }

scene_pool *new_scene_pool(vf_factory *factory) {
    static const scene_impl impl = {
        .add = add, .remove = remove_model, .count = count, .draw = draw};
    return VF_POOL(factory, scene, .impl = &impl, .object_size = sizeof(real_scene),
                   .destroy = release_models);
}

vf_status renderer_create_scene(renderer *self, scene *out, scene_options options) {
    const real_scene initial = {.sky = options.sky};
    return VF_CREATE(self->scenes, out, .name = options.name, .object = VF_COPY(initial));
}
