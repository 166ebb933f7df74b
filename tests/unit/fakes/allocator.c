#include <vfake/fakes/allocator.h>
#include <vfake/test.h>

VF_SUITE("unit.fakes.allocator");

VF_TEST(counts_calls_and_peaks) {
    vf_fake_allocator *fake = vf_fake_allocator_new(NULL);
    const vf_allocator allocator = vf_fake_allocator_resource(fake);
    void *first = vf_allocator_allocate(allocator, 10);
    void *second = vf_allocator_resize(allocator, NULL, 20);
    second = vf_allocator_resize(allocator, second, 100);
    second = vf_allocator_resize(allocator, second, 5);
    vf_allocator_free(allocator, first);
    vf_allocator_free(allocator, NULL);
    const vf_allocator_counts c = vf_fake_allocator_counts(fake);
    const uint64_t actual[] = {c.allocations, c.resizes,    c.frees,       c.failures,
                               c.live_blocks, c.live_bytes, c.peak_blocks, c.peak_bytes};
    VF_ASSERT_ARRAY_EQ(actual, 8, VF_ITEMS(int, 2, 2, 1, 0, 1, 5, 2, 110));
    vf_allocator_free(allocator, second);
}

VF_TEST(a_budget_limits_live_bytes) {
    vf_fake_allocator *fake = vf_fake_allocator_new(&(vf_fake_allocator_options){.budget = 100});
    const vf_allocator allocator = vf_fake_allocator_resource(fake);
    void *block = vf_allocator_allocate(allocator, 60);
    VF_ASSERT(!vf_allocator_allocate(allocator, 41));
    VF_ASSERT_EQ(errno, ENOMEM);
    VF_ASSERT(!vf_allocator_resize(allocator, block, 101));
    block = vf_allocator_resize(allocator, block, 100);
    VF_ASSERT(block);
    vf_fake_allocator_set_budget(fake, 0);
    block = vf_allocator_resize(allocator, block, 50);
    VF_ASSERT(block);
    block = vf_allocator_resize(allocator, block, 50);
    VF_ASSERT(block);
    VF_ASSERT(!vf_allocator_allocate(allocator, 1));
    VF_ASSERT_EQ(vf_fake_allocator_counts(fake).failures, 3);
    vf_allocator_free(allocator, block);
}

VF_TEST(fails_a_chosen_call) {
    vf_fake_allocator *fake = vf_fake_allocator_new(&(vf_fake_allocator_options){0});
    const vf_allocator allocator = vf_fake_allocator_resource(fake);
    vf_fake_allocator_fail(fake, "*", .after = 1);
    char *block = vf_allocator_allocate(allocator, 1);
    *block = 'x';
    VF_ASSERT(!vf_allocator_resize(allocator, block, 2));
    VF_ASSERT_EQ(errno, ENOMEM);
    VF_ASSERT_EQ(*block, 'x');
    vf_allocator_free(allocator, block);
}

VF_TEST(panics_at_a_chosen_block) {
    const vf_allocator allocator = vf_fake_allocator_resource(
        vf_fake_allocator_new(&(vf_fake_allocator_options){.panic_at = 2}));
    vf_allocator_free(allocator,
                      vf_allocator_resize(allocator, vf_allocator_allocate(allocator, 1), 2));
    VF_ASSERT_PANICS(VF_ERR_INVALID, vf_allocator_allocate(allocator, 1));
}

VF_TEST(keeps_track_of_many_blocks_of_any_size) {
    enum { COUNT = 20000 };
    vf_fake_allocator *fake = vf_fake_allocator_new(NULL);
    const vf_allocator allocator = vf_fake_allocator_resource(fake);
    void **blocks = vf_alloc(COUNT * sizeof *blocks);
    for (size_t i = 0; i < 3 * COUNT; i++) {
        void **block = &blocks[i * 7919 % COUNT];
        *block = vf_allocator_resize(allocator, *block, i % 97 ? i % 41 : i);
    }
    VF_ASSERT_EQ(vf_fake_allocator_counts(fake).live_blocks, COUNT);
    for (size_t i = 0; i < COUNT; i++) vf_allocator_free(allocator, blocks[i]);
    VF_ASSERT_EQ(vf_fake_allocator_counts(fake).live_bytes, 0);
}

VF_TEST(a_peak_is_the_most_at_once) {
    vf_fake_allocator *fake = vf_fake_allocator_new(NULL);
    const vf_allocator allocator = vf_fake_allocator_resource(fake);
    for (size_t size = 3; size > 0; size--)
        vf_allocator_free(allocator, vf_allocator_allocate(allocator, size));
    VF_ASSERT(!vf_allocator_allocate(allocator, SIZE_MAX));
    const vf_allocator_counts c = vf_fake_allocator_counts(fake);
    const uint64_t actual[] = {c.allocations, c.failures, c.peak_blocks, c.peak_bytes};
    VF_ASSERT_ARRAY_EQ(actual, 4, VF_ITEMS(int, 3, 1, 1, 3));
}

VF_TEST(only_a_failed_call_sets_errno) {
    vf_fake_allocator *fake = vf_fake_allocator_new(NULL);
    const vf_allocator allocator = vf_fake_allocator_resource(fake);
    vf_fake_allocator_fail(fake, "allocate", .error = EAGAIN);
    VF_ASSERT(!vf_allocator_allocate(allocator, 1));
    VF_ASSERT_EQ(errno, EAGAIN);
    vf_allocator_free(allocator, vf_allocator_allocate(allocator, 1));
    VF_ASSERT_EQ(errno, EAGAIN);
}

VF_TEST(a_call_that_fails_is_not_the_chosen_block) {
    vf_fake_allocator *fake =
        vf_fake_allocator_new(&(vf_fake_allocator_options){.budget = 10, .panic_at = 1});
    const vf_allocator allocator = vf_fake_allocator_resource(fake);
    vf_fake_allocator_fail(fake, "allocate");
    VF_ASSERT(!vf_allocator_allocate(allocator, 1));
    VF_ASSERT(!vf_allocator_allocate(allocator, 11));
    vf_fake_allocator_set_budget(fake, SIZE_MAX);
    VF_ASSERT(!vf_allocator_allocate(allocator, SIZE_MAX));
    VF_ASSERT_PANICS(VF_ERR_INVALID, vf_allocator_allocate(allocator, 1));
    VF_ASSERT_EQ(vf_fake_allocator_counts(fake).allocations, 0);
}
