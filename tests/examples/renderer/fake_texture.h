/* A fake texture for any test to include: a plain struct and plain functions. */
#ifndef FAKE_TEXTURE_H
#define FAKE_TEXTURE_H

#include <vfake/check/scope.h>

#include "library/renderer.h"

/* A test may read or change any field at any time. */
typedef struct {
    texture_impl impl;
    const char *name;    /* default "fake" */
    extent size;         /* each side defaults to 1 */
    const color *texels; /* width times height of them; the default is all black */
    bool disposed;
} fake_texture;

static inline extent fake_texture_dimensions(texture self) {
    VF_REQUIRE_LIVE(self);
    return VF_PROVIDER(fake_texture, self)->size;
}

static inline void fake_texture_each_texel(texture self, void (*visit)(color texel, void *context),
                                           void *context) {
    VF_REQUIRE_LIVE(self);
    const fake_texture *fake = VF_PROVIDER(fake_texture, self);
    for (size_t i = 0; i < fake->size.width * fake->size.height; i++)
        visit(fake->texels ? fake->texels[i] : (color){0}, context);
}

static inline const char *fake_texture_name(vf_resource self) {
    return VF_PROVIDER(fake_texture, self)->name;
}

static inline vf_status fake_texture_dispose(vf_resource self) {
    fake_texture *fake = VF_PROVIDER(fake_texture, self);
    if (fake->disposed) return vf_error(VF_ERR_DISPOSED, "the fake texture is already disposed");
    fake->disposed = true;
    return VF_OK;
}

static inline bool fake_texture_is_disposed(vf_resource self) {
    return VF_PROVIDER(fake_texture, self)->disposed;
}

/* Fills in the vtable and the defaults. The fake lives until the test ends. */
static inline fake_texture *new_fake_texture(fake_texture options) {
    fake_texture *fake = VF_NEW(fake_texture);
    *fake = options;
    fake->impl = (texture_impl){.base = {.name = fake_texture_name,
                                         .dispose = fake_texture_dispose,
                                         .is_disposed = fake_texture_is_disposed},
                                .dimensions = fake_texture_dimensions,
                                .each_texel = fake_texture_each_texel};
    if (!fake->name) fake->name = "fake";
    if (!fake->size.width) fake->size.width = 1;
    if (!fake->size.height) fake->size.height = 1;
    return fake;
}

/* For a test that needs only the resource. */
static inline texture create_fake_texture(fake_texture options) {
    return texture_create_custom(1, &new_fake_texture(options)->impl);
}

#endif
