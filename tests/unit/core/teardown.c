#include "world.h"

#include <pthread.h>

VF_SUITE("unit.factory.teardown");

VF_TEST(counts_only_survivors) {
    VF_ASSERT_EQ(end_world(new_world()), 0);
    world *it = new_world();
    leaf other_type;
    VF_ASSERT_OK(node_dispose(add_node(it, 1)));
    VF_ASSERT_OK(VF_CREATE(it->leaves, &other_type, .uses = VF_USES(add_node(it, 2))));
    VF_ASSERT_EQ(end_world(it), 2);
}

VF_TEST(disposes_users_first_whatever_their_age_and_pool) {
    world *it = new_world();
    const node middle = add_node(it, 2), top = add_node(it, 1), bottom = add_node(it, 3);
    leaf bridge;
    VF_ASSERT_OK(VF_CREATE(it->leaves, &bridge, .uses = VF_USES(middle)));
    VF_ASSERT_OK(vf_factory_use(it->factory, VF_AS_RESOURCE(top), VF_AS_RESOURCE(bridge)));
    VF_ASSERT_OK(use(it, middle, bottom));
    end_world(it);
    ASSERT_DESTROYED(it, 1, 2, 3);
}

VF_TEST(cuts_a_cycle_but_keeps_the_order_around_it) {
    world *it = new_world();
    const node outside = add_node(it, 1), hen = add_node(it, 2), egg = add_user(it, 2, hen),
               nest = add_node(it, 3);
    VF_ASSERT_OK(use(it, outside, hen));
    VF_ASSERT_OK(use(it, outside, egg));
    VF_ASSERT_OK(use(it, hen, egg));
    VF_ASSERT_OK(use(it, hen, nest));
    VF_ASSERT_OK(use(it, egg, nest));
    VF_ASSERT_EQ(end_world(it), 4);
    ASSERT_DESTROYED(it, 1, 2, 2, 3);
}

static void check_turn(const node_object *object) {
    VF_ASSERT_EQ((size_t)object->world->destroyed_count, object->id);
}

static void *end_on_this_thread(void *it) {
    end_world(it);
    return NULL;
}

VF_TEST(takes_a_long_chain_on_a_small_stack, .variants = "old_uses_new,new_uses_old") {
    enum { LENGTH = 100000 };
    world *it = new_world();
    const bool old_uses_new = *vf_variant() == 'o';
    node before = {0};
    for (int i = 0; i < LENGTH; i++) {
        const node_object object = {
            .world = it, .id = old_uses_new ? i + 1 : LENGTH - i, .on_destroy = check_turn};
        const node next = add_node_with(object, NULL, (vf_uses){0});
        if (i > 0) VF_ASSERT_OK(old_uses_new ? use(it, before, next) : use(it, next, before));
        before = next;
    }

    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    VF_ASSERT_EQ(pthread_attr_setstacksize(&attributes, 256 * 1024), 0);
    VF_ASSERT_EQ(pthread_create(&thread, &attributes, end_on_this_thread, it), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    VF_ASSERT_EQ((size_t)it->destroyed_count, LENGTH);
}

VF_TEST(can_print_each_survivor_with_where_it_was_created) {
    world *it = new_world_with((vf_factory_options){.on_survivor = vf_print_survivor});
    leaf named, unnamed;
    const int line = __LINE__;
    VF_ASSERT_OK(VF_CREATE(it->leaves, &named, .name = "oak"));
    VF_ASSERT_OK(VF_CREATE(it->leaves, &unnamed));
    const char *expected = vf_format("%s:%d: %s was never disposed\n%s:%d: %s was never disposed\n",
                                     __FILE__, line + 1, leaf_description(named).text, __FILE__,
                                     line + 2, leaf_description(unnamed).text);
    VF_ASSERT_PRINTS(stderr, expected, end_world(it));
}

static void meddle(const vf_survivor *survivor, void *context) {
    const world *it = *(world **)context;
    VF_ASSERT_EQ(survivor->type, "node");
    VF_ASSERT_EQ(survivor->name, vf_resource_name(survivor->resource));
    VF_ASSERT_EQ((size_t)it->destroyed_count, 0);
    VF_ASSERT_STATUS(vf_resource_dispose(survivor->resource), VF_ERR_INVALID);
    VF_ASSERT_CONTAINS(vf_last_error(), "on_survivor");
    leaf late;
    VF_ASSERT_STATUS(VF_CREATE(it->leaves, &late), VF_ERR_INVALID);
    VF_ASSERT_CONTAINS(vf_last_error(), "on_survivor");
}

VF_TEST(on_survivor_may_look_but_not_create_or_dispose) {
    world **it = VF_NEW(world *);
    *it = new_world_with((vf_factory_options){.on_survivor = meddle, .context = it});
    add_named(*it, "first");
    add_node(*it, 2);
    if (end_world(*it) != 2) vf_fail("the callback changed the survivors");
}
