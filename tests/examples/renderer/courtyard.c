/* The game's one level. */
#include "game.h"

typedef struct {
    const char *name;
    color light, dark;
    double repeats;
    shape shape;
    vec3 position;
    double radius;
} prop;

static const prop props[] = {
    {"floor", {235, 230, 215}, {120, 130, 125}, 4, SHAPE_CUBE, {0, -4, 0}, 4},
    {"brick", {215, 95, 65}, {170, 65, 45}, 2, SHAPE_CUBE, {1.4, 0.9, -0.8}, 0.9},
    {"ball", {255, 220, 70}, {50, 110, 225}, 4, SHAPE_BALL, {-1.2, 1, 0.8}, 1},
};

static vf_status add_prop(renderer *graphics, scene level, const prop *it) {
    const color checks[] = {it->light, it->dark, it->dark, it->light};
    material_options paint = {.name = it->name, .repeats = it->repeats};
    vf_status status = renderer_create_texture(
        graphics, &paint.surface,
        (texture_options){.name = it->name, .size = {2, 2}, .texels = checks});

    model_instance_options placed = {
        .name = it->name, .shape = it->shape, .position = it->position, .radius = it->radius};
    if (status == VF_OK) status = renderer_create_material(graphics, &placed.material, paint);

    model_instance model;
    if (status == VF_OK) status = renderer_create_model(graphics, &model, placed);
    return status == VF_OK ? scene_add(level, model) : status;
}

vf_status build_courtyard(renderer *graphics, scene *out) {
    vf_status status = renderer_create_scene(
        graphics, out, (scene_options){.name = "courtyard", .sky = {150, 195, 240}});
    for (size_t i = 0; status == VF_OK && i < sizeof props / sizeof *props; i++)
        status = add_prop(graphics, *out, &props[i]);
    return status;
}
