/* Every entry point, given every kind of resource that it must refuse. */
#include "world.h"

VF_SUITE("unit.factory.refusal");

static const char *impostor_name(vf_resource self) { return self.impl ? "impostor" : NULL; }

/* Each gets a live resource to imitate. */
static node hand_written(world *it, node real) {
    (void)it;
    return node_create_custom(real.handle, VF_NEW(node_impl, .base.name = impostor_name));
}

static node copied_vtable(world *it, node real) {
    (void)it;
    node_impl *copy = VF_NEW(node_impl);
    *copy = *node_extract_impl(real);
    return node_create_custom(real.handle, copy);
}

static node vtable_given_to_the_pool(world *it, node real) {
    (void)it;
    return node_create_custom(real.handle, &real_node_impl);
}

static node forged(world *it, node real, vf_handle offset) {
    (void)it;
    return node_create_custom(real.handle + offset, node_extract_impl(real));
}

static node slot_zero(world *it, node real) { return forged(it, real, UINT64_MAX); }
static node free_slot(world *it, node real) { return forged(it, real, 40); }
static node slot_past_the_end(world *it, node real) { return forged(it, real, 64); }
static node last_slot(world *it, node real) { return forged(it, real, UINT32_MAX - 1); }
static node next_generation(world *it, node real) { return forged(it, real, UINT64_C(1) << 32); }

static node foreign(world *it, node real) {
    (void)it, (void)real;
    return add_named(new_world(), "stranger");
}

static node disposed(world *it, node real) {
    (void)real;
    const node gone = add_node(it, 0);
    VF_ASSERT_OK(node_dispose(gone));
    return gone;
}

static node disposed_and_replaced(world *it, node real) {
    const node gone = disposed(it, real);
    VF_ASSERT_EQ((uint32_t)add_node(it, 0).handle, (uint32_t)gone.handle);
    return gone;
}

static node of_a_freed_factory(world *it, node real) {
    (void)it, (void)real;
    world *other = new_world();
    const node gone = add_node(other, 0);
    end_world(other);
    return gone;
}

static node zeroed(world *it, node real) {
    (void)it, (void)real;
    return (node){0};
}

static const struct {
    const char *name;
    node (*make)(world *it, node real);
    vf_status status;
    const char *sentence;
} unwelcome[] = {
    {"hand_written", hand_written, VF_ERR_FAKE, "\"impostor\" #"},
    {"copied_vtable", copied_vtable, VF_ERR_FAKE, "is a fake"},
    {"vtable_given_to_the_pool", vtable_given_to_the_pool, VF_ERR_FAKE, "is a fake"},
    {"slot_zero", slot_zero, VF_ERR_FAKE, "is a fake"},
    {"free_slot", free_slot, VF_ERR_FAKE, "is a fake"},
    {"slot_past_the_end", slot_past_the_end, VF_ERR_FAKE, "is a fake"},
    {"last_slot", last_slot, VF_ERR_FAKE, "is a fake"},
    {"next_generation", next_generation, VF_ERR_FAKE, "is a fake"},
    {"foreign", foreign, VF_ERR_FOREIGN, "belongs to another factory"},
    {"disposed", disposed, VF_ERR_DISPOSED, "is disposed"},
    {"disposed_and_replaced", disposed_and_replaced, VF_ERR_DISPOSED, "is disposed"},
    {"of_a_freed_factory", of_a_freed_factory, VF_ERR_DISPOSED, "is disposed"},
    {"zeroed", zeroed, VF_ERR_INVALID, "a zeroed resource has no provider"},
};

#define ASSERT_REFUSED(call)                                \
    do {                                                    \
        vf_error(VF_OK, "nothing was said");                \
        VF_ASSERT_STATUS(call, row->status);                \
        VF_ASSERT_CONTAINS(vf_last_error(), row->sentence); \
    } while (0)

VF_TEST_EACH(changes_nothing, unwelcome) {
    world *it = new_world();
    const node used = add_node(it, 1), user = add_user(it, 2, used), bad = row->make(it, used);
    const long blocks = it->blocks;
    const size_t live = VF_COUNT(it->nodes), destroyed = it->destroyed_count;

    node out = user;
    ASSERT_REFUSED(VF_CREATE(it->nodes, &out, .name = "new", .uses = VF_USES(bad)));
    ASSERT_REFUSED(VF_CREATE(it->nodes, &out, .name = "new", .uses = VF_USES(user, bad, used)));
    ASSERT_REFUSED(use(it, user, bad));
    ASSERT_REFUSED(use(it, bad, user));
    ASSERT_REFUSED(unuse(it, user, bad));
    ASSERT_REFUSED(unuse(it, bad, used));
    ASSERT_REFUSED(vf_factory_accept(it->factory, VF_AS_RESOURCE(bad)));
    ASSERT_REFUSED(node_accept(user, bad));
    if (row->status != VF_ERR_FOREIGN) { /* these serve any factory */
        ASSERT_REFUSED(node_extract_impl(used)->base.dispose(VF_AS_RESOURCE(bad)));
        VF_ASSERT_PANICS(row->status, VF_OBJECT(bad));
        VF_ASSERT_CONTAINS(vf_last_error(), row->sentence);
        VF_ASSERT_PANICS(row->status, VF_FACTORY_OF(bad));
    }

    VF_ASSERT_SAME(out, user);
    VF_ASSERT_EQ((long)it->blocks, blocks);
    VF_ASSERT_EQ(VF_COUNT(it->nodes), live);
    VF_ASSERT_EQ((size_t)it->destroyed_count, destroyed);
    VF_ASSERT_STATUS(VF_FIND(it->nodes, "new", &out), VF_ERR_NOT_FOUND);
    VF_ASSERT_STATUS(node_dispose(used), VF_ERR_IN_USE);
    VF_ASSERT_OK(node_dispose(user));
    VF_ASSERT_OK(node_dispose(used));
}

VF_TEST(a_call_that_is_accepted_leaves_the_last_error_alone) {
    world *it = new_world();
    vf_error(VF_OK, "nothing was said");
    const node used = add_named(it, "used"), user = add_user(it, 2, used);
    node found;
    VF_ASSERT_OK(vf_factory_accept(it->factory, VF_AS_RESOURCE(used)));
    VF_ASSERT_OK(node_accept(user, used));
    VF_ASSERT_OK(use(it, user, used));
    VF_ASSERT_OK(unuse(it, user, used));
    VF_ASSERT_OK(VF_FIND(it->nodes, "used", &found));
    end_world(it);
    VF_ASSERT_EQ(vf_last_error(), "nothing was said");
}

VF_TEST(a_copied_vtable_reaches_nothing_real) {
    world *it = new_world();
    const node real = add_named(it, "real"), copy = copied_vtable(it, real);
    VF_ASSERT_PANICS(VF_ERR_FAKE, node_id(copy));
    VF_ASSERT_STATUS(node_dispose(copy), VF_ERR_FAKE);
    VF_ASSERT_EQ(node_name(copy), "");
    VF_ASSERT(!node_equal(copy, real));
    VF_ASSERT_EQ(node_name(real), "real");
}

VF_TEST(the_sentence_says_where_the_resource_was_passed) {
    world *it = new_world();
    const node real = add_named(it, "host"), fake = hand_written(it, real);
    node out;
    VF_ASSERT_STATUS(VF_CREATE(it->nodes, &out, .name = "wall", .uses = VF_USES(real, fake)),
                     VF_ERR_FAKE);
    VF_ASSERT_STARTS_WITH(vf_last_error(), "cannot create node \"wall\" with .uses[1]: ");
    VF_ASSERT_STATUS(VF_CREATE(it->nodes, &out, .uses = VF_USES(foreign(it, real))),
                     VF_ERR_FOREIGN);
    VF_ASSERT_STARTS_WITH(vf_last_error(), "cannot create node: node \"stranger\" #1");
    VF_ASSERT_STATUS(node_accept(real, fake), VF_ERR_FAKE);
    VF_ASSERT_STARTS_WITH(vf_last_error(),
                          vf_format("%s cannot accept `other`: ", node_description(real).text));
    VF_ASSERT_OK(node_dispose(real));
    VF_ASSERT_PANICS(VF_ERR_DISPOSED, node_id(real));
    VF_ASSERT_STARTS_WITH(vf_last_error(), "id: node #1");
}

VF_TEST(a_real_resource_is_not_a_hand_written_provider) {
    typedef struct {
        node_impl impl;
    } fake_node;
    VF_ASSERT_PANICS(VF_ERR_INVALID, VF_PROVIDER(fake_node, add_node(new_world(), 1)));
    VF_ASSERT_CONTAINS(vf_last_error(), "use VF_OBJECT");
}
