#include <vfake/fakes/allocator.h>
#include <vfake/test.h>

#include <pthread.h>
#include <string.h>

VF_SUITE("contract.allocator");

const char *__asan_default_options(void);
const char *__tsan_default_options(void);
const char *__asan_default_options(void) { return "allocator_may_return_null=1"; }
const char *__tsan_default_options(void) { return "allocator_may_return_null=1"; }

static vf_allocator open_fake(void) {
    return vf_fake_allocator_resource(vf_fake_allocator_new(NULL));
}

VF_PROVIDERS(allocators, vf_allocator, {"real", vf_system_allocator}, {"fake", open_fake});

VF_CONTRACT(blocks_are_aligned_and_apart, allocators, allocator) {
    unsigned char *blocks[200];
    for (size_t size = 0; size < 200; size++) {
        blocks[size] = vf_allocator_allocate(allocator, size);
        VF_ASSERT(blocks[size]);
        if (size >= sizeof(max_align_t))
            VF_ASSERT_EQ((uintptr_t)blocks[size] % _Alignof(max_align_t), 0);
        memset(blocks[size], (int)size, size);
    }
    for (size_t size = 0; size < 200; size++) {
        for (size_t i = 0; i < size; i++) VF_ASSERT_EQ(blocks[size][i], size);
        vf_allocator_free(allocator, blocks[size]);
    }
}

VF_CONTRACT(a_size_of_zero_gives_a_unique_block, allocators, allocator) {
    void *first = vf_allocator_allocate(allocator, 0);
    void *second = vf_allocator_resize(allocator, vf_allocator_allocate(allocator, 9), 0);
    VF_ASSERT(first && second);
    VF_ASSERT_NE(first, second);
    vf_allocator_free(allocator, first);
    vf_allocator_free(allocator, second);
}

VF_CONTRACT(resizing_keeps_the_contents, allocators, allocator) {
    char *block = vf_allocator_resize(allocator, NULL, 6);
    memcpy(block, "hello", 6);
    for (size_t size = 7; size < 1 << 22; size *= 3) {
        block = vf_allocator_resize(allocator, block, size);
        block[size - 1] = '!';
        VF_ASSERT_EQ(block, "hello");
    }
    block = vf_allocator_resize(allocator, block, 2);
    VF_ASSERT_BYTES(block, 2, "he", 2);
    vf_allocator_free(allocator, block);
}

VF_CONTRACT(too_much_is_enomem_and_changes_nothing, allocators, allocator) {
    char *block = memcpy(vf_allocator_allocate(allocator, 5), "kept", 5);
    const size_t sizes[] = {SIZE_MAX, SIZE_MAX - 20, sizeof(size_t) > 4 ? SIZE_MAX / 4 : SIZE_MAX};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        errno = 0;
        VF_ASSERT(!vf_allocator_allocate(allocator, sizes[i]));
        VF_ASSERT_EQ(errno, ENOMEM);
        errno = 0;
        VF_ASSERT(!vf_allocator_resize(allocator, block, sizes[i]));
        VF_ASSERT_EQ(errno, ENOMEM);
    }
    VF_ASSERT_EQ(block, "kept");
    vf_allocator_free(allocator, block);
}

VF_CONTRACT(an_aligned_block_can_be_resized_and_freed, allocators, allocator) {
    for (size_t alignment = 1; alignment <= 1 << 16; alignment *= 2) {
        char *empty = vf_allocator_allocate_aligned(allocator, 0, alignment);
        char *block = vf_allocator_allocate_aligned(allocator, 5, alignment);
        VF_ASSERT(empty && block);
        VF_ASSERT_EQ(((uintptr_t)empty | (uintptr_t)block) % alignment, 0);
        block = vf_allocator_resize(allocator, memcpy(block, "kept", 5), 100);
        VF_ASSERT_EQ(block, "kept");
        vf_allocator_free(allocator, block);
        vf_allocator_free(allocator, empty);
    }
}

VF_CONTRACT(an_alignment_must_be_a_power_of_two, allocators, allocator) {
    for (size_t alignment = 0; alignment < 100; alignment += 24) {
        errno = 0;
        VF_ASSERT(!vf_allocator_allocate_aligned(allocator, 8, alignment));
        VF_ASSERT_EQ(errno, EINVAL);
    }
    VF_ASSERT(!vf_allocator_allocate_aligned(allocator, SIZE_MAX - 100, 64));
    VF_ASSERT_EQ(errno, ENOMEM);
}

VF_CONTRACT(a_block_that_is_kept_can_still_be_freed, allocators, allocator) {
    char *block = memcpy(vf_allocator_allocate(allocator, 5), "kept", 5);
    vf_allocator_keep(allocator, block);
    vf_allocator_keep(allocator, NULL);
    VF_ASSERT_EQ(block, "kept");
    vf_allocator_free(allocator, block);
}

VF_CONTRACT(free_ignores_null_and_keeps_errno, allocators, allocator) {
    void *block = vf_allocator_allocate(allocator, 1 << 20);
    errno = EXDEV;
    vf_allocator_free(allocator, NULL);
    vf_allocator_free(allocator, block);
    VF_ASSERT_EQ(errno, EXDEV);
}

static void *churn(void *context) {
    const vf_allocator *allocator = context;
    for (size_t i = 0; i < 5000; i++) {
        size_t *block = vf_allocator_allocate(*allocator, sizeof *block);
        *block = i;
        block = vf_allocator_resize(*allocator, block, sizeof *block + i % 300);
        VF_ASSERT_EQ(*block, i);
        vf_allocator_free(*allocator, block);
    }
    return NULL;
}

VF_CONTRACT(threads_share_it, allocators, allocator) {
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, churn, &allocator);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
}
