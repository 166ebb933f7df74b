/* Every test here fails on purpose; ../reports.c says how. */
#include <vfake/fakes/allocator.h>
#include <vfake/fakes/clock.h>
#include <vfake/fakes/random.h>
#include <vfake/fakes/stream.h>
#include <vfake/test.h>

#include <pthread.h>
#include <unistd.h>

static vf_allocator allocator;
static vf_fake_stream *peer;
static vf_stream stream;
static vf_fake_random *dice;

VF_BEFORE_EACH {
    allocator = vf_fake_allocator_resource(vf_fake_allocator_new(NULL));
    peer = vf_fake_stream_new(NULL);
    stream = vf_fake_stream_resource(peer);
    dice = vf_fake_random_new(NULL);
}

/* So that a test fails for nothing but its misuse. */
#define MISUSE(name)        \
    static void name(void); \
    VF_TEST(name) {         \
        vf_count_check();   \
        name();             \
    }                       \
    static void name(void)

static char *allocate(size_t size) { return vf_allocator_allocate(allocator, size); }

MISUSE(leak) {
    vf_allocator_free(allocator, allocate(1));
    char *oldest = allocate(2);
    for (volatile size_t size = 3; size < 14; size++) allocate(size); /* one place, not unrolled */
    oldest = vf_allocator_resize(allocator, oldest, 2000); /* no longer first by address */
    vf_allocator_resize(allocator, oldest, 2);
}

__attribute__((noinline)) static void forget_to_free(void) { VF_ASSERT(allocate(1)); }

MISUSE(one_leak) { forget_to_free(); }

#define THRICE(call) call, call, call

MISUSE(leaks_from_twelve_places) {
    THRICE(allocate(1)), THRICE(allocate(1)), THRICE(allocate(1)), THRICE(allocate(1));
}

#define LEAK(n) (void)((n) < places && allocate(20 - (n)))

static void leak_twice_from(size_t places) {
    for (volatile int round = 0; round < 2; round++)
        LEAK(0), LEAK(1), LEAK(2), LEAK(3), LEAK(4), LEAK(5), LEAK(6), LEAK(7), LEAK(8), LEAK(9),
            LEAK(10);
}

MISUSE(leaks_from_10_places) { leak_twice_from(10); }

MISUSE(leaks_from_11_places) { leak_twice_from(11); }

static char *freed_block(size_t size) {
    char *block = allocate(size);
    vf_allocator_free(allocator, block);
    return block;
}

MISUSE(write_after_free) { freed_block(8)[3] = 0; }

MISUSE(write_long_after_free) {
    char *block = freed_block(8);
    for (int i = 0; i < 1000; i++) freed_block(1000);
    block[0] = 0;
    for (int i = 0; i < 10; i++) freed_block(1 << 20);
}

MISUSE(write_after_a_resize) {
    char *block = allocate(8), *shrunk = vf_allocator_resize(allocator, block, 7);
    block[0] = 0;
    vf_allocator_free(allocator, shrunk);
}

MISUSE(write_to_a_large_freed_block) {
    char *block = freed_block(8 << 20);
    freed_block(1);
    block[4000000] = 0;
}

MISUSE(overrun_of_a_leak) { allocate(5)[5] = '\0'; }

MISUSE(double_free) {
    char *block = allocate(8);
    for (int i = 0; i < 2; i++) vf_allocator_free(allocator, block);
}

MISUSE(double_free_after_another_allocation) {
    char *block = allocate(8);
    vf_allocator_free(allocator, block);
    allocate(8);
    vf_allocator_free(allocator, block);
}

MISUSE(resize_after_free) {
    char *block = allocate(8);
    vf_allocator_free(allocator, block);
    vf_allocator_resize(allocator, block, 9);
}

MISUSE(foreign_free) { vf_allocator_free(allocator, vf_alloc(8)); }

MISUSE(inner_free) {
    char *block = allocate(8);
    vf_allocator_free(allocator, block + 3);
    vf_allocator_free(allocator, block);
}

static void write_at(ptrdiff_t offset) {
    char *block = allocate(5);
    block[offset] = '\0';
    vf_allocator_free(allocator, vf_allocator_resize(allocator, block, 50));
}

MISUSE(overrun) { write_at(5); }
MISUSE(underrun) { write_at(-1); }

MISUSE(plan_never_fires) {
    vf_fake_stream_fail(peer, "write", .after = 1);
    vf_stream_write(stream, "a", 1);
}

MISUSE(plan_falls_short) {
    vf_fake_stream_fail(peer, "write", .times = 3);
    vf_stream_write(stream, "a", 1);
    vf_failures_stop(vf_fake_stream_failures(peer));
}

MISUSE(plan_whose_count_wrapped_round) {
    vf_fake_stream_fail(peer, "write", .times = (size_t)-1);
    vf_stream_write(stream, "a", 1);
    vf_failures_stop(vf_fake_stream_failures(peer));
}

MISUSE(plan_for_a_path) {
    static const vf_operation operations[] = {{"disk.open", EIO, true}};
    vf_failures disk = VF_FAILURES(operations);
    VF_PLAN_FAILURE(&disk, "open", .path = "save", .after = 5, .times = VF_EVERY_TIME);
    vf_failures_check_paths(&disk, 0, "save", NULL);
}

static void plan_and_exit(void) {
    vf_fake_stream_fail(peer, "write");
    _exit(0);
}

MISUSE(plan_inside_a_death_test) { VF_ASSERT_EXITS(0, "", plan_and_exit()); }

MISUSE(wrong_bytes_inside_a_death_test) {
    vf_fake_stream_expect(peer, "a");
    VF_ASSERT_EXITS(0, "", (vf_stream_write(stream, "b", 1), _exit(0)));
}

MISUSE(wrong_bytes) {
    vf_fake_stream_expect(peer, "GET a\n");
    vf_stream_write(stream, "GE", 2);
    for (int i = 0; i < 2; i++) vf_stream_write(stream, "T b\n", 4);
}

MISUSE(extra_bytes) {
    vf_fake_stream_expect(peer, "a");
    vf_stream_write(stream, "ab", 2);
}

MISUSE(missing_bytes) {
    vf_fake_stream_expect(peer, "ab");
    vf_stream_write(stream, "a", 1);
}

MISUSE(missing_shutdown) { vf_fake_stream_expect_shutdown(peer); }

MISUSE(both_wait) {
    vf_fake_stream_expect(peer, "ping\n");
    vf_stream_write(stream, "ping", 4);
    for (int i = 0; i < 2; i++) vf_stream_read(stream, &(char){0}, 1);
}

MISUSE(script_ran_out) { vf_stream_read(stream, &(char){0}, 1); }

MISUSE(value_out_of_range) {
    vf_fake_random_script(dice, 7);
    vf_random_between(vf_fake_random_resource(dice), 1, 6, &(int64_t){0});
}

MISUSE(value_never_drawn) { vf_fake_random_script(dice, 7); }
MISUSE(bytes_never_drawn) { vf_fake_random_script_bytes(dice, "ab", 2); }

static void *sleep_on(void *fake) {
    vf_clock_sleep(vf_fake_clock_resource(fake), 1);
    return NULL;
}

MISUSE(thread_left_asleep) {
    vf_fake_clock *fake = vf_fake_clock_new(&(vf_fake_clock_options){.hold_sleepers = true});
    pthread_t thread;
    pthread_create(&thread, NULL, sleep_on, fake);
    pthread_detach(thread);
    VF_ASSERT_EVENTUALLY(vf_fake_clock_sleepers(fake) == 1);
}

static void *read_a_byte(void *unused) {
    vf_stream_read(stream, &(char){0}, 1);
    return unused;
}

MISUSE(thread_left_reading) {
    pthread_t thread;
    pthread_create(&thread, NULL, read_a_byte, NULL);
    pthread_detach(thread);
    VF_ASSERT_EVENTUALLY(vf_fake_stream_readers(peer) == 1);
}

MISUSE(cut_short) {
    allocate(1);
    vf_fake_stream_expect(peer, "a");
    vf_fake_stream_fail(peer, "read");
    vf_fake_random_script(dice, 7);
    vf_fake_random_script_bytes(dice, "ab", 2);
    vf_fail("the only news");
}

MISUSE(cut_short_with_threads_waiting) {
    thread_left_asleep();
    thread_left_reading();
    vf_fail("the only news");
}

VF_TEST(empty_expectation) { vf_fake_stream_expect(peer, ""); }

MISUSE(extra_byte_before_the_last_answer) {
    vf_fake_stream_expect(peer, "PING");
    vf_fake_stream_answer(peer, "PONG");
    vf_fake_stream_hang_up(peer);
    vf_stream_write(stream, "PING", sizeof "PING");
}

MISUSE(break_never_met) { vf_fake_stream_break(peer, ECONNRESET); }
