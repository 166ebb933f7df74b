/* A handle never comes back. The ends of the generations are reached by setting them. */
#include "world.h"

#include "core/core.h"

VF_SUITE("unit.factory.generations");

/* Moves a live resource to another generation, as that many reuses of its slot would. */
static node aged(node young, uint32_t generation) {
    core_slot *slot = NULL;
    VF_ASSERT_OK(vf_slot_find(NULL, VF_AS_RESOURCE(young), &slot));
    atomic_store(&slot->generation, generation);
    return node_create_custom(vf_slot_resource(slot).handle, young.impl);
}

VF_TEST(reusing_a_slot_costs_no_memory_and_revives_nothing) {
    world *it = new_world();
    const node first = add_node(it, 0);
    const long blocks = it->blocks;
    node latest = first;
    for (int i = 0; i < 70000; i++) {
        VF_ASSERT_OK(node_dispose(latest));
        const node next = add_node(it, i);
        VF_ASSERT_GT(next.handle, latest.handle);
        VF_ASSERT_DISPOSED(first);
        latest = next;
    }
    VF_ASSERT_EQ((long)it->blocks, blocks);
}

VF_TEST(resources_of_a_freed_factory_are_safe_to_touch) {
    world *it = new_world();
    const node survivor = add_named(it, "survivor");
    end_world(it);
    VF_ASSERT_DISPOSED(survivor);
    VF_ASSERT_STATUS(node_dispose(survivor), VF_ERR_DISPOSED);
    VF_ASSERT_PANICS(VF_ERR_DISPOSED, node_id(survivor));
    VF_ASSERT_PANICS(VF_ERR_DISPOSED, node_name(survivor));
    VF_ASSERT_STARTS_WITH(node_description(survivor).text, "node #1");
    node out;
    VF_ASSERT_STATUS(VF_CREATE(it->nodes, &out), VF_ERR_INVALID);
    VF_ASSERT_CONTAINS(vf_last_error(), "its factory was freed");
}

VF_TEST(later_factories_reuse_the_pool_and_revive_nothing) {
    enum { FACTORIES = 200 };
    node earlier[FACTORIES];
    for (int i = 0; i < FACTORIES; i++) {
        world *it = new_world();
        for (int churn = 0; churn < i % 3; churn++) VF_ASSERT_OK(node_dispose(add_node(it, 0)));
        earlier[i] = add_node(it, i);
        VF_ASSERT_EQ(earlier[i].impl, earlier[0].impl, "so memory is bounded");
        for (int j = 0; j < i; j++) VF_ASSERT_STATUS(node_dispose(earlier[j]), VF_ERR_DISPOSED);
        VF_ASSERT_EQ(node_id(earlier[i]), i);
        end_world(it);
    }
}

VF_TEST(pools_that_were_live_together_are_all_reused) {
    const void *pools[2][10];
    for (int round = 0; round < 2; round++) {
        world *worlds[10];
        for (int i = 0; i < 10; i++) pools[round][i] = (worlds[i] = new_world())->nodes;
        for (int i = 0; i < 10; i++) end_world(worlds[i]);
    }
    VF_ASSERT_SAME_ITEMS(pools[1], 10, pools[0], 10);
}

static int always_seven(node self) { return VF_OBJECT(self) ? 0 : 7; }

static node_pool *pool_with(vf_factory *factory, const node_impl *impl, bool is_shared) {
    return VF_POOL(factory, node, .impl = impl, .shared = is_shared);
}

VF_TEST(a_pool_that_is_reused_has_its_new_methods) {
    node stale, fresh;
    vf_factory *factory = vf_factory_new(NULL);
    VF_ASSERT_OK(VF_CREATE(pool_with(factory, &real_node_impl, false), &stale));
    vf_factory_free(factory);

    factory = new_world()->factory;
    VF_ASSERT_OK(VF_CREATE(pool_with(factory, &(node_impl){.id = always_seven}, false), &fresh));
    VF_ASSERT_EQ(fresh.impl, stale.impl, "so memory is bounded");
    VF_ASSERT_EQ(node_id(fresh), 7);
    VF_ASSERT_PANICS(VF_ERR_UNIMPLEMENTED, node_accept(fresh, fresh));
    VF_ASSERT_PANICS(VF_ERR_DISPOSED, node_id(stale));
}

VF_TEST(a_shared_pool_is_made_once_for_each_factory_and_vtable) {
    vf_factory *factory = new_world()->factory;
    const node_pool *own = pool_with(factory, &real_node_impl, false);
    const node_pool *shared = pool_with(factory, &real_node_impl, true);
    VF_ASSERT_NE(shared, own);
    VF_ASSERT_EQ(pool_with(factory, &real_node_impl, true), shared);
    VF_ASSERT_NE(pool_with(factory, &real_node_impl, false), shared);
    VF_ASSERT_NE(pool_with(factory, &(node_impl){.id = always_seven}, true), shared);
    VF_ASSERT_NE(pool_with(new_world()->factory, &real_node_impl, true), shared);
    VF_ASSERT_NE(VF_POOL(factory, node, .impl = &real_node_impl, .shared = true), shared);
}

VF_TEST(a_slot_out_of_generations_is_retired) {
    world *it = new_world();
    const node young = add_node(it, 1), old = aged(young, UINT32_MAX - 2);
    VF_ASSERT_OK(node_dispose(old));
    const node last = add_node(it, 2);
    VF_ASSERT_EQ(last.handle, (vf_handle)(UINT32_MAX - 1) << 32 | 1);
    VF_ASSERT_OK(node_dispose(last));

    for (int i = 0; i < 200; i++) VF_ASSERT_NE((uint32_t)add_node(it, 3).handle, 1);
    VF_ASSERT_DISPOSED(young);
    VF_ASSERT_DISPOSED(last);
    VF_ASSERT_STATUS(node_dispose(node_create_custom(last.handle + (UINT64_C(1) << 32), last.impl)),
                     VF_ERR_FAKE);
    end_world(it);
    VF_ASSERT_DISPOSED(last);
}

VF_TEST(a_pool_past_half_its_generations_is_not_reused) {
    world *it = new_world();
    const node old = aged(add_node(it, 1), INT32_MAX - 1);
    end_world(it);

    it = new_world();
    const node older = add_node(it, 2);
    VF_ASSERT_EQ(older.impl, old.impl);
    VF_ASSERT_EQ(older.handle >> 32, INT32_MAX);
    end_world(it);

    VF_ASSERT_NE(add_node(new_world(), 3).impl, old.impl);
    VF_ASSERT_DISPOSED(old);
    VF_ASSERT_DISPOSED(older);
}

VF_TEST(a_pool_out_of_slots_is_out_of_memory) {
    const world *it = new_world();
    core_pool *pool = (void *)it->leaves;
    atomic_store(&pool->slot_count, ((UINT32_C(1) << SEGMENT_COUNT) - 1) * PAGE_SLOTS);
    leaf out;
    const vf_status status = VF_CREATE(it->leaves, &out);
    atomic_store(&pool->slot_count, 0);
    VF_ASSERT_STATUS(status, VF_ERR_NO_MEMORY);
}
