#include "redirect/files/mapping.h"

#include <string.h>
#include <sys/mman.h>

/* Changes are looked for in pieces of a disk's sector. */
enum { PIECE_SIZE = 512, CLEARED_AT_ONCE = 1 << 16, LOADED_AT_ONCE = 1 << 16 };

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

static void clear_copies(const vf_mapping *mapping, size_t at, size_t end) {
    clear_range(mapping->start + at, end - at);
    if (mapping->stored) clear_range(mapping->stored + at, end - at);
}

/* `at` and `end` are counted from the start of the mapping. */
static void load_range(const vf_mapping *mapping, size_t at, size_t end, bool clears) {
    const vf_file file = vf_file_bypass(mapping->opened->file);
    while (at < end) {
        int64_t offset = mapping->offset + (int64_t)at;
        VF_QUIETLY(vf_detail_file_skip_hole(file, &offset));
        if (offset - mapping->offset >= (int64_t)end) break;
        const size_t first = (size_t)(offset - mapping->offset);
        const size_t size = end - first < LOADED_AT_ONCE ? end - first : LOADED_AT_ONCE;
        const int64_t count = VF_QUIETLY(vf_file_pread(file, mapping->start + first, size, offset));
        if (count <= 0) break;
        if (mapping->stored) memcpy(mapping->stored + first, mapping->start + first, (size_t)count);
        if (clears) clear_copies(mapping, at, first);
        at = first + (size_t)count;
    }
    if (clears) clear_copies(mapping, at, end);
}

/* An empty file has only such pages. With no descriptor to spare, the signal is SIGSEGV. */
char *vf_map_missing_pages(void *address, size_t size, int protection, int placing) {
    const int empty = memfd_create("past the end of a redirected file", MFD_CLOEXEC);
    const int flags = placing | MAP_PRIVATE | MAP_NORESERVE | (empty < 0 ? MAP_ANONYMOUS : 0);
    char *start = mmap(address, size, empty < 0 ? PROT_NONE : protection, flags, empty, 0);
    if (empty >= 0) close(empty);
    return start;
}

static void reload_range(const vf_mapping *mapping, int64_t start, int64_t end) {
    if (start < mapping->offset) start = mapping->offset;
    if (end - mapping->offset > (int64_t)mapping->reached)
        end = mapping->offset + (int64_t)mapping->reached;
    if (start >= end) return;
    const bool is_locked = !(mapping->protection & PROT_WRITE);
    if (is_locked)
        mprotect(mapping->start, mapping->reached, mapping->protection | PROT_READ | PROT_WRITE);
    load_range(mapping, (size_t)(start - mapping->offset), (size_t)(end - mapping->offset), true);
    if (is_locked) mprotect(mapping->start, mapping->reached, mapping->protection);
}

static size_t size_in_file(const vf_mapping *mapping, size_t most) {
    const int64_t size = vf_peek_at(mapping->opened).size - mapping->offset;
    return size < 0 ? 0 : size < (int64_t)most ? (size_t)size : most;
}

void vf_mapping_follow(vf_mapping *mapping, int64_t start, int64_t end) {
    const size_t before = mapping->reached,
                 now = vf_whole_pages(size_in_file(mapping, mapping->size));
    if (now < before) {
        vf_map_missing_pages(mapping->start + now, before - now, mapping->protection, MAP_FIXED);
        if (mapping->stored) clear_range(mapping->stored + now, before - now);
        mapping->reached = now;
    }
    if (mapping->is_shared) reload_range(mapping, start, end);
    if (now <= before ||
        mmap(mapping->start + before, now - before, PROT_READ | PROT_WRITE,
             MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) == MAP_FAILED)
        return;
    load_range(mapping, before, now, false);
    mprotect(mapping->start + before, now - before, mapping->protection);
    mapping->reached = now;
}

static void store_range(const vf_mapping *mapping, size_t at, size_t end) {
    memcpy(mapping->stored + at, mapping->start + at, end - at);
    for (int64_t count = 1; count > 0 && at < end; at += (size_t)count)
        count =
            VF_QUIETLY(vf_file_pwrite(vf_file_bypass(mapping->opened->file), mapping->stored + at,
                                      end - at, mapping->offset + (int64_t)at));
}

static void store_changes(const vf_mapping *mapping, size_t at, size_t end) {
    size_t changed_from = at;
    for (; at < end; at += PIECE_SIZE) {
        const size_t piece = end - at < PIECE_SIZE ? end - at : PIECE_SIZE;
        if (memcmp(mapping->start + at, mapping->stored + at, piece) != 0) continue;
        store_range(mapping, changed_from, at);
        changed_from = at + piece;
    }
    store_range(mapping, changed_from, end);
}

enum { PAGES_ASKED_AT_ONCE = 512 };

/* A page that is neither in memory nor swapped out was never written. mincore would miss the
 * second kind. */
static bool may_have_changed(int pagemap, const char *start) {
    uint64_t entries[PAGES_ASKED_AT_ONCE], flags = 0;
    const uintptr_t page = (uintptr_t)start / (uintptr_t)getpagesize();
    if (pread(pagemap, entries, sizeof entries, (off_t)(page * sizeof *entries)) !=
        (ssize_t)sizeof entries)
        return true;
    for (size_t i = 0; i < PAGES_ASKED_AT_ONCE; i++) flags |= entries[i];
    return flags >> 62 != 0;
}

/* A database may map a sparse file of many gigabytes, and sync it after every small change. */
void vf_mapping_store(const vf_mapping *mapping) {
    if (!mapping->stored) return;
    const size_t size = size_in_file(mapping, mapping->reached);
    const size_t step = PAGES_ASKED_AT_ONCE * (size_t)getpagesize();
    const int pagemap = size > step ? open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC) : -1;
    size_t from = 0;
    for (size_t at = 0; pagemap >= 0 && at < size; at += step) {
        if (may_have_changed(pagemap, mapping->start + at)) continue;
        store_changes(mapping, from, at);
        from = at + step;
    }
    if (pagemap >= 0) close(pagemap);
    store_changes(mapping, from, size);
}
