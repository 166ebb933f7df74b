/* The renderer's insides: the object behind each real resource. */
#ifndef RENDERER_REAL_H
#define RENDERER_REAL_H

#include <vfake/factory.h>

#include "renderer.h"

struct renderer {
    vf_factory *factory;
    camera_pool *cameras;
    texture_pool *textures;
    material_pool *materials;
    model_instance_pool *models;
    scene_pool *scenes;
};

typedef struct {
    vec3 position, looks_at;
} real_camera;

typedef struct {
    extent size;
    color *texels;
} real_texture;

typedef struct {
    texture surface;
    double repeats;
} real_material;

typedef struct {
    material material;
    shape shape;
    vec3 position;
    double radius;
} real_model;

typedef struct {
    color sky;
    model_instance *models;
    size_t count;
} real_scene;

camera_pool *new_camera_pool(vf_factory *factory);
texture_pool *new_texture_pool(vf_factory *factory);
material_pool *new_material_pool(vf_factory *factory);
model_instance_pool *new_model_pool(vf_factory *factory);
scene_pool *new_scene_pool(vf_factory *factory);

typedef struct {
    vec3 from, direction; /* of length 1 */
} ray;

typedef struct {
    double distance; /* INFINITY for a miss */
    vec3 normal;
    double u, v; /* the place on the face, each from 0 to 1 */
} hit;

hit cast_at_model(const real_model *model, ray cast);
color material_color_at(material self, double u, double v);
vf_status draw_scene(const real_scene *world, const real_camera *eye, extent size, FILE *image);

#endif
