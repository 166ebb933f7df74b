#include "redirect/files/mapping.h"

#include <string.h>
#include <sys/mman.h>

/* Changes are looked for in pieces of a disk's sector. */
enum { PIECE_SIZE = 512, CLEARED_AT_ONCE = 1 << 16 };

/* Untouched pages stay untouched, so that a huge mapping of a small file costs little. */
static void clear_range(char *start, size_t size) {
    const size_t head = -(uintptr_t)start % CLEARED_AT_ONCE;
    const size_t middle = size > head ? (size - head) / CLEARED_AT_ONCE * CLEARED_AT_ONCE : 0;
    if (middle == 0) {
        memset(start, 0, size);
        return;
    }
    memset(start, 0, head);
    madvise(start + head, middle, MADV_DONTNEED);
    memset(start + head + middle, 0, size - head - middle);
}

void vf_mapping_load(const vf_mapping *mapping, int64_t start, int64_t end, bool clears) {
    if (start < mapping->offset) start = mapping->offset;
    if (end - mapping->offset > (int64_t)mapping->size)
        end = mapping->offset + (int64_t)mapping->size;
    if (start >= end) return;
    const size_t first = (size_t)(start - mapping->offset), size = (size_t)(end - start);
    const bool is_locked = !(mapping->protection & PROT_WRITE);
    if (is_locked)
        mprotect(mapping->start, mapping->size, mapping->protection | PROT_READ | PROT_WRITE);
    char *bytes = mapping->start + first;
    size_t done = 0;
    for (int64_t count = 1; count > 0 && done<size; done += count> 0 ? (size_t)count : 0)
        count = VF_QUIETLY(vf_file_pread(vf_file_bypass(mapping->opened->file), bytes + done,
                                         size - done, start + (int64_t)done));
    if (clears) clear_range(bytes + done, size - done);
    if (mapping->stored) memcpy(mapping->stored + first, bytes, done);
    if (mapping->stored && clears) clear_range(mapping->stored + first + done, size - done);
    if (is_locked) mprotect(mapping->start, mapping->size, mapping->protection);
}

static void store_range(const vf_mapping *mapping, size_t at, size_t end) {
    memcpy(mapping->stored + at, mapping->start + at, end - at);
    for (int64_t count = 1; count > 0 && at < end; at += (size_t)count)
        count =
            VF_QUIETLY(vf_file_pwrite(vf_file_bypass(mapping->opened->file), mapping->stored + at,
                                      end - at, mapping->offset + (int64_t)at));
}

void vf_mapping_store(const vf_mapping *mapping) {
    if (!mapping->stored) return;
    const int64_t in_file = vf_peek_at(mapping->opened).size - mapping->offset;
    const size_t size = in_file < 0                        ? 0
                        : in_file < (int64_t)mapping->size ? (size_t)in_file
                                                           : mapping->size;
    size_t changed_from = 0;
    for (size_t at = 0; at < size; at += PIECE_SIZE) {
        const size_t piece = size - at < PIECE_SIZE ? size - at : PIECE_SIZE;
        if (memcmp(mapping->start + at, mapping->stored + at, piece) != 0) continue;
        store_range(mapping, changed_from, at);
        changed_from = at + piece;
    }
    store_range(mapping, changed_from, size);
}
