#include "real.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_SIDE = 16384 };

static extent dimensions(texture self) {
    const real_texture *object = VF_OBJECT(self);
    return object->size;
}

static void each_texel(texture self, void (*visit)(color texel, void *context), void *context) {
    const real_texture *object = VF_OBJECT(self);
    for (size_t i = 0; i < object->size.width * object->size.height; i++)
        visit(object->texels[i], context);
}

static void release_texels(void *object) { free(((real_texture *)object)->texels); }

texture_pool *new_texture_pool(vf_factory *factory) {
    static const texture_impl impl = {.dimensions = dimensions, .each_texel = each_texel};
    return VF_POOL(factory, texture, .impl = &impl, .object_size = sizeof(real_texture),
                   .destroy = release_texels);
}

static bool fits(size_t side) { return side > 0 && side <= LONGEST_SIDE; }

vf_status renderer_create_texture(renderer *self, texture *out, texture_options options) {
    if (!options.texels || !fits(options.size.width) || !fits(options.size.height))
        return vf_error(VF_ERR_INVALID, "a texture needs texels, and sides from 1 to %d",
                        LONGEST_SIDE);
    const size_t bytes = options.size.width * options.size.height * sizeof(color);
    const real_texture initial = {options.size, malloc(bytes)};
    if (!initial.texels) return vf_error(VF_ERR_NO_MEMORY, "no memory for a texture's texels");
    memcpy(initial.texels, options.texels, bytes);

    const vf_status status =
        VF_CREATE(self->textures, out, .name = options.name, .object = VF_COPY(initial));
    if (status != VF_OK) free(initial.texels);
    return status;
}

vf_status renderer_find_texture(renderer *self, const char *name, texture *out) {
    return VF_FIND(self->textures, name, out);
}
