#include "real.h"

static texture surface(material self) {
    const real_material *object = VF_OBJECT(self);
    return object->surface;
}

material_pool *new_material_pool(vf_factory *factory) {
    static const material_impl impl = {.surface = surface};
    return VF_POOL(factory, material, .impl = &impl, .object_size = sizeof(real_material));
}

vf_status renderer_create_material(renderer *self, material *out, material_options options) {
    const real_material initial = {options.surface, options.repeats > 0 ? options.repeats : 1};
    return VF_CREATE(self->materials, out, .name = options.name, .object = VF_COPY(initial),
                     .uses = VF_USES(options.surface));
}

static size_t wrapped(double place, size_t side) {
    return (size_t)((place - floor(place)) * (double)side) % side;
}

/* Reads the texture's own memory, which a fake doesn't have: that is why `.uses` refuses one. */
color material_color_at(material self, double u, double v) {
    const real_material *object = VF_OBJECT(self);
    const real_texture *image = VF_OBJECT(object->surface);
    const size_t x = wrapped(u * object->repeats, image->size.width),
                 y = wrapped(v * object->repeats, image->size.height);
    return image->texels[y * image->size.width + x];
}
