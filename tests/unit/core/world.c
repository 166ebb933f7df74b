#include "world.h"

#include <stdlib.h>

static int id(node self) { return ((const node_object *)VF_OBJECT(self))->id; }

static vf_status accept_node(node self, node other) { return VF_ACCEPT(self, other); }

const node_impl real_node_impl = {.id = id, .accept = accept_node};

static void destroy(void *object) {
    const node_object *dying = object;
    const size_t at = dying->world->destroyed_count++;
    if (at < sizeof dying->world->destroyed / sizeof(int)) dying->world->destroyed[at] = dying->id;
    if (dying->on_destroy) dying->on_destroy(dying);
}

static void *allocate(vf_allocator self, size_t size) {
    world *it = VF_PROVIDER(world, self);
    if (it->on_allocator_call) it->on_allocator_call(it);
    if (size == 0) return NULL; /* as malloc may */
    it->blocks++;
    it->allocations++;
    return malloc(size);
}

static void release(vf_allocator self, void *block) {
    world *it = VF_PROVIDER(world, self);
    if (it->on_allocator_call) it->on_allocator_call(it);
    it->blocks--;
    free(block);
}

size_t end_world(world *it) {
    const size_t survivors = vf_factory_free(it->factory);
    it->factory = NULL;
    if (it->blocks != 0) vf_fail("%ld blocks were not given back", (long)it->blocks);
    return survivors;
}

static void end_later(void *it) { end_world(it); }

world *new_world_with(vf_factory_options options) {
    static const leaf_impl no_methods = {0};
    world *it = VF_NEW(world, .impl = {.allocate = allocate, .free = release});
    options.allocator = vf_allocator_create_custom(0, &it->impl);
    it->factory = vf_factory_new(&options);
    it->nodes = VF_POOL(it->factory, node, .impl = &real_node_impl,
                        .object_size = sizeof(node_object), .destroy = destroy);
    it->leaves = VF_POOL(it->factory, leaf, .impl = &no_methods);
    vf_defer(end_later, it);
    return it;
}

world *new_world(void) { return new_world_with((vf_factory_options){0}); }

node add_node_with(node_object object, const char *name, vf_uses uses) {
    node created = {0};
    if (VF_CREATE(object.world->nodes, &created, .name = name, .object = VF_COPY(object),
                  .uses = uses) != VF_OK)
        vf_fail("%s", vf_last_error());
    return created;
}

node add_node(world *it, int id) {
    return add_node_with((node_object){.world = it, .id = id}, NULL, (vf_uses){0});
}

node add_named(world *it, const char *name) {
    return add_node_with((node_object){.world = it}, name, (vf_uses){0});
}

node add_user(world *it, int id, node used) {
    return add_node_with((node_object){.world = it, .id = id}, NULL, VF_USES(used));
}

vf_status use(const world *it, node user, node used) {
    return VF_FACTORY_USE(it->factory, user, used);
}

vf_status unuse(const world *it, node user, node used) {
    return VF_FACTORY_UNUSE(it->factory, user, used);
}
