/* The fake allocator's checks on its blocks. */
#include <vfake/fakes/allocator.h>
#include <vfake/test.h>

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "support/failure.h"
#include "support/growth.h"
#include "support/machine.h"

VF_SUITE("unit.fakes.allocator");

__attribute__((weak)) void __asan_init(void);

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
    VF_ASSERT_CONTAINS(report_of_freeing(block), "a free of block 1 (1 byte), already");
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
    for (int i = 0; i < 60; i++) {
        char *later = vf_allocator_allocate(allocator, 65536);
        VF_ASSERT(later != first);
        vf_allocator_free(allocator, later);
    }
}

VF_TEST(a_resize_moves_an_ordinary_block) {
    char *block = vf_allocator_allocate(allocator, 9);
    for (size_t size = 9; size > 6; size--) {
        const uintptr_t before = (uintptr_t)block;
        block = vf_allocator_resize(allocator, block, size);
        VF_ASSERT_NE((uintptr_t)block, before);
    }
    vf_allocator_free(allocator, block);
}

VF_TEST(a_freed_block_no_longer_holds_its_contents) {
    if (__asan_init) vf_skip("ASan finds it first");
    char *block = memset(vf_allocator_allocate(allocator, 21), 'x', 21);
    vf_allocator_free(allocator, block);
    VF_ASSERT(!memchr(block, 'x', 21));
}

VF_TEST(an_aligned_block_has_guards_too) {
    if (__asan_init) vf_skip("ASan finds it first");
    char *block = vf_allocator_allocate_aligned(allocator, 5, 256);
    block[5] = 'x';
    VF_ASSERT_CONTAINS(report_of_freeing(block), "overrun");
}

static char *kept_block;

static void check_kept_block(void *unused) {
    (void)unused;
    VF_ASSERT_EQ(kept_block, "a block that outlives its allocator");
}

VF_TEST(a_block_that_is_kept_is_no_leak_and_outlives_the_fake) {
    vf_at_teardown(check_kept_block, NULL);
    vf_fake_allocator *fake = vf_fake_allocator_new(NULL);
    allocator = vf_fake_allocator_resource(fake);
    kept_block = vf_allocator_allocate(allocator, 36);
    memcpy(kept_block, "a block that outlives its allocator", 36);
    vf_allocator_keep(allocator, kept_block + 1);
    VF_ASSERT_EQ(vf_fake_allocator_counts(fake).live_bytes, 36);
    for (int i = 0; i < 2; i++) vf_allocator_keep(allocator, kept_block);
    VF_ASSERT_EQ(vf_fake_allocator_counts(fake).live_bytes, 0);
}

VF_TEST(a_write_up_to_16_bytes_outside_is_found) {
    if (__asan_init) vf_skip("ASan finds it first");
    for (int offset = -16; offset < 16; offset++) {
        char *block = vf_allocator_allocate(allocator, 0);
        block[offset] = 'x';
        const char *report = report_of_freeing(block);
        VF_ASSERT_CONTAINS(report, offset < 0 ? "underrun" : "overrun");
        VF_ASSERT_CONTAINS(report, vf_format("at offset %d; found when it was freed", offset));
    }
}

static void allocate_and_free(void) {
    vf_allocator_free(allocator, vf_allocator_allocate(allocator, 100));
}
static void allocate_and_free_much(void) {
    vf_allocator_free(allocator, vf_allocator_allocate(allocator, 1 << 20));
}

VF_TEST(the_peak_of_blocks_outlasts_them) {
    vf_fake_allocator *fake = vf_fake_allocator_new(NULL);
    allocator = vf_fake_allocator_resource(fake);
    void *held = vf_allocator_allocate(allocator, 1);
    allocate_and_free();
    vf_allocator_free(allocator, held);
    allocate_and_free();
    VF_ASSERT_EQ(vf_fake_allocator_counts(fake).peak_blocks, 2);
}

VF_TEST(only_so_many_freed_blocks_are_held_back) {
    const size_t before = bytes_in_use();
    for (int i = 0; i < 200; i++) allocate_and_free_much();
    vf_allocator_free(allocator, vf_allocator_allocate(allocator, 70 << 20));
    VF_ASSERT_LT(bytes_in_use(), before + ((size_t)110 << 20));
}

VF_TEST(a_freed_block_is_held_for_its_alignment_too) {
    const size_t before = bytes_in_use();
    for (int i = 0; i < 8000; i++)
        vf_allocator_free(allocator, vf_allocator_allocate_aligned(allocator, 1, 65536));
    VF_ASSERT_LT(bytes_in_use(), before + ((size_t)256 << 20));
}

static const struct {
    const char *name;
    size_t first_size, size, count;
} later_frees[] = {{"many small blocks", 64, 64, 50000},
                   {"nearly 64 MiB", 64, 1 << 20, 63},
                   {"a large one", 40 << 20, 1 << 20, 20}};

static void push_held_blocks_out(void) {
    for (int i = 0; i < 66; i++) allocate_and_free_much();
}

VF_TEST_EACH(a_write_to_a_freed_block_is_seen_after, later_frees) {
    if (__asan_init) vf_skip("ASan finds it first");
    char *first = vf_allocator_allocate(allocator, row->first_size);
    vf_allocator_free(allocator, first);
    for (size_t i = 0; i < row->count; i++)
        vf_allocator_free(allocator, vf_allocator_allocate(allocator, row->size));
    first[32] = 'x';
    const char *report = failure_of(push_held_blocks_out);
    VF_ASSERT_CONTAINS(report, "use after free: block 1 (");
    VF_ASSERT_CONTAINS(report, "was written at offset 32");
}

/* Resizes `target`, and gives how many bytes that copied. */
static size_t resize_target(size_t from, size_t to) {
    const uintptr_t before = (uintptr_t)target;
    target = vf_allocator_resize(allocator, target, to);
    return (uintptr_t)target == before ? 0 : from;
}

VF_TEST(resizing_by_small_steps_copies_in_proportion_to_the_size) {
    if (__asan_init) vf_skip("under ASan every block has its exact size");
    enum { STEP = 16, MOST = 20000 * STEP };
    vf_fake_allocator *fake = vf_fake_allocator_new(NULL);
    allocator = vf_fake_allocator_resource(fake);
    target = NULL;
    size_t copied = 0, size = 0;
    for (; size < MOST; size += STEP) {
        copied += resize_target(size, size + STEP);
        memset(target + size, (int)(size / STEP % 100), STEP);
    }
    VF_ASSERT_EQ(vf_fake_allocator_counts(fake).live_bytes, MOST);
    VF_ASSERT_EQ(vf_fake_allocator_counts(fake).resizes, MOST / STEP - 1);
    for (; size > STEP; size -= STEP) {
        VF_ASSERT_EQ(target[size - 1], (char)((size - 1) / STEP % 100));
        copied += resize_target(size, size - STEP);
        copied += resize_target(size - STEP, size);
        copied += resize_target(size, size - STEP);
    }
    VF_ASSERT_LT(copied, 40 * MOST);
    VF_ASSERT_EQ(vf_fake_allocator_counts(fake).peak_bytes, MOST);
    free_target();
}

VF_TEST(only_a_small_step_of_a_large_block_that_has_moved_often_leaves_it_in_place) {
    if (__asan_init) vf_skip("under ASan every block has its exact size");
    size_t size = 100000;
    target = vf_allocator_allocate(allocator, size);
    for (int i = 0; i < 64; i++, size++) VF_ASSERT(resize_target(size, size + 1));
    VF_ASSERT(!resize_target(size, size + 1));
    for (int i = 0; i < 8; i++, size += size / 8) VF_ASSERT(resize_target(size, size + size / 8));
    for (size = 4096; size > 4000; size--) VF_ASSERT(resize_target(1, size));
    free_target();
}

static void grow_target_by_one(void) { VF_ASSERT(!resize_target(1, 10002)); }

VF_TEST(a_block_that_stays_in_place_has_its_guard_at_its_end) {
    if (__asan_init) vf_skip("ASan finds it first");
    target = NULL;
    for (size_t size = 9900; size <= 10001; size++) resize_target(1, size);
    target[10001] = 'x';
    VF_ASSERT_CONTAINS(failure_of(grow_target_by_one),
                       "at offset 10001; found when it was resized");
    target[10002] = 'x';
    VF_ASSERT_CONTAINS(report_of_freeing(target), "at offset 10002; found when it was freed");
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
    VF_ASSERT_NEAR(malloc_usable_size(block), 132, 32);
    block = vf_allocator_resize(allocator, block, 0);
    VF_ASSERT(block);
    VF_ASSERT(!report_of_freeing(block));
}

/* The malloc of musl, and of 32-bit glibc, puts such blocks 16 bytes apart. */
VF_TEST(small_blocks_without_guards_are_told_apart) {
    start_with_preloaded("vgpreload_memcheck-amd64-linux.so");
    void *blocks[64];
    for (size_t i = 0; i < 64; i++) blocks[i] = vf_allocator_allocate(allocator, 1);
    for (size_t i = 0; i < 64; i++) VF_ASSERT_EQ(report_of_freeing(blocks[i]), NULL);
}

/* The store after the call keeps this function on the stack. */
static void free_and_forget_target(void) {
    free_target();
    target = NULL;
}

VF_TEST(a_foreign_free_says_who_called) {
    if (!VF_READS_CODE) vf_skip("this platform has no stacks");
    target = vf_alloc(1);
    VF_ASSERT_CONTAINS(failure_of(free_and_forget_target), "made it\n    at ");
}
