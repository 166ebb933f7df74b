/* What a destroy callback may do, whether its resource is disposed or its factory freed. */
#include "world.h"

#include <pthread.h>

VF_SUITE("unit.factory.destroy");

static void end(world *it, node first) {
    if (*vf_variant() == 'd')
        VF_ASSERT_OK(node_dispose(first));
    else
        end_world(it);
}

static node add_owner(world *it, int id, node other, void (*on_destroy)(const node_object *)) {
    return add_node_with((node_object){it, id, on_destroy, other}, NULL, VF_USES(other));
}

static void read_other(const node_object *object) { VF_ASSERT_EQ(node_id(object->other), 1); }

VF_TEST(may_call_what_it_uses, .variants = "dispose,free") {
    world *it = new_world();
    end(it, add_owner(it, 2, add_node(it, 1), read_other));
    VF_ASSERT_EQ(it->destroyed[0], 2);
}

static void dispose_other(const node_object *object) { VF_ASSERT_OK(node_dispose(object->other)); }

VF_TEST(may_dispose_what_it_uses, .variants = "dispose,free") {
    world *it = new_world();
    const node inner = add_node(it, 1), middle = add_owner(it, 2, inner, dispose_other),
               outer = add_owner(it, 3, middle, dispose_other), base = add_node(it, 0);
    VF_ASSERT_OK(use(it, inner, base)); /* teardown starts here, so all four wait on its stack */
    vf_error(VF_OK, "nothing was disposed twice");
    end(it, outer);
    end_world(it);
    ASSERT_DESTROYED(it, 3, 2, 1, 0);
    VF_ASSERT_EQ(vf_last_error(), "nothing was disposed twice");
}

static void fail_to_dispose_other(const node_object *object) {
    VF_ASSERT_STATUS(node_dispose(object->other), VF_ERR_IN_USE);
    VF_ASSERT_CONTAINS(vf_last_error(), "used by node \"keeper\"");
    VF_ASSERT_LACKS(vf_last_error(), ",");
}

VF_TEST(may_not_dispose_what_another_uses, .variants = "dispose,free") {
    world *it = new_world();
    const node shared = add_node(it, 1);
    VF_ASSERT_OK(use(it, add_named(it, "keeper"), shared));
    end(it, add_owner(it, 2, shared, fail_to_dispose_other));
}

static void *fail_to_dispose(void *used) {
    VF_ASSERT_STATUS(node_dispose(*(node *)used), VF_ERR_IN_USE);
    return vf_format("%s", vf_last_error());
}

static void let_another_thread_try(const node_object *object) {
    node used = object->other;
    pthread_t thread;
    void *sentence = NULL;
    VF_ASSERT_EQ(pthread_create(&thread, NULL, fail_to_dispose, &used), 0);
    pthread_join(thread, &sentence);
    fputs(sentence ? (const char *)sentence : "", stdout);
}

VF_TEST(keeps_what_it_uses_from_other_threads) {
    world *it = new_world();
    const node owner = add_owner(it, 2, add_node(it, 1), let_another_thread_try);
    const char *expected = vf_format("used by %s;", node_description(owner).text);
    VF_ASSERT_CONTAINS(VF_PRINTED(stdout, node_dispose(owner)), expected);
}

static void dispose_self(const node_object *object) {
    VF_ASSERT_STATUS(node_dispose(object->other), VF_ERR_DISPOSED);
}

VF_TEST(finds_its_own_resource_disposed, .variants = "dispose,free") {
    world *it = new_world();
    const node self = add_owner(it, 2, add_node(it, 1), dispose_self);
    ((node_object *)VF_OBJECT(self))->other = self;
    end(it, self);
    end_world(it);
    ASSERT_DESTROYED(it, 2, 1);
}

static void create_heirs(const node_object *object) {
    leaf late;
    add_user(object->world, 3, object->other);
    VF_ASSERT_OK(VF_CREATE(object->world->leaves, &late, .uses = VF_USES(object->other)));
    VF_ASSERT_EQ(object->id, 2);
}

VF_TEST(may_create, .variants = "dispose,free") {
    world *it = new_world();
    end(it, add_owner(it, 2, add_node(it, 1), create_heirs));
    end_world(it);
    ASSERT_DESTROYED(it, 2, 3, 1);
}

static void create_node(void *object) { add_node(*(world **)object, 5); }

VF_TEST(may_create_in_a_pool_that_teardown_has_passed) {
    static const leaf_impl no_methods;
    world *it = new_world();
    leaf_pool *last = VF_POOL(it->factory, leaf, .impl = &no_methods, .object_size = sizeof it,
                              .destroy = create_node);
    leaf parent;
    VF_ASSERT_OK(VF_CREATE(last, &parent, .object = VF_COPY(it)));
    VF_ASSERT_EQ(end_world(it), 1);
    ASSERT_DESTROYED(it, 5);
}

static void replace_other(const node_object *object) {
    dispose_other(object);
    add_node(object->world, 3);
}

VF_TEST(may_replace_a_resource_that_teardown_is_waiting_on) {
    world *it = new_world();
    const node owner = add_node(it, 2), part = add_node(it, 1), base = add_node(it, 0);
    *(node_object *)VF_OBJECT(owner) = (node_object){it, 2, replace_other, part};
    VF_ASSERT_OK(use(it, owner, part));
    VF_ASSERT_OK(use(it, part, base));
    VF_ASSERT_EQ(end_world(it), 3);
    VF_ASSERT_SAME_ITEMS(it->destroyed, (size_t)it->destroyed_count, VF_ITEMS(int, 0, 1, 2, 3));
}

static void *dispose(void *resource) {
    VF_ASSERT_OK(node_dispose(*(node *)resource));
    return NULL;
}

static void hand_a_replacement_to_another_thread(const node_object *object) {
    dispose_other(object);
    node replacement = add_node(object->world, 3);
    pthread_t thread;
    VF_ASSERT_EQ(pthread_create(&thread, NULL, dispose, &replacement), 0);
    pthread_join(thread, NULL);
}

VF_TEST(does_not_hold_what_takes_the_slot_of_something_it_used) {
    world *it = new_world();
    VF_ASSERT_OK(
        node_dispose(add_owner(it, 2, add_node(it, 1), hand_a_replacement_to_another_thread)));
    ASSERT_DESTROYED(it, 2, 1, 3);
}

static void list_the_rest(const node_object *object) {
    node listed[3] = {0};
    VF_ASSERT_EQ(VF_LIST(object->world->nodes, listed, 3), 2);
    VF_ASSERT_EQ(node_id(listed[0]), 1);
    VF_ASSERT_EQ(node_id(listed[1]), 2);
}

VF_TEST(sees_a_whole_directory, .variants = "dispose,free") {
    world *it = new_world();
    const node lister =
        add_node_with((node_object){.world = it, .on_destroy = list_the_rest}, NULL, (vf_uses){0});
    const node one = add_node(it, 1), two = add_node(it, 2);
    VF_ASSERT_OK(use(it, lister, one));
    VF_ASSERT_OK(use(it, one, two));
    end(it, lister);
}

static void panic(const node_object *object) { vf_panic(VF_ERR_INVALID, "from %d", object->id); }

VF_TEST(that_panics_leaves_a_factory_that_can_be_freed) {
    world *it = new_world();
    const node doomed = add_owner(it, 2, add_node(it, 1), panic);
    void *object = VF_OBJECT(doomed);
    VF_ASSERT_PANICS(VF_ERR_INVALID, node_dispose(doomed));
    it->impl.free(vf_allocator_create_custom(0, &it->impl), object); /* the jump skipped this */
    VF_ASSERT_EQ(end_world(it), 1);
    ASSERT_DESTROYED(it, 2, 1);
}
