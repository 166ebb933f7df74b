#include <malloc.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/mman.h>

#include <vfake/fakes/allocator.h>

#include "places.h"
#include "support/failure.h"
#include "support/growth.h"
#include "support/watch.h"

VF_SUITE("redirect.memory");

#define WITH_MEMORY(name) VF_TEST_WITH(name, (vf_allocator, memory), (vf_fake_allocator *, fake))

// NOLINTBEGIN(clang-analyzer-unix.Malloc): the analyser loses track of a block in seen.

/* Compilers remove a block that is freed without being used. */
static void *seen(void *block) {
    __asm__ volatile("" : "+r"(block) : : "memory");
    return block;
}

static size_t live_blocks(vf_fake_allocator *fake) {
    return vf_fake_allocator_counts(fake).live_blocks;
}

WITH_MEMORY(every_way_to_allocate_reaches_the_provider) {
    vf_redirect(.allocator = memory);
    char *formatted = NULL;
    void *aligned = NULL;
    VF_ASSERT_EQ(asprintf(&formatted, "%d", 42) + posix_memalign(&aligned, 256, 1), 2);
    void *blocks[] = {malloc(1),
                      calloc(3, 1),
                      realloc(seen(NULL), 1),
                      reallocarray(NULL, 2, 2),
                      strdup("a"),
                      strndup("abc", 2),
                      aligned_alloc(64, 64),
                      memalign(128, 1),
                      formatted,
                      aligned};
    seen(blocks);
    VF_ASSERT_EQ(live_blocks(fake), 10);
    VF_ASSERT_EQ(vf_format("%s %s %s", (char *)blocks[1], (char *)blocks[5], formatted), " ab 42");
    VF_ASSERT_EQ((uintptr_t)blocks[6] % 64 + (uintptr_t)blocks[7] % 128 + (uintptr_t)aligned % 256,
                 0);
    VF_ASSERT_EQ(malloc_usable_size(blocks[1]), 3);
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) free(blocks[i]);
    VF_ASSERT_EQ(live_blocks(fake), 0);
}

WITH_MEMORY(every_way_to_allocate_can_fail) {
    vf_redirect(.allocator = memory);
    char *block = seen(strdup("kept")), *text = NULL;
    vf_fake_allocator_set_budget(fake, 0);
    VF_ASSERT(!seen(malloc(1)) && errno == ENOMEM);
    VF_ASSERT(!seen(strdup("a")));
    VF_ASSERT(!realloc(seen(block), 100));
    VF_ASSERT_EQ(asprintf(&text, "%d", 1), -1);
    VF_ASSERT_EQ(posix_memalign(&(void *){NULL}, 64, 1), ENOMEM);
    VF_ASSERT_EQ(block, "kept");
    free(block);
}

WITH_MEMORY(a_block_goes_back_to_its_owner) {
    vf_fake_allocator *second = vf_fake_allocator_new(NULL);
    char *real = seen(malloc(1));
    vf_redirect(.allocator = memory);
    char *first = seen(malloc(1));
    vf_redirect(.allocator = vf_fake_allocator_resource(second));
    first = seen(realloc(first, 1000));
    vf_redirect_pause();
    real = seen(realloc(real, 1000));
    char *paused = seen(malloc(1));
    VF_ASSERT_EQ(vf_fake_allocator_counts(fake).live_bytes, 1000);
    free(first);
    vf_redirect_resume();
    free(real), free(paused);
    VF_ASSERT_EQ(live_blocks(fake), 0);
    VF_ASSERT_EQ(vf_fake_allocator_counts(second).allocations, 0);
}

WITH_MEMORY(what_libc_allocates_for_itself_stays_real) {
    vf_redirect(.allocator = memory);
    FILE *stream = fopen("/dev/null", "w");
    fputs("x", stream);
    VF_ASSERT_EQ(vf_fake_allocator_counts(fake).allocations, 0);
    VF_ASSERT_EQ(fclose(stream), 0);
}

WITH_MEMORY(getline_grows_the_providers_block) {
    char *text = vf_format("%300s\nend", "");
    FILE *stream = fmemopen(text, strlen(text), "r");
    vf_redirect(.allocator = memory);
    char *line = NULL;
    size_t size = 0;
    VF_ASSERT_EQ(getline(&line, &size, stream), 301);
    VF_ASSERT_EQ(vf_fake_allocator_counts(fake).live_bytes, size);
    VF_ASSERT_EQ(getline(&line, &size, stream), 3);
    VF_ASSERT_EQ(line, "end");
    VF_ASSERT_EQ(getline(&line, &size, stream), -1);
    free(line);
    VF_ASSERT_EQ(fclose(stream), 0);
}

WITH_MEMORY(a_request_that_makes_no_sense_fails_as_in_libc) {
    vf_redirect(.allocator = memory);
    const volatile size_t huge = SIZE_MAX / 2 + 2, odd = 24, small = 2;
    VF_ASSERT(!seen(reallocarray(NULL, huge, 2)) && errno == ENOMEM);
    if (is_under_a_checker()) return; /* A checker reports the rest as errors. */
    VF_ASSERT(!seen(calloc(huge, 2)) && errno == ENOMEM);
    VF_ASSERT(!seen(memalign(odd, 1)) && errno == EINVAL);
    VF_ASSERT_EQ(posix_memalign(&(void *){NULL}, odd, 1), EINVAL);
    VF_ASSERT_EQ(posix_memalign(&(void *){NULL}, small, 1), EINVAL);
    VF_ASSERT_EQ(live_blocks(fake), 0);
}

WITH_MEMORY(the_smallest_alignments_work) {
    vf_redirect(.allocator = memory);
    void *exact = NULL;
    errno = EDOM;
    void *loose = seen(memalign(1, 1));
    VF_ASSERT_EQ(errno, EDOM);
    VF_ASSERT_EQ(posix_memalign(&exact, sizeof exact, 1), 0);
    VF_ASSERT_EQ(live_blocks(fake), 2);
    free(loose), free(exact);
}

WITH_MEMORY(a_failed_resize_leaves_the_block_with_its_owner) {
    vf_redirect(.allocator = memory);
    char *block = seen(malloc(5));
    vf_fake_allocator_set_budget(fake, 10);
    VF_ASSERT(!realloc(seen(block), 100) && !seen(calloc(1, 100)));
    VF_ASSERT_EQ(malloc_usable_size(block), 5);
#ifdef __GLIBC__               /* musl's realloc does not free a block that is given a size of 0. */
    block = realloc(block, 0); // NOLINT(clang-analyzer-optin.portability.UnixAPI)
    VF_ASSERT(!block);
#endif
    free(block);
    VF_ASSERT_EQ(live_blocks(fake), 0);
}

VF_TEST_WITH(a_path_in_new_memory_is_the_providers_block, (vf_fs, fs), (vf_allocator, memory),
             (vf_fake_allocator *, fake)) {
    vf_redirect(.fs = fs, .allocator = memory);
    char *roomy = getcwd(NULL, 100), *exact = realpath(".", NULL);
    VF_ASSERT_EQ(vf_fake_allocator_counts(fake).live_bytes, 100 + strlen(exact) + 1);
    free(roomy), free(exact);
    vf_fake_allocator_set_budget(fake, 0);
    VF_ASSERT(!realpath(".", NULL) && errno == ENOMEM);
}

WITH_MEMORY(getline_keeps_a_block_that_is_large_enough) {
    char text[] = "ab\nabc\n";
    FILE *stream = fmemopen(text, strlen(text), "r");
    vf_redirect(.allocator = memory);
    size_t size = 4;
    char *line = seen(malloc(size));
    VF_ASSERT_EQ(getline(&line, &size, stream), 3);
    VF_ASSERT_EQ(size, 4);
    VF_ASSERT_EQ(getline(&line, &size, stream), 4);
    VF_ASSERT_EQ(line, "abc\n");
    VF_ASSERT_EQ(vf_fake_allocator_counts(fake).resizes, 1);
    free(line);
    VF_ASSERT_EQ(fclose(stream), 0);
}

static unsigned char arena[3][32] __attribute__((aligned(16)));

static void *take_from_arena(vf_allocator self, size_t size) {
    size_t *used = vf_handle_to_pointer(self.handle);
    return size <= sizeof *arena ? memset(arena[(*used)++], 0xAA, sizeof *arena) : NULL;
}

static void give_to_arena(vf_allocator self, void *block) { (void)self, (void)block; }

VF_TEST(a_provider_needs_only_allocate_and_free_and_need_not_clear) {
    static const vf_allocator_impl impl = {.allocate = take_from_arena, .free = give_to_arena};
    vf_redirect(.allocator =
                    vf_allocator_create_custom(vf_handle_from_pointer(VF_NEW(size_t)), &impl));
    unsigned char *zeroed = seen(calloc(3, 2)),
                  *aligned = seen(aligned_alloc(_Alignof(max_align_t), 32));
    VF_ASSERT(zeroed == arena[0] && aligned == arena[1]);
    VF_ASSERT_BYTES(arena[0], 7, "\0\0\0\0\0\0\xAA", 7);
    free(zeroed), free(aligned);
}

static void *try_to_lock(void *stream) {
    if (ftrylockfile(stream) != 0) return NULL;
    funlockfile(stream);
    return stream;
}

WITH_MEMORY(getline_leaves_its_stream_unlocked_and_needs_somewhere_to_write) {
    char text[] = "ab\n", *line = NULL;
    FILE *stream = fmemopen(text, strlen(text), "r");
    vf_redirect(.allocator = memory);
    ASSERT_FAILS(getline(seen(NULL), &(size_t){0}, stream), EINVAL);
    ASSERT_FAILS(getline(&line, seen(NULL), stream), EINVAL);
    VF_ASSERT_EQ(getline(&line, &(size_t){0}, stream), 3);
    pthread_t thread;
    void *locked = NULL;
    VF_ASSERT_EQ(
        pthread_create(&thread, NULL, try_to_lock, stream) || pthread_join(thread, &locked), 0);
    VF_ASSERT(locked);
    free(line);
    VF_ASSERT_EQ(fclose(stream), 0);
}

static void *volatile victim;

static void resize_a_freed_block(void) { VF_ASSERT(!realloc(victim, 9) && errno == ENOMEM); }
static void free_a_freed_block(void) { free(victim); }

WITH_MEMORY(the_provider_hears_of_a_second_free) {
    if (is_under_a_checker()) vf_skip("the checker hears of it first");
    vf_redirect(.allocator = memory);
    free(victim = malloc(1));
    const char *report = failure_of(resize_a_freed_block);
    VF_ASSERT_CONTAINS(report, "double free: a resize of block 1");
    VF_ASSERT_LACKS(report, "VF_ASSERT");
    VF_ASSERT_CONTAINS(failure_of(free_a_freed_block), "double free: a free of block 1");
}

static void free_in_a_pause(void) { vf_redirect_pause(), free(victim); }

WITH_MEMORY(the_provider_hears_of_a_second_free_in_a_pause) {
    if (is_under_a_checker()) vf_skip("the checker hears of it first");
    vf_redirect(.allocator = memory);
    free(victim = malloc(1));
    VF_ASSERT_CONTAINS(failure_of(free_in_a_pause), "double free: a free of block 1");
}

WITH_MEMORY(the_provider_hears_of_a_free_inside_a_block) {
    vf_redirect(.allocator = memory);
    char *block = seen(malloc(4096));
    victim = block + 4000;
    VF_ASSERT_CONTAINS(failure_of(free_a_freed_block), "offset 4000 of block 1");
    VF_ASSERT_CONTAINS(failure_of(resize_a_freed_block), "offset 4000 of block 1");
    free(block);
}

static void leak_a_semaphore(void) {
    vf_redirect(.allocator = vf_fake_allocator_resource(vf_fake_allocator_new(NULL)));
    sem_t *semaphore = malloc(sizeof *semaphore);
    VF_ASSERT(sem_init(semaphore, 0, 1) == 0 && sem_wait(semaphore) == 0);
}

VF_TEST(a_wait_on_a_block_hides_no_leak) {
    VF_ASSERT_CONTAINS(outcome_of(leak_a_semaphore)->report, "leak");
}

#ifdef __GLIBC__
WITH_MEMORY(pvalloc_takes_whole_pages_from_the_provider) {
    vf_redirect(.allocator = memory);
    void *block = seen(pvalloc(1));
    VF_ASSERT_EQ(vf_fake_allocator_counts(fake).live_bytes, (size_t)getpagesize());
    free(block);
}
#endif

static void free_many_blocks(void) {
    vf_redirect(.allocator = vf_fake_allocator_resource(vf_fake_allocator_new(NULL)));
    free(victim = malloc(64));
    for (int i = 0; i < 2000; i++) free(seen(malloc(64)));
    VF_ASSERT(victim);
}

static void write_to_the_first_of_many_freed_blocks(void) {
    free_many_blocks();
    *(volatile char *)victim = 1;
}

VF_TEST(the_end_of_a_test_checks_every_held_block) {
    if (is_under_a_checker()) vf_skip("the checker hears of it first");
    VF_ASSERT_CONTAINS(outcome_of(write_to_the_first_of_many_freed_blocks)->report,
                       "use after free: block 1 (64 bytes)");
}

VF_TEST(the_held_blocks_of_earlier_tests_do_not_pile_up) {
    const size_t before = bytes_in_use();
    for (int i = 0; i < 100; i++) assert_passes(free_many_blocks);
    const size_t kept_by_assert_passes = 100 * sizeof(vf_outcome);
    VF_ASSERT_LT(bytes_in_use(), before + kept_by_assert_passes + ((size_t)8 << 20));
}

VF_TEST(one_test_can_use_251_allocators_many_times_each) {
    const vf_allocator_impl *impl = vf_fake_allocator_resource(vf_fake_allocator_new(NULL)).impl;
    for (vf_handle i = 0; i < 2 * 251; i++)
        vf_redirect(.allocator = vf_allocator_create_custom(i % 251, impl));
    VF_ASSERT_PANICS(VF_ERR_INVALID, vf_redirect(.allocator = vf_system_allocator()));
    VF_ASSERT_CONTAINS(vf_last_error(), "at most 251 different allocators");
}

typedef struct node {
    struct node *next;
} node;

static node *volatile in_global, *volatile in_real_block;
static char *volatile in_the_middle;
static _Thread_local node *volatile in_thread_local;

WITH_MEMORY(a_block_that_a_global_reaches_is_no_leak) {
    in_real_block = calloc(1, sizeof(node));
    pthread_key_t key;
    VF_ASSERT_EQ(pthread_key_create(&key, NULL), 0);
    vf_redirect(.allocator = memory);
    in_global = calloc(1, sizeof(node));
    in_global->next = seen(calloc(1, sizeof(node)));
    in_real_block->next = seen(calloc(1, sizeof(node)));
    in_the_middle = (char *)seen(malloc(100)) + 50;
    in_thread_local = calloc(1, sizeof(node));
    pthread_setspecific(key, calloc(1, 1));
    VF_ASSERT_EQ(live_blocks(fake), 6);
}

WITH_MEMORY(the_stack_for_signals_is_no_leak) {
    enum { SIZE = 1 << 18 };
    if (strstr(TEST_CFLAGS, "sanitize")) vf_skip("a sanitizer owns that stack");
    vf_redirect(.allocator = memory);
    VF_ASSERT_EQ(sigaltstack(&(stack_t){.ss_sp = malloc(SIZE), .ss_size = SIZE}, NULL), 0);
    VF_ASSERT_EQ(live_blocks(fake), 1);
}

WITH_MEMORY(a_large_calloc_is_all_zeroes) {
    enum { SIZE = (1 << 24) + 5 };
    vf_redirect(.allocator = memory);
    free(seen(memset(seen(malloc(SIZE)), 1, SIZE)));
    char *block = seen(calloc(1, SIZE));
    VF_ASSERT(block[0] == 0 && memcmp(block, block + 1, SIZE - 1) == 0);
    free(block);
    VF_ASSERT_EQ(live_blocks(fake), 0);
}

static void **volatile far_pointers, *volatile empty_block, *volatile aligned_block;

WITH_MEMORY(any_word_of_any_real_block_can_reach_a_block) {
    enum { WORDS = 3000 };
    far_pointers = realloc(seen(calloc(1, 1)), WORDS * sizeof(void *));
    memset((void *)far_pointers, 0, WORDS * sizeof(void *));
    void *aligned = NULL;
    VF_ASSERT_EQ(posix_memalign(&aligned, 64, 64), 0);
    aligned_block = aligned;
    vf_redirect(.allocator = memory);
    far_pointers[WORDS - 1] = malloc(1);
    *(void *volatile *)aligned = malloc(1);
    empty_block = malloc(0); // NOLINT(clang-analyzer-optin.portability.UnixAPI)
    VF_ASSERT_EQ(live_blocks(fake), 3);
}

WITH_MEMORY(a_real_block_that_is_resized_moves_to_the_allocator) {
    char *block = memcpy(seen(malloc(4)), "abc", 4);
    vf_redirect(.allocator = memory);
    vf_fake_allocator_set_budget(fake, 5);
    VF_ASSERT(!realloc(seen(block), 6));
    block = seen(realloc(block, 5));
    VF_ASSERT_EQ(block, "abc");
    VF_ASSERT_EQ(vf_fake_allocator_counts(fake).live_bytes, 5);
    free(block);
}

static void **volatile mapped_table;

static void **new_arena(size_t size) {
    void **start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    VF_ASSERT(start != MAP_FAILED);
    return start;
}

WITH_MEMORY(a_global_can_reach_a_block_through_mapped_memory) {
    const size_t page = (size_t)getpagesize(), words = page / sizeof(void *);
    vf_redirect(.allocator = memory);
    void **second = new_arena(2 * page);
    second[words] = malloc(1);
    VF_ASSERT_EQ(munmap((void *)second, page), 0);
    mapped_table = mremap((void *)new_arena(page), page, 2000 * page, MREMAP_MAYMOVE);
    mapped_table[1999 * words] = (void *)(second + words);
    VF_ASSERT_EQ(live_blocks(fake), 1);
}

WITH_MEMORY(a_mapping_that_is_older_than_the_redirect_leads_to_blocks) {
    const size_t page = (size_t)getpagesize(), words = page / sizeof(void *);
    mapped_table = mremap((void *)new_arena(page), page, 500 * page, MREMAP_MAYMOVE);
    vf_redirect(.allocator = memory);
    mapped_table[499 * words] = malloc(1);
    VF_ASSERT_EQ(live_blocks(fake), 1);
}

static void lose_an_arena(void) {
    vf_redirect(.allocator = vf_fake_allocator_resource(vf_fake_allocator_new(NULL)));
    *new_arena(1) = malloc(1);
}

VF_TEST(mapped_memory_that_nothing_reaches_hides_no_leak) {
    if (is_under_a_checker()) vf_skip("the checker reports the leak too");
    VF_ASSERT_CONTAINS(outcome_of(lose_an_arena)->report, "leak");
}

static void *churn(void *unused) {
    for (int i = 0; i < 300; i++) {
        char *path = strdup("tXXXXXX");
        const int fd = mkstemp(path);
        VF_ASSERT_EQ(write(fd, path, 7), 7);
        VF_ASSERT_EQ(text_of(path), path);
        VF_ASSERT_EQ(close(fd) | unlink(path), 0);
        free(seen(realloc(path, 200)));
    }
    return unused;
}

VF_TEST_WITH(threads_share_the_redirect, (vf_fs, fs), (vf_allocator, memory),
             (vf_fake_allocator *, fake)) {
    vf_redirect(.fs = fs, .allocator = memory);
    pthread_t threads[4];
    for (size_t i = 0; i < 4; i++) VF_ASSERT_EQ(pthread_create(&threads[i], NULL, churn, NULL), 0);
    for (size_t i = 0; i < 4; i++) pthread_join(threads[i], NULL);
    VF_ASSERT_EQ(vf_fake_allocator_counts(fake).frees, 1200);
}

static char *load(const char *path) {
    FILE *stream = fopen(path, "r");
    if (!stream) return NULL;
    char *line = NULL;
    const bool has_line = getline(&line, &(size_t){0}, stream) > 0;
    if (fclose(stream) == 0 && has_line) return line;
    free(line);
    return NULL;
}

VF_TEST_WITH((a_sweep_fails_each_call, .sweep = true), (vf_fs, fs), (vf_fake_fs *, fake),
             (vf_allocator, memory)) {
    vf_fake_fs_put(fake, "f", "line\n");
    vf_redirect(.fs = fs, .allocator = memory);
    char *line = load("f");
    VF_ASSERT_EQ(line, vf_faulted() ? NULL : "line\n");
    free(line);
}

// NOLINTEND(clang-analyzer-unix.Malloc)
