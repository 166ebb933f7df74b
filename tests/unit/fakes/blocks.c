/* The fake allocator's checks on its blocks. */
#include <vfake/fakes/allocator.h>
#include <vfake/test.h>

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "support/failure.h"

VF_SUITE("unit.fakes.allocator");

__attribute__((weak)) void __asan_init(void); // NOLINT(bugprone-reserved-identifier): its own name

static vf_allocator allocator;
static char *target;

VF_BEFORE_EACH { allocator = vf_fake_allocator_resource(vf_fake_allocator_new(NULL)); }

static void free_target(void) { vf_allocator_free(allocator, target); }

static const char *report_of_freeing(char *address) {
    target = address;
    return failure_of(free_target);
}

VF_TEST(no_address_inside_a_block_can_be_freed) {
    char *block = vf_allocator_allocate(allocator, 70);
    for (int offset = 1; offset < 70; offset++)
        VF_ASSERT_CONTAINS(report_of_freeing(block + offset),
                           vf_format("it points at offset %d of block 1 (70 bytes)", offset));
    VF_ASSERT_CONTAINS(report_of_freeing(block + 70), "give a block back to the allocator");
    VF_ASSERT(!report_of_freeing(block));
}

VF_TEST(a_block_keeps_its_number_when_resized) {
    char *block = vf_allocator_resize(allocator, vf_allocator_allocate(allocator, 100), 1);
    vf_allocator_free(allocator, block);
    VF_ASSERT_CONTAINS(report_of_freeing(block), "vf_allocator_free of block 1 (1 byte), already");
}

VF_TEST(the_address_that_a_block_moved_from_is_freed) {
    char *old = vf_allocator_allocate(allocator, 8), *next = vf_allocator_allocate(allocator, 8);
    char *moved = vf_allocator_resize(allocator, old, 1 << 20);
    VF_ASSERT_CONTAINS(report_of_freeing(old), "already freed or moved by a resize");
    vf_allocator_free(allocator, moved);
    vf_allocator_free(allocator, next);
}

VF_TEST(a_freed_address_is_not_given_out_again_soon) {
    char *first = vf_allocator_allocate(allocator, 65536);
    vf_allocator_free(allocator, first);
    for (int i = 0; i < 30; i++) {
        char *later = vf_allocator_allocate(allocator, 65536);
        VF_ASSERT(later != first);
        vf_allocator_free(allocator, later);
    }
}

VF_TEST(a_write_up_to_16_bytes_outside_is_found) {
    if (__asan_init) vf_skip("ASan finds it first");
    for (int offset = -16; offset < 16; offset++) {
        char *block = vf_allocator_allocate(allocator, 0);
        block[offset] = 'x';
        const char *report = report_of_freeing(block);
        VF_ASSERT_CONTAINS(report, offset < 0 ? "underrun" : "overrun");
        VF_ASSERT_CONTAINS(report, vf_format("at offset %d; found at vf_allocator_free", offset));
    }
}

static void restore_preload(void *value) {
    if (value)
        setenv("LD_PRELOAD", value, 1);
    else
        unsetenv("LD_PRELOAD");
}

static void start_with_preloaded(const char *library) {
    const char *before = getenv("LD_PRELOAD");
    vf_defer(restore_preload, before ? vf_format("%s", before) : NULL);
    setenv("LD_PRELOAD", library, 1);
    allocator = vf_fake_allocator_resource(vf_fake_allocator_new(NULL));
}

VF_TEST(another_preloaded_library_leaves_the_guards_on) {
    if (__asan_init) vf_skip("ASan finds it first");
    start_with_preloaded("libother.so");
    char *block = vf_allocator_allocate(allocator, 1);
    block[1] = 'x';
    VF_ASSERT_CONTAINS(report_of_freeing(block), "overrun");
}

VF_TEST(under_memcheck_a_block_is_exactly_one_of_mallocs) {
    start_with_preloaded("vgpreload_memcheck-amd64-linux.so");
    char *block = memcpy(vf_allocator_allocate(allocator, 5), "kept", 5);
    block = vf_allocator_resize(allocator, block, 100);
    VF_ASSERT_EQ(block, "kept");
    VF_ASSERT_NEAR(malloc_usable_size(block), 115, 15);
    block = vf_allocator_resize(allocator, block, 0);
    VF_ASSERT(block);
    VF_ASSERT(!report_of_freeing(block));
}
