#include "world.h"

#include "core/core.h"

VF_SUITE("unit.factory.directory");

VF_TEST(lists_one_pool_in_creation_order_though_slots_are_reused) {
    world *it = new_world();
    const node first = add_node(it, 1);
    leaf other_type;
    add_node(it, 2);
    VF_ASSERT_OK(VF_CREATE(it->leaves, &other_type));
    VF_ASSERT_OK(node_dispose(first));
    add_node(it, 3);
    add_node(it, 4);

    node listed[4] = {0};
    VF_ASSERT_EQ(VF_LIST(it->nodes, listed, 2), 3);
    VF_ASSERT_EQ(listed[2].impl, NULL);
    VF_ASSERT_EQ(VF_LIST(it->nodes, listed, 4), 3);
    for (int i = 0; i < 3; i++) VF_ASSERT_EQ(node_id(listed[i]), i + 2);
    VF_ASSERT_EQ(listed[3].impl, NULL);
    VF_ASSERT_EQ(VF_COUNT(it->leaves), 1);
    VF_ASSERT_PANICS(VF_ERR_INVALID, VF_LIST(it->nodes, (node *)NULL, 1));
}

VF_TEST(tells_not_found_from_ambiguous) {
    world *it = new_world();
    node found = {0};
    VF_ASSERT_STATUS(VF_FIND(it->nodes, "twin", &found), VF_ERR_NOT_FOUND);
    VF_ASSERT_EQ(vf_last_error(), "no live node is named \"twin\"");
    const node twins[] = {add_named(it, "twin"), add_named(it, "twin"), add_named(it, "twin")};
    VF_ASSERT_STATUS(VF_FIND(it->nodes, "twin", &found), VF_ERR_AMBIGUOUS);
    VF_ASSERT_EQ(vf_last_error(), "3 live resources of type node are named \"twin\"");
    VF_ASSERT_EQ(found.impl, NULL);

    VF_ASSERT_OK(node_dispose(twins[0]));
    VF_ASSERT_OK(node_dispose(twins[2]));
    VF_ASSERT_OK(VF_FIND(it->nodes, "twin", &found));
    VF_ASSERT_SAME(found, twins[1]);
    VF_ASSERT_EQ(node_name(found), "twin");
    VF_ASSERT_OK(node_dispose(twins[1]));
    VF_ASSERT_STATUS(VF_FIND(it->nodes, "twin", &found), VF_ERR_NOT_FOUND);
}

VF_TEST(names_are_copied_whole_and_belong_to_one_pool) {
    world *it = new_world();
    char *name = vf_format("%05000d", 1);
    const node made = add_named(it, name);
    name[4999] = '2';
    node found;
    leaf other_type;
    VF_ASSERT_STATUS(VF_FIND(it->nodes, name, &found), VF_ERR_NOT_FOUND);
    name[4999] = '1';
    VF_ASSERT_STATUS(VF_FIND(it->leaves, name, &other_type), VF_ERR_NOT_FOUND);
    VF_ASSERT_OK(VF_FIND(it->nodes, name, &found));
    VF_ASSERT_SAME(found, made);
}

VF_TEST(null_and_empty_are_no_name) {
    world *it = new_world();
    node found;
    VF_ASSERT_EQ(node_name(add_named(it, NULL)), "");
    VF_ASSERT_EQ(node_name(add_named(it, "")), "");
    VF_ASSERT_STATUS(VF_FIND(it->nodes, "", &found), VF_ERR_NOT_FOUND);
    VF_ASSERT_STATUS(VF_FIND(it->nodes, NULL, &found), VF_ERR_INVALID);
    VF_ASSERT_STATUS(VF_FIND(it->nodes, "a", (node *)NULL), VF_ERR_INVALID);
}

VF_TEST(finds_each_of_many) {
    enum { COUNT = 3000 };
    world *it = new_world();
    node *all = vf_alloc(COUNT * sizeof *all), found;
    for (int i = 0; i < COUNT; i++) all[i] = add_named(it, vf_format("name %d", i));
    for (int i = 0; i < COUNT; i++) {
        VF_ASSERT_OK(VF_FIND(it->nodes, vf_format("name %d", i), &found));
        VF_ASSERT_SAME(found, all[i]);
    }
}

VF_TEST(a_fake_is_never_listed) {
    world *it = new_world();
    const node fake = node_create_custom(1, &real_node_impl);
    VF_ASSERT_EQ(VF_COUNT(it->nodes), 0);
    VF_ASSERT_OK(node_dispose(fake));
    VF_ASSERT_EQ(end_world(it), 0);
}

VF_TEST(names_whose_hashes_collide_are_told_apart) {
    world *it = new_world();
    core_slot *slot = NULL;
    node found;
    VF_ASSERT_OK(vf_slot_find(NULL, VF_AS_RESOURCE(add_named(it, "cat")), &slot));
    slot->name->text[0] = 'b'; /* now "bat", with the hash of "cat" */
    VF_ASSERT_STATUS(VF_FIND(it->nodes, "cat", &found), VF_ERR_NOT_FOUND);
}

VF_TEST(every_byte_of_a_name_counts_in_its_hash) {
    const char name[] = "0123456789abcdefghi";
    for (size_t at = 0; at < sizeof name; at++) {
        char *other = vf_format("%s", name);
        other[at] = '!';
        VF_ASSERT_NE(vf_hash_bytes(other, sizeof name), vf_hash_bytes(name, sizeof name));
    }
}

VF_TEST(a_pools_vtable_is_known_by_its_address_alone) {
    world *it = new_world();
    const node real = add_node(it, 1);
    VF_ASSERT(vf_detail_is_pool_impl(real.impl));
    VF_ASSERT(!vf_detail_is_pool_impl(&real_node_impl));
    for (vf_handle unmapped = 0; unmapped < 100; unmapped++)
        VF_ASSERT(!vf_detail_is_pool_impl(vf_handle_to_pointer(unmapped)));
    end_world(it);
    VF_ASSERT(vf_detail_is_pool_impl(real.impl));
}
