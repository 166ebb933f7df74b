/* Empty and overlapping buffers, short lengths, and a child that only one side gives. */
#include <vfake/test.h>
#include <vfake/twin.h>

#include <string.h>

#include "support/failure.h"
#include "support/watch.h"

VF_SUITE("unit.twin.edges");

typedef struct {
    const char *text;
} phrase;
VF_STRUCT(phrase, text);

// clang-format off
#define NAMER_METHODS                                                             \
    (char *, get, (char *, out, VF_OUT(VF_BYTES(size))), (size_t, size)),         \
    (void, share, (char *, memory, VF_BYTES(0))),                                 \
    (void, tidy, (const char *, in), (char *, out, VF_BYTES(4))),                 \
    (void, quote, (phrase, in), (char *, out, VF_BYTES(4)))
// clang-format on
VF_RESOURCE(namer, NAMER_METHODS);
VF_TWIN(namer, NAMER_METHODS);

static char *get(namer self, char *out, size_t size) {
    if (size || self.handle == 2) out[0] = '\0';
    return out;
}

static void share(namer self, char *memory) { (void)self, ++*memory; }
static void tidy(namer self, const char *in, char *out) { (void)self, memmove(out, in, 2); }
static void quote(namer self, phrase in, char *out) { tidy(self, in.text, out); }

static namer namers(vf_handle second) {
    static const namer_impl impl = {.get = get, .share = share, .tidy = tidy, .quote = quote};
    return namer_twin_new((namer){0, &impl}, (namer){second, &impl});
}

static char text[4];

static void overrun_an_empty_buffer(void) { namer_get(namers(2), strcpy(text, "abc"), 0); }

VF_TEST(a_write_to_an_empty_buffer_is_found) {
    if (vf_heap_is_checked()) vf_skip("the checker ends the test");
    VF_ASSERT_CONTAINS(failure_of(overrun_an_empty_buffer), "wrote past the 0 bytes of out");
    VF_ASSERT_EQ(text, "abc");
}

VF_TEST(an_empty_buffer_comes_back_as_the_callers) {
    VF_ASSERT_EQ((void *)namer_get(namers(1), strcpy(text, "abc"), 0), (void *)text);
}

VF_TEST(a_length_that_is_spelt_0_shares_the_memory) {
    namer_share(namers(1), strcpy(text, "abc"));
    VF_ASSERT_EQ(text, "cbc");
}

static void tidy_in_place(void) { namer_tidy(namers(1), text + 1, text); }
static void quote_in_place(void) { namer_quote(namers(1), (phrase){text + 1}, text); }

VF_TEST(unmarked_text_in_an_output_is_refused, .variants = "parameter,member") {
    strcpy(text, "abc");
    VF_ASSERT_CONTAINS(failure_of(*vf_variant() == 'p' ? tidy_in_place : quote_in_place),
                       "points into a buffer");
    VF_ASSERT_EQ(text, "bcc");
}

#define BUS_METHODS (int, send, (const uint8_t *, data, VF_BYTES(size)), (uint8_t, size))
VF_RESOURCE(bus, BUS_METHODS);
VF_TWIN(bus, BUS_METHODS);

static int longest;

static int send_bytes(bus self, const uint8_t *data, uint8_t size) {
    (void)self, (void)data;
    if (size > longest) longest = size;
    return 0;
}

VF_TEST(a_length_of_one_unsigned_byte_is_drawn_past_127) {
    static const bus_impl impl = {.send = send_bytes};
    bus_twin_explore(bus_twin_new((bus){1, &impl}, (bus){2, &impl}));
    VF_ASSERT_GT(longest, 127);
}

#define TREE_METHODS \
    (int, find, (tree *, out, VF_OUT(VF_POINTEE))), (int, poll, (tree *, out, VF_OUT(VF_POINTEE)))
VF_RESOURCE(tree, TREE_METHODS);
VF_TWIN(tree, TREE_METHODS);
VF_TWIN_IGNORE(tree, poll);

static bool is_never_disposed(vf_resource self) { return (void)self, false; }

static int give_if_first(tree self, tree *out) {
    if (self.handle) *out = (tree){self.handle + 1, self.impl};
    return 0;
}

static tree trees(void) {
    static const tree_impl impl = {
        .base = {.is_disposed = is_never_disposed}, .find = give_if_first, .poll = give_if_first};
    return tree_twin_new((tree){1, &impl}, (tree){0, &impl});
}

static void explore_trees(void) { tree_twin_explore(trees()); }
static void poll_trees(void) { tree_poll(trees(), &(tree){0}); }

VF_TEST(exploring_ends_well_after_only_one_side_gave_a_child) {
    VF_ASSERT_CONTAINS(failure_of(explore_trees), "actual:   no resource");
}

VF_TEST(an_ignored_method_says_why_both_sides_must_give_a_child) {
    VF_ASSERT_CONTAINS(failure_of(poll_trees), "VF_TWIN_INSTEAD(tree, poll)");
}
