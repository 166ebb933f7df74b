/* From an address to the record of the block there. Records lie in the order of their addresses, so
 * finding one costs a single cache miss, however many there are. A zeroed vf_records is empty. */
#ifndef VFAKE_FAKES_ALLOCATOR_RECORDS_H
#define VFAKE_FAKES_ALLOCATOR_RECORDS_H

#include <stdbool.h>

#include "check/containers.h"

/* Two live blocks never start in one cell: the guards, or a checker's red zones, are wider. */
enum { VF_CELL_SIZE = 32, VF_REGION_CELLS = 512, VF_REGION_SIZE = VF_CELL_SIZE * VF_REGION_CELLS };

typedef struct vf_block_record {
    size_t size;
    uint64_t number : 58; /* 0 if no block was ever here */
    uint64_t place : 5;   /* where in its cell the block starts */
    uint64_t is_live : 1;
} vf_block_record;

typedef struct vf_block {
    unsigned char *bytes;
    vf_block_record *record;
} vf_block;

typedef VF_ARRAY(vf_block) vf_block_list;

typedef struct vf_region {
    uintptr_t number; /* its address over VF_REGION_SIZE */
    vf_block_record *cells;
} vf_region;

/* Not a vf_table, whose chains would add two more cache misses. */
typedef struct vf_records {
    vf_region *regions; /* probed in turn; at least half have no cells */
    size_t count, capacity;
} vf_records;

/* The region with that number, or the place for it. There must be some capacity. */
static inline vf_region *vf_records_region(const vf_records *records, uintptr_t number) {
    for (size_t at = (size_t)(number * UINT64_C(0x9e3779b97f4a7c15) >> 32);; at++) {
        vf_region *region = &records->regions[at & (records->capacity - 1)];
        if (region->number == number || !region->cells) return region;
    }
}

/* The cell for an address, which may hold a neighbour's record; NULL if its region has none yet. */
static inline vf_block_record *vf_records_find(const vf_records *records, const void *address) {
    if (records->count == 0) return NULL;
    vf_block_record *cells = vf_records_region(records, (uintptr_t)address / VF_REGION_SIZE)->cells;
    return cells ? &cells[(uintptr_t)address % VF_REGION_SIZE / VF_CELL_SIZE] : NULL;
}

/* The same, for an address that vf_records_find gave NULL for. */
vf_block_record *vf_records_add(vf_records *records, const void *address);

/* Oldest first. Free its items with vf_heap_free. */
vf_block_list vf_records_live(const vf_records *records);

void vf_records_free(vf_records *records);

#endif
