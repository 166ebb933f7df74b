/* A factory's memory comes from its allocator, or else from malloc. */
#include "core/pool.h"

#include <stdlib.h>

void *vf_factory_allocate(const vf_factory *factory, size_t size) {
    const vf_allocator allocator = factory->options.allocator;
    return allocator.impl ? vf_allocator_allocate(allocator, size) : malloc(size);
}

void vf_factory_release(const vf_factory *factory, void *block) {
    if (!block) return;
    const vf_allocator allocator = factory->options.allocator;
    if (allocator.impl)
        vf_allocator_free(allocator, block);
    else
        free(block);
}
