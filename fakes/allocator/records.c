#include "records.h"

#include <vfake/resource.h>

#include <stdlib.h>

static void grow_regions(block_records *records) {
    const block_records old = *records;
    records->capacity = old.capacity ? 2 * old.capacity : 16;
    records->regions = vf_heap_zeroed(records->capacity * sizeof(record_region), 1);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.regions[i].cells)
            *vf_records_region(records, old.regions[i].number) = old.regions[i];
    vf_heap_free(old.regions);
}

block_record *vf_records_add(block_records *records, const void *address) {
    if (2 * ++records->count > records->capacity) grow_regions(records);
    const uintptr_t number = (uintptr_t)address / RECORD_REGION_SIZE;
    *vf_records_region(records, number) =
        (record_region){number, vf_heap_zeroed(RECORD_REGION_CELLS * sizeof(block_record), 1)};
    return vf_records_find(records, address);
}

static int older_block_first(const void *a, const void *b) {
    const uint64_t left = ((const fake_block *)a)->record->number,
                   right = ((const fake_block *)b)->record->number;
    return (left > right) - (left < right);
}

fake_block_list vf_records_usable(const block_records *records) {
    fake_block_list usable = {0};
    for (size_t i = 0; i < records->capacity; i++) {
        const record_region region = records->regions[i];
        for (size_t cell = 0; region.cells && cell < RECORD_REGION_CELLS; cell++) {
            block_record *record = &region.cells[cell];
            const uintptr_t address =
                region.number * RECORD_REGION_SIZE + cell * RECORD_CELL_SIZE + record->place;
            if (record->state != BLOCK_FREED)
                VF_PUSH(usable, (fake_block){vf_handle_to_pointer(address), record});
        }
    }
    if (usable.count) qsort(usable.items, usable.count, sizeof *usable.items, older_block_first);
    return usable;
}

void vf_records_free(block_records *records) {
    for (size_t i = 0; i < records->capacity; i++) vf_heap_free(records->regions[i].cells);
    vf_heap_free(records->regions);
    *records = (block_records){0};
}
