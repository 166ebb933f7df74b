/* Points and directions. The y axis points up. */
#ifndef RENDERER_VEC3_H
#define RENDERER_VEC3_H

#include <math.h>

typedef struct {
    double x, y, z;
} vec3;

static inline vec3 vec3_add(vec3 a, vec3 b) { return (vec3){a.x + b.x, a.y + b.y, a.z + b.z}; }

static inline vec3 vec3_minus(vec3 a, vec3 b) { return (vec3){a.x - b.x, a.y - b.y, a.z - b.z}; }

static inline vec3 vec3_scale(vec3 a, double by) { return (vec3){a.x * by, a.y * by, a.z * by}; }

static inline double vec3_dot(vec3 a, vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static inline vec3 vec3_cross(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec3_length(vec3 a) { return sqrt(vec3_dot(a, a)); }

static inline vec3 vec3_unit(vec3 a) { return vec3_scale(a, 1 / vec3_length(a)); }

#endif
