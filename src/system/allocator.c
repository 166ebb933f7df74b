#include <vfake/allocator.h>

#include <errno.h>
#include <stdlib.h>

#include "port/platform.h"

/* C leaves a size of 0 to the implementation. */
static size_t at_least_one(size_t size) { return size ? size : 1; }

static void *system_allocate(vf_allocator self, size_t size) {
    (void)self;
    return malloc(at_least_one(size));
}

static void *system_resize(vf_allocator self, void *block, size_t size) {
    (void)self;
    return realloc(block, at_least_one(size));
}

static void system_free(vf_allocator self, void *block) {
    (void)self;
    free(block);
}

static void *system_allocate_aligned(vf_allocator self, size_t size, size_t alignment) {
    if (alignment == 0 || alignment & (alignment - 1)) {
        errno = EINVAL;
        return NULL;
    }
    if (alignment <= _Alignof(max_align_t))
        return system_allocate(self, size < alignment ? alignment : size);
    return vf_allocate_aligned(at_least_one(size), alignment);
}

static void system_keep(vf_allocator self, void *block) { (void)self, (void)block; }

static const char *system_allocator_name(vf_resource self) {
    (void)self;
    return "malloc";
}

vf_allocator vf_system_allocator(void) {
    static const vf_allocator_impl impl = {.base = {.name = system_allocator_name},
                                           .allocate = system_allocate,
                                           .resize = system_resize,
                                           .free = system_free,
                                           .allocate_aligned = system_allocate_aligned,
                                           .keep = system_keep};
    return vf_allocator_create_custom(0, &impl);
}
