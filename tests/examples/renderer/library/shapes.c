/* Where a ray meets a model. Each shape has radius 1 and sits at the origin; the ray is moved. */
#include "real.h"

static const hit miss = {.distance = INFINITY};

/* A ray that leaves a surface must not meet it again through rounding. */
static const double too_near = 1e-6;

static vec3 along(ray cast, double distance) {
    return vec3_add(cast.from, vec3_scale(cast.direction, distance));
}

static hit cast_at_ball(ray cast) {
    const double nearest = -vec3_dot(cast.from, cast.direction);
    const double half_chord_squared = 1 + nearest * nearest - vec3_dot(cast.from, cast.from);
    if (half_chord_squared < 0) return miss;
    const double distance = nearest - sqrt(half_chord_squared);
    if (distance < too_near) return miss;

    const vec3 at = along(cast, distance);
    const double half_turn = acos(-1);
    return (hit){distance, at, 0.5 + atan2(at.x, at.z) / (2 * half_turn),
                 atan2(hypot(at.x, at.z), at.y) / half_turn};
}

static hit cast_at_cube(ray cast) {
    static const struct {
        vec3 normal, right;
    } faces[] = {{{1, 0, 0}, {0, 0, -1}}, {{-1, 0, 0}, {0, 0, 1}}, {{0, 1, 0}, {1, 0, 0}},
                 {{0, -1, 0}, {1, 0, 0}}, {{0, 0, 1}, {1, 0, 0}},  {{0, 0, -1}, {-1, 0, 0}}};
    for (size_t i = 0; i < sizeof faces / sizeof *faces; i++) {
        const vec3 normal = faces[i].normal, right = faces[i].right;
        const double approach = -vec3_dot(cast.direction, normal);
        if (approach <= 0) continue;
        const double distance = (vec3_dot(cast.from, normal) - 1) / approach;
        const vec3 at = along(cast, distance);
        const double across = vec3_dot(at, right), down = vec3_dot(at, vec3_cross(right, normal));
        if (distance >= too_near && fabs(across) <= 1 && fabs(down) <= 1)
            return (hit){distance, normal, (across + 1) / 2, (down + 1) / 2};
    }
    return miss;
}

hit cast_at_model(const real_model *model, ray cast) {
    cast.from = vec3_scale(vec3_minus(cast.from, model->position), 1 / model->radius);
    hit found = model->shape == SHAPE_CUBE ? cast_at_cube(cast) : cast_at_ball(cast);
    found.distance *= model->radius;
    return found;
}
