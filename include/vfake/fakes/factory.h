/* A factory of fakes. It gives a fake of many handles their names, lifetimes and dependencies, so
 * that the fake is only its methods. C11 and C++17.
 *
 *     vf_factory *fakes = vf_fake_factory_new(NULL);
 *     texture_pool *textures = VF_POOL(fakes, texture, .impl = &fake_methods);
 *
 * Everything in <vfake/factory.h> works on it, with these differences:
 *
 * - A real factory refuses its resources with VF_ERR_FAKE, live or not. It refuses a real factory's
 *   with VF_ERR_FOREIGN.
 * - Real code can't look into a fake. If a VF_POOL comes after this header, then VF_OBJECT,
 *   VF_FACTORY_OF and VF_ACCEPT on its resources must too, or they panic with VF_ERR_FAKE.
 * - Each VF_CREATE with good arguments is a fault point, such as "texture.create", and fails with
 *   VF_ERR_NO_MEMORY. No mock or redirect of malloc sees the factory's memory.
 * - It is freed when the test ends, after the deferred calls, unless vf_factory_free came first.
 *   Either way a resource that is still live is a leak, which fails the test.
 * - What a death assertion's statement does to it stays in that process. A resource that was
 *   disposed there is still live afterwards, but is no leak. */
#ifndef VFAKE_FAKES_FACTORY_H
#define VFAKE_FAKES_FACTORY_H

#include <vfake/factory.h>

VF_DETAIL_BEGIN_C

typedef struct vf_fake_factory_options {
    bool allow_survivors; /* Live resources are disposed at the end, and are no leak. */
} vf_fake_factory_options;

/* `options` may be NULL, and is copied. Never NULL. */
vf_factory *vf_fake_factory_new(const vf_fake_factory_options *options);

VF_DETAIL_END_C

#undef VF_DETAIL_IS_FAKES_FILE
#define VF_DETAIL_IS_FAKES_FILE true

#endif
