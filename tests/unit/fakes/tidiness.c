/* The fakes give all their memory back, and a mock of malloc sees none of their calls. */
#include <vfake/fakes/allocator.h>
#include <vfake/fakes/clock.h>
#include <vfake/fakes/random.h>
#include <vfake/fakes/stream.h>
#include <vfake/test.h>

#include "support/meter.h"
#include "support/watch.h"

VF_SUITE("unit.fakes.tidiness");

static void use_allocator(void) {
    const vf_allocator allocator = vf_fake_allocator_resource(vf_fake_allocator_new(NULL));
    vf_allocator_free(allocator, vf_allocator_allocate_aligned(allocator, 1, 1));
    for (size_t size = 0; size < 1 << 24; size = 2 * size + 1)
        vf_allocator_free(
            allocator, vf_allocator_resize(allocator, vf_allocator_allocate(allocator, 1), size));
}

static void do_nothing(void *unused) { (void)unused; }

static void use_clock(void) {
    vf_fake_clock *fake = vf_fake_clock_new(NULL);
    vf_fake_clock_every(fake, 2, do_nothing, NULL);
    vf_fake_clock_advance(fake, 5);
}

static void use_random(void) {
    vf_fake_random *fake = vf_fake_random_new(NULL);
    vf_fake_random_script(fake, 1);
    vf_fake_random_script_bytes(fake, "a", 1);
}

static void use_stream(void) {
    vf_fake_stream *fake = vf_fake_stream_new(NULL);
    vf_fake_stream_expect(fake, "ping");
    vf_fake_stream_fail(fake, "write");
    for (int i = 0; i < 3; i++) vf_stream_write(vf_fake_stream_resource(fake), "pi", 2);
    vf_fake_stream_written(fake, NULL);
}

static const struct {
    const char *name;
    void (*use)(void);
} uses[] = {{"allocator", use_allocator},
            {"clock", use_clock},
            {"random", use_random},
            {"stream", use_stream}};

VF_TEST_EACH(nothing_is_left, uses) {
    const size_t before = meter.allocations;
    outcome_of(row->use); /* It fails this test if memory is left, or a call was not marked. */
    VF_ASSERT_GT(meter.allocations, before + 2);
}
