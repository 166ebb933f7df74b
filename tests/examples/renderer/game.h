/* The code under test. It takes resources, and can't tell real ones from fakes. */
#ifndef GAME_H
#define GAME_H

#include "library/renderer.h"

double distance_from_origin(camera cam);

/* Black for a texture with no texels. */
color average_color(texture image);

/* The narrowest choice that is at least `width` wide, or else the widest. `count` is at least 1. */
texture pick_texture(const texture *choices, size_t count, size_t width);

/* Disposes the textures whose names start with `folder`. Stops at the first that won't go. */
vf_status unload_textures(const texture *loaded, size_t count, const char *folder);

/* A ball and a brick block on a tiled floor. The renderer owns them, after a failure too. */
vf_status build_courtyard(renderer *graphics, scene *out);

#endif
