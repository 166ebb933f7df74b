/* One ray through each pixel, and one from what it meets towards the sun. */
#include "real.h"

static const vec3 towards_sun = {-0.48, 0.8, 0.36};
static const double light_in_shadow = 0.35;

/* NULL if the ray meets nothing. */
static const real_model *first_met(const real_scene *world, ray cast, hit *nearest) {
    const real_model *met = NULL;
    *nearest = (hit){.distance = INFINITY};
    for (size_t i = 0; i < world->count; i++) {
        const real_model *model = VF_OBJECT(world->models[i]);
        const hit found = cast_at_model(model, cast);
        if (found.distance >= nearest->distance) continue;
        *nearest = found;
        met = model;
    }
    return met;
}

static color seen_along(const real_scene *world, ray cast) {
    hit surface, blocker;
    const real_model *model = first_met(world, cast, &surface);
    if (!model) return world->sky;

    const vec3 at = vec3_add(cast.from, vec3_scale(cast.direction, surface.distance));
    const bool in_shadow = first_met(world, (ray){at, towards_sun}, &blocker) != NULL;
    const double sun = in_shadow ? 0 : fmax(0, vec3_dot(surface.normal, towards_sun));
    const double light = light_in_shadow + (1 - light_in_shadow) * sun;
    const color paint = material_color_at(model->material, surface.u, surface.v);
    return (color){(uint8_t)(paint.red * light), (uint8_t)(paint.green * light),
                   (uint8_t)(paint.blue * light)};
}

vf_status draw_scene(const real_scene *world, const real_camera *eye, extent size, FILE *image) {
    const vec3 gaze = vec3_minus(eye->looks_at, eye->position);
    if (!image || size.width == 0 || size.height == 0)
        return vf_error(VF_ERR_INVALID, "drawing needs an open file and at least one pixel");
    if (gaze.x == 0 && gaze.z == 0)
        return vf_error(VF_ERR_INVALID, "the camera looks straight up, straight down or nowhere");

    const vec3 forward = vec3_unit(gaze), right = vec3_unit(vec3_cross(forward, (vec3){0, 1, 0})),
               down = vec3_cross(forward, right);
    const double width = (double)size.width, height = (double)size.height;
    fprintf(image, "P6\n%lu %lu\n255\n", (unsigned long)size.width, (unsigned long)size.height);
    for (size_t y = 0; y < size.height; y++) {
        for (size_t x = 0; x < size.width; x++) {
            const vec3 aside = vec3_add(vec3_scale(right, ((double)x + 0.5 - width / 2) / width),
                                        vec3_scale(down, ((double)y + 0.5 - height / 2) / width));
            const color pixel =
                seen_along(world, (ray){eye->position, vec3_unit(vec3_add(forward, aside))});
            fprintf(image, "%c%c%c", pixel.red, pixel.green, pixel.blue);
        }
    }
    return VF_OK;
}
