#include "world.h"

VF_SUITE("unit.factory.dependencies");

VF_TEST(a_resource_in_use_stays_intact_and_names_its_users) {
    world *it = new_world();
    const node brick = add_node_with((node_object){.world = it, .id = 5}, "brick", (vf_uses){0});
    leaf wall, path;
    VF_ASSERT_OK(VF_CREATE(it->leaves, &wall, .name = "wall", .uses = VF_USES(brick)));
    VF_ASSERT_OK(VF_CREATE(it->leaves, &path, .name = "path", .uses = VF_USES(wall, brick)));

    VF_ASSERT_STATUS(node_dispose(brick), VF_ERR_IN_USE);
    const char *sentence = vf_format("%s", vf_last_error());
    VF_ASSERT_EQ(sentence,
                 vf_format("cannot dispose %s: it is used by %s, %s; dispose its users first",
                           node_description(brick).text, leaf_description(path).text,
                           leaf_description(wall).text));
    VF_ASSERT_EQ(node_id(brick), 5);
    VF_ASSERT_EQ((size_t)it->destroyed_count, 0);

    VF_ASSERT_OK(leaf_dispose(path));
    VF_ASSERT_STATUS(node_dispose(brick), VF_ERR_IN_USE);
    VF_ASSERT_OK(leaf_dispose(wall));
    VF_ASSERT_OK(node_dispose(brick));
}

VF_TEST(each_user_is_named_once_and_a_crowd_is_cut_short) {
    world *it = new_world();
    const node used = add_node(it, 0), rare = add_named(it, "rare"), keen = add_named(it, "keen");
    VF_ASSERT_OK(use(it, rare, used));
    for (int i = 0; i < 10; i++) VF_ASSERT_OK(use(it, keen, used));
    VF_ASSERT_STATUS(node_dispose(used), VF_ERR_IN_USE);
    VF_ASSERT_CONTAINS(vf_last_error(), vf_format("used by %s, %s;", node_description(keen).text,
                                                  node_description(rare).text));
    for (int i = 0; i < 3; i++) add_user(it, i, used);
    VF_ASSERT_STATUS(node_dispose(used), VF_ERR_IN_USE);
    VF_ASSERT_CONTAINS(vf_last_error(), vf_format("%s and others;", node_description(keen).text));
}

VF_TEST(uses_are_counted) {
    world *it = new_world();
    const node used = add_node(it, 1),
               user = add_node_with((node_object){.world = it}, NULL, VF_USES(used, used));
    const long allocations = it->allocations;
    VF_ASSERT_OK(use(it, user, used));
    VF_ASSERT_EQ(it->allocations - allocations, 1);
    VF_ASSERT_STATUS(unuse(it, used, user), VF_ERR_NOT_FOUND);
    for (int left = 3; left > 0; left--) {
        VF_ASSERT_STATUS(node_dispose(used), VF_ERR_IN_USE);
        VF_ASSERT_OK(unuse(it, user, used));
    }
    VF_ASSERT_STATUS(unuse(it, user, used), VF_ERR_NOT_FOUND);
    VF_ASSERT_CONTAINS(vf_last_error(), "does not use");
    VF_ASSERT_OK(node_dispose(used));
}

VF_TEST(uses_can_be_filled_by_hand) {
    world *it = new_world();
    vf_resource many[500];
    for (int i = 0; i < 500; i++) many[i] = VF_AS_RESOURCE(add_node(it, i));
    const node user = add_node_with((node_object){.world = it}, NULL, (vf_uses){many, 500});
    for (int i = 0; i < 500; i++) VF_ASSERT_STATUS(vf_resource_dispose(many[i]), VF_ERR_IN_USE);
    VF_ASSERT_OK(node_dispose(user));
    for (int i = 0; i < 500; i++) VF_ASSERT_OK(vf_resource_dispose(many[i]));
}

VF_TEST(a_resource_cannot_use_itself) {
    world *it = new_world();
    const node alone = add_node(it, 1);
    VF_ASSERT_STATUS(use(it, alone, alone), VF_ERR_INVALID);
    VF_ASSERT_CONTAINS(vf_last_error(), "cannot use itself");
    VF_ASSERT_OK(node_dispose(alone));
}

VF_TEST(a_cycle_holds_until_a_use_is_undone) {
    world *it = new_world();
    const node hen = add_node(it, 1), egg = add_user(it, 2, hen);
    VF_ASSERT_OK(use(it, hen, egg));
    VF_ASSERT_STATUS(node_dispose(hen), VF_ERR_IN_USE);
    VF_ASSERT_STATUS(node_dispose(egg), VF_ERR_IN_USE);
    VF_ASSERT_OK(unuse(it, egg, hen));
    VF_ASSERT_OK(node_dispose(hen));
    VF_ASSERT_OK(node_dispose(egg));
}
