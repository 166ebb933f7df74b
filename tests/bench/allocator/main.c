/* Each job frees one of the live blocks and allocates another, of 16 to 128 bytes. */
#include <vfake/check/scope.h>
#include <vfake/fakes/allocator.h>
#include <vfake/fakes/clock.h>

#include <stdlib.h>

#include "bench/support/bench.h"
#include <vfake/containers/table.h>

enum { JOBS = 300000 };

typedef struct {
    void **blocks;
    size_t job;
} heap;

static vf_allocator fake;
static heap ours, theirs;
static uint32_t *order; /* worked out beforehand, so that it dilutes neither side */
static size_t order_size;

static size_t size_of(size_t index) { return 16 + index % 8 * 16; }

static size_t next_index(heap *side) {
    if (++side->job >= order_size) side->job = 0;
    return order[side->job];
}

static void replace_ours(size_t count) {
    while (count--) {
        const size_t index = next_index(&ours);
        vf_allocator_free(fake, ours.blocks[index]);
        ours.blocks[index] = vf_allocator_allocate(fake, size_of(index));
    }
}

static void replace_theirs(size_t count) {
    while (count--) {
        const size_t index = next_index(&theirs);
        free(theirs.blocks[index]);
        theirs.blocks[index] = malloc(size_of(index));
    }
}

static void compare(size_t count, const char *which, bool at_random) {
    for (size_t i = 0; i < order_size; i++)
        order[i] = (uint32_t)((at_random ? vf_hash_number(i) : i) % count);
    bench_within(vf_format("Fake allocator: free %s of %zu blocks, allocate", which, count),
                 "malloc and free", bench_both(replace_ours, replace_theirs, JOBS),
                 BENCH_NANOSECONDS, 6);
}

static void compare_with_live(size_t live) {
    vf_test_begin(NULL);
    fake = vf_fake_allocator_resource(vf_fake_allocator_new(NULL));
    order_size = live < 10000 ? 10000 : live;
    order = vf_alloc(order_size * sizeof *order);
    ours = (heap){.blocks = vf_alloc(live * sizeof(void *))};
    theirs = (heap){.blocks = vf_alloc(live * sizeof(void *))};
    for (size_t i = 0; i < live; i++) ours.blocks[i] = vf_allocator_allocate(fake, size_of(i));
    for (size_t i = 0; i < live; i++) theirs.blocks[i] = malloc(size_of(i));
    compare(live, "the oldest", false);
    compare(live, "any", true);
    for (size_t i = 0; i < live; i++) {
        vf_allocator_free(fake, ours.blocks[i]);
        free(theirs.blocks[i]);
    }
    vf_test_end();
}

static void grow_ours(size_t count) {
    vf_test_begin(NULL);
    fake = vf_fake_allocator_resource(vf_fake_allocator_new(NULL));
    char *block = NULL;
    for (size_t size = 16; size <= 16 * count; size += 16)
        (block = vf_allocator_resize(fake, block, size))[size - 1] = 1;
    vf_allocator_free(fake, block);
    vf_test_end();
}

static void grow_theirs(size_t count) {
    char *volatile block = NULL;
    for (size_t size = 16; size <= 16 * count; size += 16)
        (block = realloc(block, size))[size - 1] = 1;
    free(block);
}

static void make_clocks(size_t count) {
    vf_test_begin(NULL);
    while (count--) vf_fake_clock_new(NULL);
    vf_test_end();
}

int main(void) {
    bench_limit("Make and free a fake clock", bench_time(make_clocks, 1000), BENCH_NANOSECONDS, 0);
    compare_with_live(10);
    compare_with_live(1000000);
    bench_within("Fake allocator: grow a block by 16 bytes, of 100,000 times", "realloc",
                 bench_both(grow_ours, grow_theirs, 100000), BENCH_NANOSECONDS, 30);
    return 0;
}
