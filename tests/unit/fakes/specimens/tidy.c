/* Uses every call of the fakes, rightly and wrongly, while it watches libc. It prints each block or
 * lock that they keep, and each of their calls that a user's mock of libc would take for its own.
 */
#include <vfake/fakes/allocator.h>
#include <vfake/fakes/clock.h>
#include <vfake/fakes/random.h>
#include <vfake/fakes/stream.h>
#include <vfake/test.h>

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>

#include "check/own.h"

static atomic_long blocks, locks, unmarked_calls;
static atomic_uintptr_t last_freed;

static void check_in_user_code(void) {
    if (vf_own_depth != 0) puts("untidy: the user's calls are taken for vfake's");
}

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker's names
__attribute__((weak)) void __asan_init(void);

#define WATCH(type, name, parameters, arguments, counter, change) \
    type __real_##name parameters;                                \
    type __wrap_##name parameters;                                \
    type __wrap_##name parameters {                               \
        counter += (change);                                      \
        return __real_##name arguments;                           \
    }
WATCH(void *, malloc, (size_t size), (size), blocks, 1)
WATCH(void *, calloc, (size_t count, size_t size), (count, size), blocks, 1)
WATCH(void *, realloc, (void *block, size_t size), (block, size), blocks, !block)
WATCH(int, pthread_mutex_lock, (pthread_mutex_t * mutex), (mutex), locks, 1)
WATCH(int, pthread_mutex_unlock, (pthread_mutex_t * mutex), (mutex), locks, -1)

void __real_free(void *block);
void __wrap_free(void *block);
void __wrap_free(void *block) {
    blocks -= block != NULL;
    unmarked_calls += vf_own_depth == 0;
    last_freed = (uintptr_t)block;
    __real_free(block);
}
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)

static void use_allocator(void) {
    vf_fake_allocator *fake = vf_fake_allocator_new(NULL);
    const vf_allocator allocator = vf_fake_allocator_resource(fake);
    void *held[100];
    vf_fake_allocator_set_budget(fake, SIZE_MAX);
    for (size_t i = 0; i < 100; i++) held[i] = vf_allocator_allocate(allocator, i * 1000);
    vf_allocator_free(allocator, &held);
    for (size_t i = 0; i < 100; i++)
        vf_allocator_free(allocator, vf_allocator_resize(allocator, held[i], i * 1001));
    void *large = vf_allocator_allocate(allocator, 1 << 20);
    vf_allocator_free(allocator, large);
    if ((uintptr_t)large - last_freed > 16) puts("untidy: a large block is held back");
    if (!__asan_init) vf_allocator_allocate(allocator, 1); /* ASan is left its leaks */
    vf_fake_allocator_counts(fake);
}

static void use_panic_at(void) {
    vf_fake_allocator *fake = vf_fake_allocator_new(&(vf_fake_allocator_options){.panic_at = 1});
    VF_ASSERT_PANICS(VF_ERR_INVALID, vf_allocator_allocate(vf_fake_allocator_resource(fake), 1));
}

static void tick(void *unused) {
    (void)unused;
    check_in_user_code();
}

static void use_clock(void) {
    vf_fake_clock *fake = vf_fake_clock_new(NULL);
    const vf_clock clock = vf_fake_clock_resource(fake);
    vf_fake_clock_every(fake, 2, tick, NULL);
    vf_fake_clock_cancel(fake, vf_fake_clock_after(fake, 1, tick, NULL));
    vf_fake_clock_advance(fake, 5);
    vf_fake_clock_set_wall(fake, vf_clock_monotonic(clock));
    vf_clock_sleep(clock, 0);
    vf_clock_sleep(clock, 1);
    vf_fake_clock_sleepers(fake);
}

static void use_random(void) {
    vf_fake_random *fake = vf_fake_random_new(NULL);
    vf_fake_random_script(fake, 1);
    vf_fake_random_script_bytes(fake, "a", 1);
    vf_random_between(vf_fake_random_resource(fake), 1, 6, &(int64_t){0});
    vf_random_bytes(vf_fake_random_resource(fake), &(char){0}, 1);
}

static void use_stream(void) {
    vf_fake_stream *fake = vf_fake_stream_new(NULL);
    const vf_stream stream = vf_fake_stream_resource(fake);
    vf_fake_stream_expect(fake, "ping");
    vf_fake_stream_fail(fake, "write");
    vf_fake_stream_fail(fake, "shutdown", .after = 9);
    for (int i = 0; i < 3; i++) vf_stream_write(stream, "pi", 2);
    vf_failures_stop(vf_fake_stream_failures(fake));
    vf_stream_read(stream, &(char){0}, 1);
    vf_stream_shutdown(stream);
    vf_fake_stream_written(fake, NULL);
    vf_fake_stream_readers(fake);
    vf_fake_stream_close(fake);
}

static void *sleep_once(void *fake) {
    vf_clock_sleep(vf_fake_clock_resource(fake), 1);
    check_in_user_code();
    return NULL;
}

static void *read_once(void *fake) {
    vf_stream_read(vf_fake_stream_resource(fake), &(char){0}, 1);
    check_in_user_code();
    return NULL;
}

static void use_threads(void) {
    vf_fake_clock *clock = vf_fake_clock_new(&(vf_fake_clock_options){.hold_sleepers = true});
    vf_fake_stream *stream = vf_fake_stream_new(NULL);
    pthread_t sleeper, reader;
    pthread_create(&sleeper, NULL, sleep_once, clock);
    pthread_create(&reader, NULL, read_once, stream);
    while (!vf_fake_clock_sleepers(clock) || !vf_fake_stream_readers(stream)) sched_yield();
    vf_fake_clock_advance(clock, 1);
    vf_fake_stream_close(stream);
    pthread_join(sleeper, NULL);
    pthread_join(reader, NULL);
}

static void ignore_report(const char *report) { (void)report; }

static void run(void (*use)(void)) {
    vf_test_begin(ignore_report);
    use();
    check_in_user_code();
    vf_test_end();
}

int main(void) {
    /* Threads come first, since locks are real only once there has been one. */
    void (*const uses[])(void) = {use_threads, use_allocator, use_panic_at,
                                  use_clock,   use_random,    use_stream};
    for (size_t i = 0; i < sizeof uses / sizeof *uses; i++) {
        run(uses[i]); /* the test library keeps some memory from test to test */
        blocks = locks = unmarked_calls = 0;
        run(uses[i]);
        if (blocks || locks || unmarked_calls)
            printf("untidy: use %zu: %ld blocks, %ld locks, %ld calls\n", i, (long)blocks,
                   (long)locks, (long)unmarked_calls);
    }
    return 0;
}
