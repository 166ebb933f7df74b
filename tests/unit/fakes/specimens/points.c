/* Reaches every fault point of the fakes once, and fails at the one that fires. */
#include <vfake/fakes/allocator.h>
#include <vfake/fakes/clock.h>
#include <vfake/fakes/random.h>
#include <vfake/fakes/stream.h>
#include <vfake/test.h>

VF_TEST(fail_at_the_first_fault, .sweep = true) {
    const vf_allocator allocator = vf_fake_allocator_resource(vf_fake_allocator_new(NULL));
    const vf_clock clock = vf_fake_clock_resource(vf_fake_clock_new(NULL));
    const vf_random random = vf_fake_random_resource(vf_fake_random_new(NULL));
    const vf_fake_stream_pair pair = vf_fake_stream_pair_new(NULL);
    char *block = vf_allocator_allocate(allocator, 1);
    VF_ASSERT_EQ(block ? 0 : -errno, 0);
    block = vf_allocator_resize(allocator, block, 2);
    VF_ASSERT_EQ(block ? 0 : -errno, 0);
    VF_ASSERT_EQ(vf_clock_sleep(clock, 5), 0);
    VF_ASSERT_EQ(vf_clock_sleep_until(clock, 10), 0);
    VF_ASSERT_EQ(vf_random_bytes(random, block, 2), 0);
    VF_ASSERT_EQ(vf_random_between(random, 1, 6, &(int64_t){0}), 0);
    VF_ASSERT_EQ(vf_stream_write(vf_fake_stream_resource(pair.client), block, 2), 2);
    VF_ASSERT_EQ(vf_stream_read(vf_fake_stream_resource(pair.server), block, 2), 2);
    VF_ASSERT_EQ(vf_stream_shutdown(vf_fake_stream_resource(pair.client)), 0);
    vf_allocator_free(allocator, block);
}
