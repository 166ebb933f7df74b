#include "world.h"

#include <string.h>

VF_SUITE("unit.factory.create");

VF_TEST(a_real_resource_has_its_object_name_and_factory) {
    world *it = new_world();
    node_object initial = {.world = it, .id = 7};
    node made;
    VF_ASSERT_OK(VF_CREATE(it->nodes, &made, .name = "brick", .object = VF_COPY(initial)));
    initial.id = 8;
    VF_ASSERT_EQ(node_id(made), 7);
    VF_ASSERT_EQ(node_name(made), "brick");
    VF_ASSERT_STARTS_WITH(node_description(made).text, "node \"brick\" #1");
    VF_ASSERT_EQ(VF_FACTORY_OF(made), it->factory);
    VF_ASSERT_OK(node_accept(made, add_node(it, 1)));
    VF_ASSERT_EQ(vf_provider_sort_of(VF_AS_RESOURCE(made).impl), VF_PROVIDER_POOL);
}

VF_TEST(an_object_is_zeroed_by_default_and_absent_at_size_0) {
    const world *it = new_world();
    static const leaf_impl no_methods;
    static const char zeros[100];
    leaf_pool *pool = VF_POOL(it->factory, leaf, .impl = &no_methods, .object_size = sizeof zeros);
    leaf made;
    for (int round = 0; round < 2; round++) {
        VF_ASSERT_OK(VF_CREATE(pool, &made));
        VF_ASSERT_BYTES(VF_OBJECT(made), sizeof zeros, zeros, sizeof zeros);
        memset(VF_OBJECT(made), 0xff, sizeof zeros);
        VF_ASSERT_OK(leaf_dispose(made));
    }
    VF_ASSERT_OK(VF_CREATE(it->leaves, &made));
    VF_ASSERT_EQ(VF_OBJECT(made), NULL);
}

VF_TEST(objects_stay_put_while_the_pool_grows) {
    world *it = new_world();
    const node first = add_node(it, -1);
    const void *object = VF_OBJECT(first);
    node *all = vf_alloc(5000 * sizeof *all);
    for (int i = 0; i < 5000; i++) all[i] = add_node(it, i);
    for (int i = 0; i < 5000; i++) VF_ASSERT_EQ(node_id(all[i]), i);
    VF_ASSERT_EQ(VF_OBJECT(first), object);
}

static vf_status never_dispose(vf_resource self) { return self.impl ? VF_ERR_IN_USE : VF_OK; }

VF_TEST(the_pool_copies_the_vtable_and_fills_its_base) {
    const world *it = new_world();
    node_impl impl = {.base.dispose = never_dispose, .accept = real_node_impl.accept};
    node_pool *pool = VF_POOL(it->factory, node, .impl = &impl);
    impl = (node_impl){0};
    node made;
    VF_ASSERT_OK(VF_CREATE(pool, &made));
    VF_ASSERT_OK(node_accept(made, made));
    VF_ASSERT_PANICS(VF_ERR_UNIMPLEMENTED, node_left_out(made));
    VF_ASSERT_OK(node_dispose(made));
}

VF_TEST(disposing_destroys_once_and_a_second_time_is_harmless) {
    world *it = new_world();
    const node made = add_node(it, 1);
    VF_ASSERT_OK(node_dispose(made));
    const node next = add_node(it, 2);
    VF_ASSERT_STATUS(node_dispose(made), VF_ERR_DISPOSED);
    ASSERT_DESTROYED(it, 1);
    VF_ASSERT_DISPOSED(made);
    VF_ASSERT_PANICS(VF_ERR_DISPOSED, node_extract_handle(made));
    VF_ASSERT_PANICS(VF_ERR_DISPOSED, node_name(made));
    VF_ASSERT_EQ(node_id(next), 2);
}

VF_TEST(bad_options_are_invalid_and_named) {
    const world *it = new_world();
    node out = {0};
    VF_ASSERT_STATUS(VF_CREATE(it->nodes, &out, .object = VF_COPY((char[3]){0})), VF_ERR_INVALID);
    VF_ASSERT_CONTAINS(vf_last_error(), ".object has 3 bytes, but the pool's object_size is");
    VF_ASSERT_STATUS(VF_CREATE(it->nodes, &out, .object = {NULL, 4}), VF_ERR_INVALID);
    VF_ASSERT_CONTAINS(vf_last_error(), ".object.bytes is null");
    VF_ASSERT_STATUS(VF_CREATE(it->nodes, &out, .uses = {NULL, 1}), VF_ERR_INVALID);
    VF_ASSERT_CONTAINS(vf_last_error(), ".uses.items is null");
    VF_ASSERT_STATUS(VF_CREATE(it->nodes, (node *)NULL), VF_ERR_INVALID);
    VF_ASSERT_EQ(VF_POOL(it->factory, node, .object_size = 1), NULL);
    VF_ASSERT_CONTAINS(vf_last_error(), ".impl is null");
    VF_ASSERT_EQ(out.impl, NULL);
    VF_ASSERT_EQ(VF_COUNT(it->nodes), 0);
}

VF_TEST(a_null_factory_or_pool_is_refused_everywhere) {
    const vf_resource real = VF_AS_RESOURCE(add_node(new_world(), 1));
    node_pool *pool = VF_POOL(NULL, node, .impl = &real_node_impl);
    node out;
    VF_ASSERT_STATUS(VF_CREATE(pool, &out), VF_ERR_INVALID);
    VF_ASSERT_CONTAINS(vf_last_error(), "did VF_POOL fail?");
    VF_ASSERT_STATUS(VF_FIND(pool, "a", &out), VF_ERR_INVALID);
    VF_ASSERT_EQ(VF_LIST(pool, &out, 1), 0);
    VF_ASSERT_STATUS(vf_factory_accept(NULL, real), VF_ERR_INVALID);
    VF_ASSERT_STATUS(vf_factory_use(NULL, real, real), VF_ERR_INVALID);
    VF_ASSERT_STATUS(vf_factory_unuse(NULL, real, real), VF_ERR_INVALID);
    VF_ASSERT_EQ(vf_factory_free(NULL), 0);
}

VF_TEST(a_long_name_in_a_refusal_is_cut_between_characters) {
    node out;
    const char *name = vf_format("%063d\xc3\xa9", 0);
    VF_ASSERT_STATUS(VF_CREATE(new_world()->nodes, &out, .name = name, .uses = VF_USES((node){0})),
                     VF_ERR_INVALID);
    VF_ASSERT_CONTAINS(vf_last_error(), vf_format("node \"%063d...\"", 0));
}

VF_TEST(the_macros_evaluate_their_arguments_once) {
    world *it = new_world();
    const node used[] = {add_node(it, 1), add_node(it, 2)};
    leaf_pool *pools[] = {it->leaves, NULL};
    leaf out[2];
    int pool = 0, place = 0, item = 0;
    VF_ASSERT_OK(VF_CREATE(pools[pool++], &out[place++], .uses = VF_USES(used[item++])));
    VF_ASSERT_EQ(pool + place + item, 3);
}
