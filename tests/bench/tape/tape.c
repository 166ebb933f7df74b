/* Replaying a tape, with its loading, beside making and meeting as many expectations. */
#include <vfake/check/scope.h>
#include <vfake/mock.h>
#include <vfake/tape.h>

#include <stdio.h>
#include <string.h>

#include "bench/support/bench.h"

#define BUS_METHODS                           \
    (int, set, (int, address), (int, value)), \
        (int, read, (int, address), (void *, buffer, VF_OUT(VF_BYTES(size))), (size_t, size))
VF_RESOURCE(bus, BUS_METHODS);
VF_MOCK(bus, BUS_METHODS);
VF_TWIN(bus, BUS_METHODS);
VF_TAPE(bus, BUS_METHODS);

#define TAPE BUILD_DIR "/tests/bench/tape/bus.tape"

static const char bytes[16] = "\x01\x80 some bytes";
static bool reads;

static int set(bus self, int address, int value) { return (void)self, address ^ value; }

static int read_bytes(bus self, int address, void *buffer, size_t size) {
    return (void)self, memcpy(buffer, bytes, size), address;
}

static const bus_impl plain = {.set = set, .read = read_bytes};

static void make_calls(bus it, size_t count) {
    char buffer[sizeof bytes];
    for (int i = 0; i < (int)count; i++)
        reads ? bus_read(it, i, buffer, sizeof buffer) : bus_set(it, i, i % 251);
}

static void record(size_t count) {
    vf_test_begin(NULL);
    make_calls(bus_tape_record(bus_create_custom(1, &plain), TAPE), count);
    vf_test_end();
}

static void replay(size_t count) {
    vf_test_begin(NULL);
    make_calls(bus_tape_replay(TAPE), count);
    vf_test_end();
}

static void check(size_t count) {
    (void)count;
    vf_test_begin(NULL);
    bus_tape_check(bus_create_custom(1, &plain), TAPE);
    vf_test_end();
}

static void expect(size_t count) {
    vf_test_begin(NULL);
    bus_mock *mock = bus_mock_new();
    for (int i = 0; i < (int)count; i++)
        if (reads)
            VF_EXPECT(mock->read, .when.address = VF_EQ(i), .when.size = VF_EQ(sizeof bytes),
                      VF_WRITES(buffer, bytes, sizeof bytes), .returns = i);
        else
            VF_EXPECT(mock->set, .when.address = VF_EQ(i), .when.value = VF_EQ(i % 251),
                      .returns = i ^ i % 251);
    make_calls(bus_create_custom(1, &mock->impl), count);
    vf_test_end();
}

static void compare(const char *what, bench_work *work, size_t count, double target) {
    record(count);
    bench_within(what, "VF_EXPECT's", bench_both(work, expect, count), BENCH_NANOSECONDS, target);
}

int main(void) {
    compare("Replaying a call with two numbers, among 100,000", replay, 100000, 5);
    compare("The same, among 10,000", replay, 10000, 5);
    compare("Recording such a call", record, 100000, 0);
    compare("Checking such a call", check, 100000, 0);
    reads = true;
    compare("Replaying a call that fills 16 bytes, among 100,000", replay, 100000, 5);
    return remove(TAPE) != 0;
}
