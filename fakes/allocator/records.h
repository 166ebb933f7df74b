/* From an address to the record of the block there. Records lie in the order of their addresses, so
 * finding one costs a single cache miss, however many there are. A zeroed block_records is empty.
 */
#ifndef VFAKE_FAKES_ALLOCATOR_RECORDS_H
#define VFAKE_FAKES_ALLOCATOR_RECORDS_H

#include <stdbool.h>

#include "origins.h"

/* Two blocks that malloc has out never start in one cell: two guards are as wide as a cell, and a
 * block without guards is aligned to one. */
enum {
    RECORD_CELL_SIZE = 32,
    RECORD_REGION_CELLS = 256,
    RECORD_REGION_SIZE = RECORD_CELL_SIZE * RECORD_REGION_CELLS
};

typedef enum {
    BLOCK_FREED,
    BLOCK_LIVE,
    BLOCK_KEPT,          /* It is no leak, and outlives the fake. */
    BLOCK_FREED_IN_CHILD /* A death test's child gave it up. It is no leak, and still usable here.
                          */
} block_state;

typedef struct {
    size_t size;
    block_origin *origin;
    uint64_t number : 43; /* It is 0 if no block was ever here. */
    uint64_t moves : 6;   /* how often it has been resized, until that no longer matters */
    uint64_t room : 2;    /* how many size classes it may fill, counting its own; 0 for no room */
    uint64_t alignment_log : 6;
    uint64_t place : 5; /* where in its cell the block starts */
    uint64_t state : 2; /* a block_state */
} block_record;

typedef struct {
    unsigned char *bytes;
    block_record *record;
} fake_block;

typedef VF_ARRAY(fake_block) fake_block_list;

typedef struct {
    uintptr_t number; /* its address over RECORD_REGION_SIZE */
    block_record *cells;
} record_region;

/* This is not a vf_table, whose chains would add two more cache misses. */
typedef struct {
    record_region *regions; /* They are probed in turn, and at least half have no cells. */
    size_t count, capacity;
} block_records;

/* The region with that number, or the place for it. There must be some capacity. */
static inline record_region *vf_records_region(const block_records *records, uintptr_t number) {
    for (size_t at = (size_t)(number * UINT64_C(0x9e3779b97f4a7c15) >> 32);; at++) {
        record_region *region = &records->regions[at & (records->capacity - 1)];
        if (region->number == number || !region->cells) return region;
    }
}

/* The cell for an address, which may hold a neighbour's record; NULL if its region has none yet. */
static inline block_record *vf_records_find(const block_records *records, const void *address) {
    if (records->count == 0) return NULL;
    block_record *cells =
        vf_records_region(records, (uintptr_t)address / RECORD_REGION_SIZE)->cells;
    return cells ? &cells[(uintptr_t)address % RECORD_REGION_SIZE / RECORD_CELL_SIZE] : NULL;
}

/* The same, for an address that vf_records_find gave NULL for. */
block_record *vf_records_add(block_records *records, const void *address);

/* The blocks that are not BLOCK_FREED, oldest first. Free its items with vf_heap_free. */
fake_block_list vf_records_usable(const block_records *records);

void vf_records_free(block_records *records);

#endif
