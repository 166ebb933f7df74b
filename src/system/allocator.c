#include <vfake/allocator.h>

#include <stdlib.h>

/* C leaves a size of 0 to the implementation. */
static size_t at_least_one(size_t size) { return size ? size : 1; }

static void *allocate(vf_allocator self, size_t size) {
    (void)self;
    return malloc(at_least_one(size));
}

static void *resize(vf_allocator self, void *block, size_t size) {
    (void)self;
    return realloc(block, at_least_one(size));
}

static void release(vf_allocator self, void *block) {
    (void)self;
    free(block);
}

static const char *system_allocator_name(vf_resource self) {
    (void)self;
    return "malloc";
}

vf_allocator vf_system_allocator(void) {
    static const vf_allocator_impl impl = {.base = {.name = system_allocator_name},
                                           .allocate = allocate,
                                           .resize = resize,
                                           .free = release};
    return vf_allocator_create_custom(0, &impl);
}
