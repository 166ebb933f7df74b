/* A renderer is a factory, with a pool for each type of resource. */
#include "real.h"

#include <stdlib.h>

renderer *renderer_new(void) {
    renderer *self = malloc(sizeof *self);
    if (!self) return NULL;
    vf_factory *factory = vf_factory_new(NULL);
    *self = (renderer){.factory = factory,
                       .cameras = new_camera_pool(factory),
                       .textures = new_texture_pool(factory),
                       .materials = new_material_pool(factory),
                       .models = new_model_pool(factory),
                       .scenes = new_scene_pool(factory)};
    if (self->cameras && self->textures && self->materials && self->models && self->scenes)
        return self;
    renderer_free(self);
    return NULL;
}

size_t renderer_free(renderer *self) {
    if (!self) return 0;
    const size_t survivors = vf_factory_free(self->factory);
    free(self);
    return survivors;
}
