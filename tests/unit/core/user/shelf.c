#include "shelf.h"

static vf_status put(shelf self, book added) {
    const vf_status status = VF_ACCEPT(self, added);
    if (status == VF_OK) ++*(int *)VF_OBJECT(self);
    return status;
}

shelf_pool *new_shelf_pool(vf_factory *factory) {
    return VF_POOL(factory, shelf, .impl = &(shelf_impl){.put = put}, .object_size = sizeof(int));
}
