/* A factory to test: two pools, an allocator that counts, and a log of what was destroyed. */
#ifndef VFAKE_TESTS_CORE_WORLD_H
#define VFAKE_TESTS_CORE_WORLD_H

#include <vfake/factory.h>
#include <vfake/test.h>

#include <stdatomic.h>

VF_RESOURCE(node, (int, id), (vf_status, accept, (node, other)), (void, left_out));
VF_RESOURCE(leaf);

typedef struct world world;

typedef struct node_object {
    world *world;
    int id;
    void (*on_destroy)(const struct node_object *object);
    node other; /* for on_destroy */
} node_object;

struct world {
    vf_allocator_impl impl;
    atomic_long blocks, allocations;
    void (*on_allocator_call)(world *it);

    vf_factory *factory;
    node_pool *nodes;
    leaf_pool *leaves; /* no object and no destroy */

    int destroyed[64]; /* the first ids */
    atomic_size_t destroyed_count;
};

extern const node_impl real_node_impl;

/* Its factory is freed when the test ends, if it is still there. */
world *new_world(void);
world *new_world_with(vf_factory_options options);

/* Frees the factory, checks that its memory all came back, and returns the number of survivors. */
size_t end_world(world *it);

/* These assert success. */
node add_node_with(node_object object, const char *name, vf_uses uses);
node add_node(world *it, int id);
node add_named(world *it, const char *name);
node add_user(world *it, int id, node used);

vf_status use(const world *it, node user, node used);
vf_status unuse(const world *it, node user, node used);

#define ASSERT_DESTROYED(it, ...) \
    VF_ASSERT_ARRAY_EQ((it)->destroyed, (size_t)(it)->destroyed_count, VF_ITEMS(int, __VA_ARGS__))

#endif
