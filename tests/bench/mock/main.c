#include <vfake/mock.h>

#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>

#include "bench/support/bench.h"
#include "disk.h"

VF_MOCK(disk, DISK_METHODS);

enum { MILLION = 1000000 };

static disk_mock *stubbed_disk(void) {
    disk_mock *mock = disk_mock_new();
    VF_STUB(mock->write, .when.unit = VF_EQ(UNIT), .when.offset = VF_EQ(OFFSET),
            .when.size = VF_EQ(SIZE), .returns = 1);
    return mock;
}

static disk_mock *ranged_disk(void) {
    disk_mock *mock = disk_mock_new();
    VF_STUB(mock->write, .when.unit = VF_GT(0), .when.offset = VF_NE(0), .when.size = VF_LE(SIZE),
            .returns = 1);
    return mock;
}

static void call_and_free(disk_mock *mock, size_t calls) {
    use_disk(disk_create_custom(1, &mock->impl), calls);
    disk_mock_free(mock);
}

static void vfake_calls(size_t count) {
    for (size_t done = 0; done < count; done += CALLS_PER_MOCK)
        call_and_free(stubbed_disk(), CALLS_PER_MOCK);
}

static void vfake_ranged_calls(size_t count) {
    for (size_t done = 0; done < count; done += CALLS_PER_MOCK)
        call_and_free(ranged_disk(), CALLS_PER_MOCK);
}

/* Two mocks by turns, which misses the short cut for a run of calls. */
static void vfake_alternating_calls(size_t count) {
    for (size_t done = 0; done < count; done += 2 * CALLS_PER_MOCK) {
        disk_mock *first = stubbed_disk(), *second = stubbed_disk();
        for (size_t i = 0; i < CALLS_PER_MOCK; i++) {
            use_disk(disk_create_custom(1, &first->impl), 1);
            use_disk(disk_create_custom(1, &second->impl), 1);
        }
        disk_mock_free(first);
        disk_mock_free(second);
    }
}

static void vfake_lives(size_t count) {
    while (count--) {
        disk_mock *mock = stubbed_disk();
        use_disk(disk_create_custom(1, &mock->impl), 1);
        VF_ASSERT_CALLED(mock->write, 1);
        disk_mock_free(mock);
    }
}

static void queue_stubs(size_t count, size_t per_mock) {
    for (size_t done = 0; done < count; done += per_mock) {
        disk_mock *mock = disk_mock_new();
        for (size_t i = 0; i < per_mock; i++)
            VF_STUB(mock->write, .when.unit = VF_EQ(UNIT), .times = 1, .returns = 1);
        call_and_free(mock, per_mock);
    }
}

static void long_queue(size_t count) { queue_stubs(count, 100000); }

static void short_queues(size_t count) { queue_stubs(count, 100); }

/* ---- One long history ---- */

typedef struct {
    disk_impl impl;
    struct {
        disk self;
        int unit;
        long offset;
        size_t size;
    } * calls;
    size_t count, capacity;
} hand_spy;

static int hand_write(disk self, int unit, long offset, size_t size) {
    hand_spy *spy = (hand_spy *)(uintptr_t)self.impl; // NOLINT(performance-no-int-to-ptr)
    if (spy->count == spy->capacity) {
        spy->capacity = spy->capacity ? 2 * spy->capacity : 4;
        void *grown = realloc(spy->calls, spy->capacity * sizeof *spy->calls);
        if (!grown) abort();
        spy->calls = grown;
    }
    spy->calls[spy->count++] = (__typeof__(*spy->calls)){self, unit, offset, size};
    return 1;
}

static bench_pair history_bytes;

static double heap_in_use(void) {
    const struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

static void vfake_history(size_t count) {
    const double before = heap_in_use();
    disk_mock *mock = disk_mock_new();
    VF_STUB(mock->write, .returns = 1);
    use_disk(disk_create_custom(1, &mock->impl), count);
    history_bytes.ours = heap_in_use() - before;
    disk_mock_free(mock);
}

static void hand_history(size_t count) {
    const double before = heap_in_use();
    hand_spy spy = {.impl = {.write = hand_write}};
    use_disk(disk_create_custom(1, &spy.impl), count);
    history_bytes.theirs = heap_in_use() - before;
    free(spy.calls);
}

static void *do_nothing(void *unused) { return unused; }

static void measure(void **unused) {
    (void)unused;
    vf_test_begin(NULL);
    static const char call[] = "Mock: a stubbed, recorded call with three matchers",
                      life[] = "Mock: new, stub, call, check, free";
    bench_faster(call, "cmocka", bench_both(vfake_calls, cmocka_calls, 200000), 20);
    bench_faster(call, "gMock", bench_both(vfake_calls, gmock_calls, 50000), 0);
    bench_faster("Mock: the same with VF_GT, VF_NE and VF_LE", "cmocka",
                 bench_both(vfake_ranged_calls, cmocka_calls, 200000), 0);
    bench_faster("Mock: the same, to two mocks by turns", "cmocka",
                 bench_both(vfake_alternating_calls, cmocka_calls, 200000), 0);
    bench_within("Mock: a call, in a history of 1,000,000", "a hand-written spy",
                 bench_both(vfake_history, hand_history, MILLION), BENCH_NANOSECONDS, 1.3);
    bench_within("Mock: memory for 1,000,000 calls", "a hand-written spy", history_bytes,
                 BENCH_BYTES, 1.5);
    bench_faster(life, "cmocka", bench_both(vfake_lives, cmocka_lives, 50000), 8);
    bench_faster(life, "gMock", bench_both(vfake_lives, gmock_lives, 10000), 0);
    bench_within("Mock: a queued .times stub, one of 100,000", "one of 100",
                 bench_both(long_queue, short_queues, 100000), BENCH_NANOSECONDS, 1.25);

    pthread_t thread;
    if (pthread_create(&thread, NULL, do_nothing, NULL) != 0) abort();
    pthread_join(thread, NULL);
    bench_faster("Mock: a stubbed, recorded call, with a second thread", "cmocka",
                 bench_both(vfake_calls, cmocka_calls, 200000), 8);
    vf_test_end();
    bench_compiling();
}

int main(void) { return inside_cmocka(measure); }
