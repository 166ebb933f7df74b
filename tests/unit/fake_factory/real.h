/* A real library, whose file knows nothing of fakes. */
#ifndef VFAKE_TESTS_FAKE_FACTORY_REAL_H
#define VFAKE_TESTS_FAKE_FACTORY_REAL_H

#include <vfake/factory.h>

VF_RESOURCE(texture, (int, width));

texture_pool *real_textures(vf_factory *factory);
int real_width(texture self);
vf_factory *real_factory_of(texture self);
vf_status real_accept(texture self, texture other);

#endif
