/* Whether a mock's costs stay flat as its stubs and its history grow. */
#include <vfake/mock.h>

#include <stdlib.h>

#include "bench/support/bench.h"
#include "disk.h"

VF_MOCK(disk, DISK_METHODS);

enum { FEW = 1000, MANY = 100000, MILLION = 1000000 };

static disk disk_of(disk_mock *mock) { return disk_create_custom(1, &mock->impl); }

static void call_among(size_t count, int stubs) {
    disk_mock *mock = disk_mock_new();
    for (int unit = 0; unit < stubs; unit++)
        VF_STUB(mock->write, .when.unit = VF_EQ(unit), .when.offset = VF_EQ(OFFSET),
                .when.size = VF_EQ(SIZE), .returns = 1);
    for (size_t done = 0; done < count; done += CALLS_PER_MOCK) {
        use_units(disk_of(mock), stubs, CALLS_PER_MOCK);
        VF_FORGET_CALLS(mock->write);
    }
    disk_mock_free(mock);
}

static void among_a_thousand(size_t count) { call_among(count, 1000); }

static void alone(size_t count) { call_among(count, 1); }

static void queue_stubs(disk_mock *mock, size_t count) {
    for (size_t i = 0; i < count; i++)
        VF_STUB(mock->write, .when.unit = VF_EQ(UNIT), .times = 1, .returns = 1);
    use_disk(disk_of(mock), count);
}

static void restub(disk_mock *mock, size_t count) {
    VF_STUB(mock->write, .returns = 1);
    for (size_t i = 0; i < count; i++) {
        VF_STUB(mock->write, .when.unit = VF_GT(UNIT), .returns = (int)i);
        use_disk(disk_of(mock), 1);
    }
}

static void (*scene)(disk_mock *mock, size_t count);

static void play_scene(size_t count, size_t per_mock) {
    for (size_t done = 0; done < count; done += per_mock) {
        disk_mock *mock = disk_mock_new();
        scene(mock, per_mock);
        disk_mock_free(mock);
    }
}

static void long_scene(size_t count) { play_scene(count, MANY); }

static void short_scenes(size_t count) { play_scene(count, FEW); }

static void bench_scene(const char *what, void (*chosen)(disk_mock *mock, size_t count)) {
    scene = chosen;
    bench_within(what, "one of 1,000", bench_both(long_scene, short_scenes, MANY),
                 BENCH_NANOSECONDS, 0);
}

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

static void vfake_history(size_t count) {
    disk_mock *mock = disk_mock_new();
    VF_STUB(mock->write, .returns = 1);
    use_disk(disk_of(mock), count);
    disk_mock_free(mock);
}

static void hand_history(size_t count) {
    hand_spy spy = {.impl = {.write = hand_write}};
    use_disk(disk_create_custom(1, &spy.impl), count);
    free(spy.calls);
}

void bench_growth(void) {
    bench_within("Mock: a call to one stub among 1,000", "one stub alone",
                 bench_both(among_a_thousand, alone, 500000), BENCH_NANOSECONDS, 2);
    bench_scene("Mock: a queued .times stub and its call, one of 100,000", queue_stubs);
    bench_scene("Mock: stubbing again before a call, one of 100,000", restub);
    bench_within("Mock: a call, in a history of 1,000,000", "a hand-written spy",
                 bench_both(vfake_history, hand_history, MILLION), BENCH_NANOSECONDS, 0);
}
