/* What a call on a twin costs beyond its two providers, beside what a spy's costs beyond its one.
 */
#include <vfake/mock.h>
#include <vfake/twin.h>

#include <string.h>

#include "bench/support/bench.h"

#define DISK_METHODS                                                                         \
    (int, seek, (int, block), (int, origin)),                                                \
        (int, write, (const char *, name, VF_STRING), (const void *, bytes, VF_BYTES(size)), \
         (size_t, size)),                                                                    \
        (int, read, (void *, buffer, VF_BYTES(size)), (size_t, size))
VF_RESOURCE(disk, DISK_METHODS);
VF_MOCK(disk, DISK_METHODS);
VF_TWIN(disk, DISK_METHODS);

static int seek(disk self, int block, int origin) { return (void)self, block + origin; }

static int write_bytes(disk self, const char *name, const void *bytes, size_t size) {
    return (void)self, *name + *(const char *)bytes + (int)size;
}

static int read_bytes(disk self, void *buffer, size_t size) {
    return (void)self, memset(buffer, 1, size), (int)size;
}

static const disk_impl plain = {.seek = seek, .write = write_bytes, .read = read_bytes};

static void seeks(disk it) { disk_seek(it, 7, 0); }
static void writes(disk it) { disk_write(it, "journal", "thirty-two bytes go to the disk", 32); }
static void reads(disk it) { disk_read(it, (char[64]){0}, 64); }

static void (*volatile call)(disk it);

static void call_often(disk it, size_t count) {
    for (size_t i = 0; i < count; i++) call(it);
}

static void on_provider(size_t count) { call_often(disk_create_custom(1, &plain), count); }

static void on_twin(size_t count) {
    call_often(disk_twin_new(disk_create_custom(1, &plain), disk_create_custom(2, &plain)), count);
}

static void on_spy(size_t count) {
    disk_mock *spy = disk_spy_new(&plain);
    call_often(disk_create_custom(1, &spy->impl), count);
    disk_mock_free(spy);
}

static void compare(const char *what, void (*chosen)(disk it)) {
    call = chosen;
    const double provider = bench_time(on_provider, 100000);
    const bench_pair both = bench_both(on_twin, on_spy, 100000);
    bench_within(what, "a spy's", (bench_pair){both.ours - 2 * provider, both.theirs - provider},
                 BENCH_NANOSECONDS, 3);
}

int main(void) {
    compare("A twin's call with two numbers, less its providers", seeks);
    compare("The same, with a name and 32 bytes", writes);
    compare("The same, filling 64 bytes", reads);
    return 0;
}
