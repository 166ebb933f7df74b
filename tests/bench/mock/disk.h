/* The dependency that every double here stands in for, and its caller, which is in another file. */
#ifndef VFAKE_BENCH_MOCK_DISK_H
#define VFAKE_BENCH_MOCK_DISK_H

#include <vfake/resource.h>

VF_DETAIL_BEGIN_C

#define DISK_METHODS (int, write, (int, unit), (long, offset), (size_t, size))
VF_RESOURCE(disk, DISK_METHODS);

enum { UNIT = 3, OFFSET = 4096, SIZE = 512, CALLS_PER_MOCK = 10000 };

/* Each makes that many calls with the arguments above, and aborts unless they return 1. */
void use_disk(disk target, size_t calls);
void use_function(int (*write)(int unit, long offset, size_t size), size_t calls);

/* The peers. `count` is of calls, CALLS_PER_MOCK to a mock, or of lives. */
void cmocka_calls(size_t count);
void cmocka_lives(size_t count);
void gmock_calls(size_t count);
void gmock_lives(size_t count);

/* cmocka's mocks work only inside one of its tests. Returns an exit status. */
int inside_cmocka(void (*test)(void **state));

void bench_compiling(void);

VF_DETAIL_END_C

#endif
