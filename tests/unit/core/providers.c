/* What is known of a hand-written provider: its struct, and its type of resource. */
#include "support/shell.h"
#include "world.h"

VF_SUITE("unit.resource.providers");

static int seven(node self) {
    (void)self;
    return 7;
}

typedef struct fake_node {
    node_impl impl;
    long value[2];
} fake_node;

typedef struct {
    node_impl impl;
    long value[2];
} same_size;

typedef struct {
    node_impl impl;
} smaller;

typedef struct {
    node_impl impl;
    long value[9];
} larger;

typedef struct {
    long value[2];
    node_impl impl;
} shifted;

VF_TEST(the_wrong_struct_panics) {
    fake_node *fake = VF_NEW(fake_node, .impl = {.id = seven});
    const node made = node_create_custom(0, &fake->impl);
    VF_ASSERT_EQ(VF_PROVIDER(fake_node, made), fake);
    VF_ASSERT_EQ(VF_PROVIDER(struct fake_node, made), fake);
    VF_ASSERT_PANICS(VF_ERR_INVALID, VF_PROVIDER(smaller, made));
    VF_ASSERT_PANICS(VF_ERR_INVALID, VF_PROVIDER(larger, made));
    VF_ASSERT_PANICS(VF_ERR_INVALID, VF_PROVIDER(shifted, made));
    VF_ASSERT_PANICS(VF_ERR_INVALID, VF_PROVIDER(same_size, made));
    VF_ASSERT_EQ(vf_last_error(),
                 "VF_PROVIDER(same_size) on a node whose provider was made by VF_NEW(fake_node)");
}

VF_TEST(the_wrong_struct_panics_when_the_vtable_was_filled_later) {
    fake_node *fake = VF_NEW(fake_node);
    fake->impl.id = seven;
    const node made = node_create_custom(0, &fake->impl);
    VF_ASSERT_PANICS(VF_ERR_INVALID, VF_PROVIDER(larger, made));
    VF_ASSERT_PANICS(VF_ERR_INVALID, VF_PROVIDER(shifted, made));
    VF_ASSERT_PANICS(VF_ERR_INVALID, VF_PROVIDER(same_size, made));
    VF_ASSERT_EQ(VF_PROVIDER(fake_node, made), fake);
    VF_ASSERT_PANICS(VF_ERR_INVALID, VF_PROVIDER(smaller, made));
}

VF_TEST(a_smaller_struct_that_was_named_first_is_found_out) {
    fake_node *fake = VF_NEW(fake_node, .value = {1}, .impl = {.id = seven});
    const node made = node_create_custom(0, &fake->impl);
    VF_ASSERT_NE(VF_PROVIDER(smaller, made), NULL);
    VF_ASSERT_PANICS(VF_ERR_INVALID, VF_PROVIDER(fake_node, made));
    VF_ASSERT_EQ(vf_last_error(),
                 "VF_PROVIDER(smaller) on a node whose provider was made by VF_NEW(fake_node)");
}

/* A spy reaches its provider in this way too. */
VF_TEST(the_wrong_struct_panics_with_no_create_custom) {
    fake_node *fake = VF_NEW(fake_node, .impl = {.id = seven});
    const node made = {1, &fake->impl};
    VF_ASSERT_PANICS(VF_ERR_INVALID, VF_PROVIDER(same_size, made));
    VF_ASSERT_PANICS(VF_ERR_INVALID, VF_PROVIDER(smaller, made));
    VF_ASSERT_CONTAINS(vf_last_error(), "if it is a nested fake, give that member first");
    VF_ASSERT_EQ(VF_PROVIDER(fake_node, made), fake);
}

static void assert_provides(fake_node *fake) {
    VF_ASSERT_EQ(VF_PROVIDER(fake_node, node_create_custom(0, &fake->impl)), fake);
}

typedef struct {
    fake_node before;
    node_impl impl;
    fake_node after;
    int impl_count;
} nest;

VF_TEST(a_fake_inside_another_struct_is_found) {
    nest *outer = VF_NEW(nest, .impl = {.id = seven}, .after = {.impl = {.id = seven}});
    outer->before.impl.id = seven;
    assert_provides(&outer->before);
    assert_provides(&outer->after);
    VF_ASSERT_EQ(VF_PROVIDER(nest, node_create_custom(0, &outer->impl)), outer);
    assert_provides(&VF_NEW(nest, .before = {.impl = {.id = seven}})->before);
    assert_provides(&VF_NEW(nest, .impl_count = 1, .before.impl.id = seven)->before);
    assert_provides(*VF_NEW(fake_node[1]));
    fake_node(*row)[300] = VF_NEW(fake_node[300]);
    for (size_t i = 0; i < 300; i++) assert_provides(&(*row)[i]);
}

typedef struct {
    fake_node only;
} wrapper;

VF_TEST(a_fake_that_is_alone_inside_another_struct_is_found) {
    assert_provides(&VF_NEW(wrapper, .only = {.impl = {.id = seven}, .value = {1}})->only);
    assert_provides(&VF_NEW(wrapper, .only.impl.id = seven)->only);
}

VF_TEST(a_struct_of_the_same_size_panics_if_the_vtable_is_not_seen_to_be_nested) {
    const fake_node *fake = VF_NEW(fake_node, .value = {1}, .impl = {.id = seven});
    VF_ASSERT_PANICS(VF_ERR_INVALID, VF_PROVIDER(same_size, node_create_custom(0, &fake->impl)));
    fake = VF_NEW(fake_node, .value[0] = fake->impl.id != fake[0].impl.id, .impl.id = seven);
    VF_ASSERT_PANICS(VF_ERR_INVALID, VF_PROVIDER(same_size, node_create_custom(0, &fake->impl)));
}

typedef struct {
    node_impl impl;
    unsigned char bytes[16 << 20];
} huge;

VF_TEST(a_struct_that_could_overflow_the_stack_takes_no_initialisers) {
    VF_ASSERT_EQ(VF_NEW(huge)->bytes[5], 0);
    assert_does_not_compile("#include <vfake/check/scope.h>\n"
                            "typedef struct { int id; char bytes[4 << 20]; } flash;\n"
                            "flash *make(void) { return VF_NEW(flash, .id = 1); } /* HERE */\n",
                            "write VF_NEW(flash), and then set its members");
}

VF_TEST(create_custom_leaves_the_vtable_as_it_was) {
    const fake_node *fake = VF_NEW(fake_node, .impl = {.id = seven});
    node_create_custom(0, &fake->impl);
    VF_ASSERT_EQ(fake->impl.base.owner.home, NULL);
    VF_ASSERT_EQ(fake->impl.base.owner.type, NULL);
}

VF_TEST(a_copy_of_a_fake_is_a_provider_of_its_own) {
    const fake_node *fake = VF_NEW(fake_node, .impl = {.id = seven});
    node_create_custom(0, &fake->impl);
    larger copy = {.impl = fake->impl};
    VF_ASSERT_EQ(VF_PROVIDER(larger, node_create_custom(0, &copy.impl)), &copy);
}

VF_TEST(each_of_many_fakes_is_checked) {
    fake_node *fakes[500];
    for (size_t i = 0; i < 500; i++) fakes[i] = VF_NEW(fake_node, .impl.id = seven);
    for (size_t i = 0; i < 500; i++)
        VF_ASSERT_PANICS(VF_ERR_INVALID,
                         VF_PROVIDER(smaller, node_create_custom(0, &fakes[i]->impl)));
}

VF_TEST(a_refusal_names_the_fakes_type_wherever_its_vtable_is) {
    vf_factory *factory = new_world()->factory;
    const fake_node on_stack = {.impl.id = seven};
    const node_impl *vtables[] = {&real_node_impl, &on_stack.impl, &VF_NEW(fake_node)->impl};
    for (size_t i = 0; i < 3; i++) {
        const node fake = node_create_custom(4, vtables[i]);
        VF_ASSERT_STATUS(vf_factory_accept(factory, VF_AS_RESOURCE(fake)), VF_ERR_FAKE);
        VF_ASSERT_CONTAINS(vf_last_error(), ": node #4 is a fake");
    }
}
