#include "real.h"

int real_width(texture self) { return *(int *)VF_OBJECT(self); }

vf_factory *real_factory_of(texture self) { return VF_FACTORY_OF(self); }

vf_status real_accept(texture self, texture other) { return VF_ACCEPT(self, other); }

texture_pool *real_textures(vf_factory *factory) {
    static const texture_impl methods = {.width = real_width};
    return VF_POOL(factory, texture, .impl = &methods, .object_size = sizeof(int));
}
