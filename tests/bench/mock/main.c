/* A mock's calls and its life, beside cmocka and gMock making the same checks. */
#include <vfake/mock.h>

#include <pthread.h>
#include <stdlib.h>

#include "bench/support/bench.h"
#include "disk.h"

VF_MOCK(disk, DISK_METHODS);
VF_MOCK_TABLE(drive, struct drive_api, self->api,
              (int, write, (const drive *, self), (int, unit), (long, offset), (size_t, size)));
VF_MOCK_STATIC(int, plain_write, (int, unit), (long, offset), (size_t, size));
VF_MOCK_WRAP(int, raw_write, (int, unit), (long, offset), (size_t, size));

#define THREE_MATCHERS \
    .when.unit = VF_EQ(UNIT), .when.offset = VF_EQ(OFFSET), .when.size = VF_EQ(SIZE)

static disk disk_of(disk_mock *mock) { return disk_create_custom(1, &mock->impl); }

static void vfake_calls_by_turns(size_t count) {
    for (size_t done = 0; done < count; done += 3 * (size_t)CALLS_PER_MOCK) {
        disk_mock *first = disk_mock_new(), *second = disk_mock_new();
        VF_STUB(first->write, THREE_MATCHERS, .times = CALLS_PER_MOCK, .returns = 1);
        VF_STUB(second->write, THREE_MATCHERS, .times = CALLS_PER_MOCK, .returns = 1);
        VF_STUB(plain_write_mock, THREE_MATCHERS, .times = CALLS_PER_MOCK, .returns = 1);
        use_disks_by_turns(disk_of(first), disk_of(second), plain_write, CALLS_PER_MOCK);
        disk_mock_free(first);
        disk_mock_free(second);
        VF_FORGET_CALLS(plain_write_mock);
        VF_FORGET_STUBS(plain_write_mock);
    }
}

/* Defines a workload that gives each new mock its stub and then CALLS_PER_MOCK calls. */
#define WORKLOAD(name, new_mock, stub, use)                           \
    static void name(size_t count) {                                  \
        for (size_t done = 0; done < count; done += CALLS_PER_MOCK) { \
            disk_mock *mock = new_mock;                               \
            stub;                                                     \
            use(disk_of(mock), CALLS_PER_MOCK);                       \
            disk_mock_free(mock);                                     \
        }                                                             \
    }

static int write_one(disk self, int unit, long offset, size_t size) {
    return self.impl && unit && offset && size;
}

static const disk_impl provider = {.write = write_one};

// clang-format off
WORKLOAD(vfake_calls, disk_mock_new(), VF_STUB(mock->write, THREE_MATCHERS, .returns = 1), use_disk)
WORKLOAD(vfake_texts, disk_mock_new(), VF_STUB(mock->open, .when.path = VF_EQ(PATH), .returns = 1), use_open)
WORKLOAD(vfake_packets, disk_mock_new(), VF_STUB(mock->send, .when.data = VF_BYTES_EQ(packet, sizeof packet), .returns = 1), use_send)
WORKLOAD(vfake_does, disk_mock_new(), VF_STUB(mock->write, THREE_MATCHERS, .does = write_one), use_disk)
WORKLOAD(vfake_spy, disk_spy_new(&provider), (void)0, use_disk)
WORKLOAD(vfake_structs, disk_mock_new(), VF_STUB(mock->locate, THREE_MATCHERS, .returns = {0, 0, 1}), use_locate)
WORKLOAD(vfake_expected, disk_mock_new(), VF_EXPECT(mock->write, THREE_MATCHERS, .times = CALLS_PER_MOCK, .returns = 1), use_disk)
// clang-format on

static void vfake_table(size_t count) {
    for (size_t done = 0; done < count; done += CALLS_PER_MOCK) {
        drive_mock *mock = drive_mock_new();
        VF_STUB(mock->write, THREE_MATCHERS, .returns = 1);
        use_drive(&(drive){&mock->impl}, CALLS_PER_MOCK);
        drive_mock_free(mock);
    }
}

static void vfake_wrap(size_t count) {
    for (size_t done = 0; done < count; done += CALLS_PER_MOCK) {
        use_function(raw_write, CALLS_PER_MOCK);
        VF_FORGET_CALLS(raw_write_mock);
    }
}

static void vfake_lives(size_t count) {
    while (count--) {
        disk_mock *mock = disk_mock_new();
        VF_STUB(mock->write, THREE_MATCHERS, .times = 1, .returns = 1);
        use_disk(disk_of(mock), 1);
        disk_mock_free(mock);
    }
}

enum { CALLS = 300000 };

static void beside_a_plain_stub(const char *what, bench_work *work) {
    bench_within(what, "three matchers, by turns", bench_both(work, vfake_calls_by_turns, CALLS),
                 BENCH_NANOSECONDS, 1.5);
}

static void *do_nothing(void *unused) { return unused; }

static void measure(void **unused) {
    (void)unused;
    vf_test_begin(NULL);
    static const char life[] = "Mock: new, a .times stub with three matchers, call, free";
    bench_faster("Mock: three matchers, by turns over two mocks and a function mock", "cmocka",
                 bench_both(vfake_calls_by_turns, cmocka_calls_by_turns, CALLS), 14);
    bench_faster("Mock: three matchers, on one mock", "gMock",
                 bench_both(vfake_calls, gmock_calls, 50000), 0);
    bench_faster("Mock: a 33-byte VF_STRING, copied and matched", "cmocka",
                 bench_both(vfake_texts, cmocka_texts, CALLS), 3.5);
    bench_faster("Mock: 48 VF_BYTES, copied and matched", "cmocka",
                 bench_both(vfake_packets, cmocka_packets, CALLS), 3.5);
    bench_faster(life, "cmocka", bench_both(vfake_lives, cmocka_lives, 50000), 6);
    bench_faster(life, "gMock", bench_both(vfake_lives, gmock_lives, 10000), 0);
    beside_a_plain_stub("Mock: a call that .does answers", vfake_does);
    beside_a_plain_stub("Mock: a call through a spy", vfake_spy);
    beside_a_plain_stub("Mock: a call through a wrap", vfake_wrap);
    beside_a_plain_stub("Mock: a call that returns a struct", vfake_structs);
    bench_within("Mock: three matchers, on a table's mock", "the same on a resource's",
                 bench_both(vfake_table, vfake_calls, CALLS), BENCH_NANOSECONDS, 1.15);
    bench_within("Mock: three matchers, from C++", "the same from C",
                 bench_both(cpp_calls, vfake_calls, CALLS), BENCH_NANOSECONDS, 1.1);
    bench_within("Mock: a call that a capturing lambda answers", "a C function as .does",
                 bench_both(cpp_lambda_calls, vfake_does, CALLS), BENCH_NANOSECONDS, 0);
    bench_growth();
    beside_a_plain_stub("Mock: an expected call", vfake_expected);

    pthread_t thread;
    if (pthread_create(&thread, NULL, do_nothing, NULL) != 0) abort();
    pthread_join(thread, NULL);
    bench_faster("Mock: three matchers, by turns, once there is a second thread", "cmocka",
                 bench_both(vfake_calls_by_turns, cmocka_calls_by_turns, CALLS), 8);
    vf_test_end();
    bench_compiling();
}

int main(void) { return inside_cmocka(measure); }
