/* Counts what a program takes from malloc and its kin. To use it, put this in the folder's
 * rules.mk:
 *
 *     $(BUILD)/tests/unit/NAME/run: private OWN_LIBS := $(METERED)
 *
 * Fresh blocks are dirty, as they are in a heap that has long been in use. */
#ifndef VFAKE_TESTS_METER_H
#define VFAKE_TESTS_METER_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    long blocks; /* These are not yet freed. */
    size_t allocations, bytes, largest;
    size_t
        unmarked_calls; /* These were not marked as vfake's own, so a mock would have seen them. */
    bool is_full;       /* Set this, and every allocation fails. */
} meter_readings;

/* Each thread has its own readings, which a test may reset. */
extern _Thread_local meter_readings meter;

#endif
