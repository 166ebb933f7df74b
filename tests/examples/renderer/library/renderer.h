/* A small ray-casting renderer: the real library that the tutorial fakes.
 *
 * A renderer owns what it creates. Calls that return a vf_status leave the reason in
 * vf_last_error(), and refuse any resource that the same renderer did not create. Use a renderer
 * from one thread at a time. */
#ifndef RENDERER_H
#define RENDERER_H

#include <vfake/resource.h>

#include <stdio.h>

#include "vec3.h"

typedef struct {
    uint8_t red, green, blue;
} color;

typedef struct {
    size_t width, height;
} extent;

#define CAMERA_METHODS (vec3, position), (void, move_to, (vec3, to))
VF_RESOURCE(camera, CAMERA_METHODS);

/* each_texel visits them row by row, from the top left. */
#define TEXTURE_METHODS   \
    (extent, dimensions), \
        (void, each_texel, (void (*)(color texel, void *context), visit), (void *, context))
VF_RESOURCE(texture, TEXTURE_METHODS);

#define MATERIAL_METHODS (texture, surface)
VF_RESOURCE(material, MATERIAL_METHODS);

#define MODEL_INSTANCE_METHODS (vec3, position), (void, move_to, (vec3, to))
VF_RESOURCE(model_instance, MODEL_INSTANCE_METHODS);

/* A model can't be disposed while it is in a scene. draw writes a binary PPM image; as with any
 * output to a stream, check fclose for write errors. */
#define SCENE_METHODS                                                                        \
    (vf_status, add, (model_instance, model)), (vf_status, remove, (model_instance, model)), \
        (size_t, count), (vf_status, draw, (camera, through), (extent, size), (FILE *, image))
VF_RESOURCE(scene, SCENE_METHODS);

typedef struct renderer renderer;

/* NULL if memory runs out. */
renderer *renderer_new(void);

/* Disposes whatever is still live, and returns how many resources that was. */
size_t renderer_free(renderer *self);

/* In each of these, names and texels are copied, and what is left out has a default. */

typedef struct {
    const char *name;
    vec3 position, looks_at;
} camera_options;

typedef struct {
    const char *name;
    extent size;
    const color *texels; /* width times height of them */
} texture_options;

typedef struct {
    const char *name;
    texture surface;
    double repeats; /* across one face; default 1 */
} material_options;

typedef enum { SHAPE_BALL, SHAPE_CUBE } shape;

typedef struct {
    const char *name;
    material material;
    shape shape;
    vec3 position;
    double radius; /* for a cube, half its side; default 1 */
} model_instance_options;

typedef struct {
    const char *name;
    color sky;
} scene_options;

vf_status renderer_create_camera(renderer *self, camera *out, camera_options options);
vf_status renderer_create_texture(renderer *self, texture *out, texture_options options);
vf_status renderer_create_material(renderer *self, material *out, material_options options);
vf_status renderer_create_model(renderer *self, model_instance *out,
                                model_instance_options options);
vf_status renderer_create_scene(renderer *self, scene *out, scene_options options);

/* VF_ERR_NOT_FOUND or VF_ERR_AMBIGUOUS unless exactly one live texture has the name. */
vf_status renderer_find_texture(renderer *self, const char *name, texture *out);

#endif
