/* What errors and descriptions say. */
#include "world.h"

#include <string.h>

#include "support/meter.h"

VF_SUITE("unit.factory.sentences");

VF_TEST(each_status_has_its_own_name) {
#define ASSERT_NAMED(status) VF_ASSERT_EQ(vf_status_name(status), #status)
    ASSERT_NAMED(VF_OK);
    ASSERT_NAMED(VF_ERR_INVALID);
    ASSERT_NAMED(VF_ERR_FAKE);
    ASSERT_NAMED(VF_ERR_FOREIGN);
    ASSERT_NAMED(VF_ERR_DISPOSED);
    ASSERT_NAMED(VF_ERR_NO_MEMORY);
    ASSERT_NAMED(VF_ERR_NOT_FOUND);
    ASSERT_NAMED(VF_ERR_AMBIGUOUS);
}

VF_TEST(a_null_factory_is_named_as_the_cause) {
    const vf_resource real = VF_AS_RESOURCE(add_node(new_world(), 1));
    VF_ASSERT_STATUS(vf_factory_use(NULL, real, real), VF_ERR_INVALID);
    VF_ASSERT_EQ(vf_last_error(), "cannot record a use: the factory is null");
    VF_ASSERT_EQ(VF_POOL(NULL, node, .impl = &real_node_impl), NULL);
    VF_ASSERT_EQ(vf_last_error(), "cannot make a pool of node: the factory is null");
}

static void *no_memory(vf_allocator self, size_t size) {
    (void)self, (void)size;
    return NULL;
}

static void *new_pool(const world *it, const char *type) {
    return vf_detail_pool_new(it->factory,
                              &(vf_detail_pool_kind){type, sizeof(node_impl), __LINE__, false},
                              &(vf_detail_pool_options){.impl = &real_node_impl.base});
}

VF_TEST(a_lack_of_memory_is_named_as_the_cause) {
    const vf_allocator_impl empty = {.allocate = no_memory};
    const vf_factory_options options = {.allocator = vf_allocator_create_custom(0, &empty)};
    VF_ASSERT_EQ(vf_factory_new(&options), NULL);
    VF_ASSERT_EQ(vf_last_error(), "cannot make a factory: out of memory");

    const world *it = new_world();
    meter.is_full = true;
    const void *pool = new_pool(it, "novelty");
    meter.is_full = false;
    VF_ASSERT_EQ(pool, NULL);
    VF_ASSERT_EQ(vf_last_error(), "cannot make a pool of novelty: out of memory");
}

VF_TEST(the_longest_description_is_whole) {
    node_pool *pool = new_pool(new_world(), vf_format("%02000d", 0));
    const char *name = vf_format("%064d", 1);
    node twice;
    VF_ASSERT_OK(VF_CREATE(pool, &twice));
    VF_ASSERT_OK(node_dispose(twice));
    VF_ASSERT_OK(VF_CREATE(pool, &twice, .name = name));
    VF_ASSERT_EQ(node_description(twice).text,
                 vf_format("%048d \"%s\" #1.%d", 0, name, (int)(twice.handle >> 32)));
}

VF_TEST(a_name_that_is_not_utf8_is_cut_safely) {
    char tails[80] = "a";
    memset(tails + 1, 0x80, 70);
    VF_ASSERT_STARTS_WITH(node_description(add_named(new_world(), tails + 1)).text,
                          "node \"...\" #1");
}

VF_TEST(a_mock_is_not_a_hand_written_provider) {
    const vf_impl mock = {.owner = {.home = &mock, .type = "node", .sort = VF_PROVIDER_MOCK}};
    const vf_resource mocked = {1, &mock};
    VF_ASSERT_PANICS(VF_ERR_INVALID, VF_PROVIDER(world, mocked));
    VF_ASSERT_CONTAINS(vf_last_error(), "use the stub's .context");
}

VF_TEST(survivors_print_to_the_stream_given) {
    world *it =
        new_world_with((vf_factory_options){.on_survivor = vf_print_survivor, .context = stdout});
    add_node(it, 1);
    VF_ASSERT_CONTAINS(VF_PRINTED(stdout, end_world(it)), "was never disposed");
}
