/* Create-helpers for tests that need the real renderer. What a test leaves out gets a default. */
#ifndef REAL_HELPERS_H
#define REAL_HELPERS_H

#include <vfake/check/assert.h>

#include "library/renderer.h"

static inline void free_renderer(void *graphics) { renderer_free(graphics); }

/* It is freed, with all that it made, when the test ends. */
static inline renderer *create_renderer(void) {
    renderer *graphics = renderer_new();
    VF_ASSERT(graphics);
    vf_defer(free_renderer, graphics);
    return graphics;
}

static inline camera create_camera(renderer *graphics, camera_options options) {
    if (vec3_length(options.position) == 0) options.position.z = 5;
    camera created;
    VF_ASSERT_OK(renderer_create_camera(graphics, &created, options));
    return created;
}

static inline texture create_texture(renderer *graphics, texture_options options) {
    static const color white = {255, 255, 255};
    if (!options.texels) options.texels = &white;
    if (!options.size.width) options.size = (extent){1, 1};
    texture created;
    VF_ASSERT_OK(renderer_create_texture(graphics, &created, options));
    return created;
}

static inline material create_material(renderer *graphics, material_options options) {
    if (!options.surface.impl) options.surface = create_texture(graphics, (texture_options){0});
    material created;
    VF_ASSERT_OK(renderer_create_material(graphics, &created, options));
    return created;
}

static inline model_instance create_model(renderer *graphics, model_instance_options options) {
    if (!options.material.impl) options.material = create_material(graphics, (material_options){0});
    model_instance created;
    VF_ASSERT_OK(renderer_create_model(graphics, &created, options));
    return created;
}

static inline scene create_scene(renderer *graphics, scene_options options) {
    scene created;
    VF_ASSERT_OK(renderer_create_scene(graphics, &created, options));
    return created;
}

#endif
