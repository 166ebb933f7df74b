/* What the library takes from libc, counted with the linker's --wrap. */
#ifndef VFAKE_TESTS_MOCK_METER_H
#define VFAKE_TESTS_MOCK_METER_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    long blocks; /* not yet freed */
    size_t allocations, bytes, largest;
    size_t locks;     /* of the mocks' lock */
    bool holds_frees; /* the next freed block is left as it is, in `held` */
    void *held;
} meter_readings;

extern _Thread_local meter_readings meter;

#endif
