/* The dependency that every double here stands in for. Its callers are in another file. */
#ifndef VFAKE_BENCH_MOCK_DISK_H
#define VFAKE_BENCH_MOCK_DISK_H

#include <vfake/resource.h>

VF_DETAIL_BEGIN_C

typedef struct {
    float x, y, z;
} head_position;

// clang-format off
#define DISK_METHODS                                                                  \
    (int, write, (int, unit), (long, offset), (size_t, size)),                        \
    (int, open, (const char *, path, VF_STRING)),                                     \
    (int, send, (const void *, data, VF_BYTES(size)), (size_t, size)),                \
    (head_position, locate, (int, unit), (long, offset), (size_t, size))
// clang-format on
VF_RESOURCE(disk, DISK_METHODS);

enum { UNIT = 3, OFFSET = 4096, SIZE = 512, PACKET_SIZE = 48, CALLS_PER_MOCK = 10000 };

#define PATH "/var/lib/player/saves/level7.dat"
extern const unsigned char packet[PACKET_SIZE];

typedef int write_function(int unit, long offset, size_t size);

/* The same dependency, as a table of someone else's. */
typedef struct drive {
    const struct drive_api *api;
} drive;

struct drive_api {
    int (*write)(const drive *self, int unit, long offset, size_t size);
};

/* Each makes that many calls with the arguments above, and aborts unless they return 1. */
void use_disk(disk target, size_t calls);
void use_drive(const drive *target, size_t calls);
void use_function(write_function *write, size_t calls);
void use_disks_by_turns(disk first, disk second, write_function *third, size_t rounds);
void use_functions_by_turns(write_function *const three[3], size_t rounds);
void use_units(disk target, int units, size_t calls);
void use_locate(disk target, size_t calls);
void use_open(disk target, size_t calls);
void use_open_function(int (*open)(const char *path), size_t calls);
void use_send(disk target, size_t calls);
void use_send_function(int (*send)(const void *data, size_t size), size_t calls);

/* It is linked with --wrap. */
write_function raw_write;

/* The peers. `count` is of calls, CALLS_PER_MOCK to a mock, or of lives. */
void cmocka_calls(size_t count);
void cmocka_calls_by_turns(size_t count);
void cmocka_texts(size_t count);
void cmocka_packets(size_t count);
void cmocka_lives(size_t count);
void gmock_calls(size_t count);
void gmock_lives(size_t count);

/* vfake, with the mock and its stub written in C++. */
void cpp_calls(size_t count);
void cpp_lambda_calls(size_t count);

/* cmocka's mocks work only inside one of its tests. Returns an exit status. */
int inside_cmocka(void (*test)(void **state));

void bench_growth(void);
void bench_compiling(void);

VF_DETAIL_END_C

#endif
