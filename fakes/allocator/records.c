#include "records.h"

#include <vfake/resource.h>

#include <stdlib.h>

static void grow_regions(vf_records *records) {
    const vf_records old = *records;
    records->capacity = old.capacity ? 2 * old.capacity : 16;
    records->regions = vf_heap_zeroed(records->capacity * sizeof(vf_region), 1);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.regions[i].cells)
            *vf_records_region(records, old.regions[i].number) = old.regions[i];
    vf_heap_free(old.regions);
}

vf_block_record *vf_records_add(vf_records *records, const void *address) {
    if (2 * ++records->count > records->capacity) grow_regions(records);
    const uintptr_t number = (uintptr_t)address / VF_REGION_SIZE;
    *vf_records_region(records, number) =
        (vf_region){number, vf_heap_zeroed(VF_REGION_CELLS * sizeof(vf_block_record), 1)};
    return vf_records_find(records, address);
}

static int older_block_first(const void *a, const void *b) {
    const uint64_t left = ((const vf_block *)a)->record->number,
                   right = ((const vf_block *)b)->record->number;
    return (left > right) - (left < right);
}

vf_block_list vf_records_live(const vf_records *records) {
    vf_block_list live = {0};
    for (size_t i = 0; i < records->capacity; i++) {
        const vf_region region = records->regions[i];
        for (size_t cell = 0; region.cells && cell < VF_REGION_CELLS; cell++) {
            vf_block_record *record = &region.cells[cell];
            const uintptr_t address =
                region.number * VF_REGION_SIZE + cell * VF_CELL_SIZE + record->place;
            if (record->is_live) VF_PUSH(live, (vf_block){vf_handle_to_pointer(address), record});
        }
    }
    if (live.count) qsort(live.items, live.count, sizeof *live.items, older_block_first);
    return live;
}

void vf_records_free(vf_records *records) {
    for (size_t i = 0; i < records->capacity; i++) vf_heap_free(records->regions[i].cells);
    vf_heap_free(records->regions);
    *records = (vf_records){0};
}
