/* The list of mappings, with msync, munmap, mremap and madvise. */
#include "redirect/files/mappings.h"

#include <sys/mman.h>
#include <unistd.h>

#include <vfake/check/containers.h>

#include "redirect/files/rare.h"
#include "redirect/memory/memory.h"
#include "scope/scope.h"

/* Providers are called while the list is held, so the library's lock cannot guard it. */
static pthread_mutex_t mappings_mutex = PTHREAD_MUTEX_INITIALIZER;
static VF_ARRAY(vf_mapping) mappings;
static atomic_bool has_ever_mapped;
static int holders_cancel_state;

static bool hold_mappings(void) {
    if (!has_ever_mapped) return false;
    pthread_mutex_lock(&mappings_mutex);
    holders_cancel_state = vf_hold_cancellation();
    return true;
}

static void release_mappings(void) {
    const int cancel_state = holders_cancel_state;
    pthread_mutex_unlock(&mappings_mutex);
    vf_restore_cancellation(&cancel_state);
}

#define EACH_MAPPING(each) \
    for (vf_mapping *each = mappings.items; each && each < mappings.items + mappings.count; each++)

static bool is_of_file(const vf_mapping *mapping, const vf_opened *opened, uint64_t id) {
    return mapping->id == id && mapping->opened->fs.impl == opened->fs.impl;
}

static bool overlaps(const vf_mapping *mapping, const char *start, size_t size) {
    return (uintptr_t)start < (uintptr_t)mapping->start + mapping->size &&
           (uintptr_t)mapping->start < (uintptr_t)start + size;
}

bool vf_mappings_store(const vf_opened *opened) {
    if (!hold_mappings()) return false;
    const uint64_t id = vf_peek_at(opened).id;
    bool is_mapped = false;
    EACH_MAPPING(mapping) {
        if (!is_of_file(mapping, opened, id)) continue;
        vf_mapping_store(mapping);
        is_mapped = true;
    }
    release_mappings();
    return is_mapped;
}

void vf_mappings_reload(const vf_opened *opened, int64_t start, int64_t end) {
    if (!hold_mappings()) return;
    const uint64_t id = vf_peek_at(opened).id;
    EACH_MAPPING(mapping)
    if (is_of_file(mapping, opened, id)) vf_mapping_follow(mapping, start, end);
    release_mappings();
}

void vf_mappings_store_all(void) {
    if (!hold_mappings()) return;
    EACH_MAPPING(mapping) vf_mapping_store(mapping);
    release_mappings();
}

vf_reply vf_mappings_sync(const vf_opened *opened) {
    vf_mappings_store_all();
    return vf_file_sync(opened->file);
}

static bool meets_mapping(const void *address, size_t size, bool is_shared) {
    if (!hold_mappings()) return false;
    bool meets = false;
    EACH_MAPPING(mapping)
    meets |= mapping->is_shared == is_shared && overlaps(mapping, address, size);
    release_mappings();
    return meets;
}

bool vf_mapping_holds(const void *address) { return meets_mapping(address, 1, true); }

static vf_opened *share_file(const vf_mapping *mapping) {
    vf_lock_library();
    vf_opened_share(mapping->opened);
    vf_unlock_library();
    return mapping->opened;
}

/* The part of a mapping from `first` up to `end`, which are counted from its start. */
static vf_mapping part_of(const vf_mapping *whole, size_t first, size_t end) {
    vf_mapping part = *whole;
    part.start += first;
    part.stored = part.stored ? part.stored + first : NULL;
    part.offset += (int64_t)first;
    part.size = end - first;
    part.reached =
        whole->reached < first ? 0 : (whole->reached < end ? whole->reached : end) - first;
    return part;
}

/* Takes the range out of one mapping, and gives that mapping's file. NULL means that none is left.
 */
static vf_opened *cut_one(char *start, size_t size) {
    EACH_MAPPING(mapping) {
        if (!overlaps(mapping, start, size)) continue;
        const vf_mapping whole = *mapping;
        *mapping = mappings.items[--mappings.count];
        const uintptr_t base = (uintptr_t)whole.start, limit = (uintptr_t)start + size - base;
        const size_t first = (uintptr_t)start > base ? (uintptr_t)start - base : 0,
                     end = limit < whole.size ? limit : whole.size;
        vf_mapping_store(&whole);
        if (whole.stored) munmap(whole.stored + first, end - first);
        if (first > 0 && share_file(&whole)) VF_PUSH(mappings, part_of(&whole, 0, first));
        if (end < whole.size && share_file(&whole))
            VF_PUSH(mappings, part_of(&whole, end, whole.size));
        return whole.opened;
    }
    return NULL;
}

vf_reply vf_serve_munmap(void *address, size_t size) {
    if (vf_lock_depth == 0) vf_forget_mapped_memory(address, vf_whole_pages(size));
    while (size > 0 && (uintptr_t)address % (size_t)getpagesize() == 0 && hold_mappings()) {
        vf_opened *opened = cut_one(address, vf_whole_pages(size));
        release_mappings();
        if (!opened) break;
        VF_QUIETLY(vf_opened_release(opened, 0));
    }
    return VF_PASS;
}

vf_reply vf_serve_msync(void *address, size_t size, int flags) {
    if (msync(address, size, flags) != 0 || !hold_mappings()) return VF_PASS;
    VF_ARRAY(vf_opened *) files = {0};
    EACH_MAPPING(mapping) {
        if (!mapping->is_shared || !overlaps(mapping, address, size)) continue;
        vf_mapping_store(mapping);
        if (flags & MS_SYNC) VF_PUSH(files, share_file(mapping));
    }
    release_mappings();
    vf_reply error = 0;
    for (size_t i = 0; i < files.count; i++)
        error = vf_opened_release(files.items[i], error ? error : vf_mappings_sync(files.items[i]));
    vf_heap_free(files.items);
    return error;
}

static bool clashes_with_another(const vf_mapping *wanted) {
    bool clashes = false;
    EACH_MAPPING(other) {
        clashes |= other->is_shared && other->start != wanted->start &&
                   is_of_file(other, wanted->opened, wanted->id) &&
                   ((other->protection | wanted->protection) & PROT_WRITE) &&
                   other->offset < wanted->offset + (int64_t)wanted->size &&
                   wanted->offset < other->offset + (int64_t)other->size;
    }
    return clashes;
}

bool vf_mappings_clash(const vf_mapping *wanted) {
    if (!hold_mappings()) return false;
    const bool clashes = clashes_with_another(wanted);
    release_mappings();
    return clashes;
}

/* The kernel's mremap takes no range that has both kinds of page. */
static bool add_missing_pages(vf_mapping *mapping, size_t size, bool may_move) {
    char *end = mapping->start + mapping->size;
    char *added = vf_map_missing_pages(end, size - mapping->size, mapping->protection, 0);
    if (added == end) return true;
    if (added != MAP_FAILED) munmap(added, size - mapping->size);
    char *moved = may_move ? vf_map_missing_pages(NULL, size, mapping->protection, 0) : MAP_FAILED;
    if (moved == MAP_FAILED) return false;
    vf_mapping_store(mapping);
    if (mapping->stored) madvise(mapping->stored, mapping->size, MADV_DONTNEED);
    munmap(mapping->start, mapping->size);
    mapping->start = moved, mapping->reached = 0;
    return true;
}

static vf_reply grow_mapping(vf_mapping *mapping, size_t size, int flags) {
    vf_mapping grown = *mapping;
    grown.size = size;
    if (clashes_with_another(&grown)) return vf_refuse_clash();
    if (mapping->stored) {
        grown.stored = mremap(mapping->stored, mapping->size, size, MREMAP_MAYMOVE);
        if (grown.stored == MAP_FAILED) return -errno;
        mapping->stored = grown.stored;
    }
    if (!add_missing_pages(mapping, size, flags & MREMAP_MAYMOVE)) {
        if (grown.stored) munmap(grown.stored + mapping->size, size - mapping->size);
        return -ENOMEM;
    }
    mapping->size = size;
    vf_mapping_follow(mapping, 0, 0);
    return vf_reply_pointer(mapping->start);
}

static vf_reply remap_memory(void *address, size_t size, size_t new_size, int flags) {
    if ((flags & ~MREMAP_MAYMOVE) || !vf_forget_mapped_memory(address, size)) return VF_PASS;
    void *moved = mremap(address, size, new_size, flags);
    const vf_reply answer = moved == MAP_FAILED ? -errno : vf_reply_pointer(moved);
    vf_note_mapped_memory(answer < 0 ? address : moved, answer < 0 ? size : new_size);
    return answer;
}

vf_reply vf_serve_mremap(void *address, size_t size, size_t new_size, int flags) {
    size = vf_whole_pages(size), new_size = vf_whole_pages(new_size);
    const bool is_private = meets_mapping(address, size, false);
    if (new_size > size && is_private)
        return vf_refuse_call("a private mapping of a redirected file cannot grow; map it again");
    if (!is_private && !vf_mapping_holds(address))
        return remap_memory(address, size, new_size, flags);
    if (new_size == 0 || (uintptr_t)address % (size_t)getpagesize()) return -EINVAL;
    if (flags & ~MREMAP_MAYMOVE) return vf_refuse_call("only the flag MREMAP_MAYMOVE is covered");
    if (new_size <= size) {
        char *rest = (char *)address + new_size;
        vf_serve_munmap(rest, size - new_size);
        if (new_size < size) munmap(rest, size - new_size);
        return vf_reply_pointer(address);
    }
    if (vf_fault("fs.mmap")) return -ENOMEM;
    hold_mappings();
    vf_mapping *whole = NULL;
    EACH_MAPPING(mapping) if (mapping->start == address && mapping->size == size) whole = mapping;
    const vf_reply answer = whole ? grow_mapping(whole, new_size, flags)
                                  : vf_refuse_call("only the whole of a shared mapping can grow");
    release_mappings();
    return answer;
}

/* The kernel would read a dropped page from its file again, but a dropped copy turns to zeros. */
vf_reply vf_serve_madvise(void *address, size_t size, int advice) {
    if (advice != MADV_DONTNEED || (uintptr_t)address % (size_t)getpagesize() || !hold_mappings())
        return VF_PASS;
    bool is_copy = false, may_differ = false;
    EACH_MAPPING(mapping) {
        if (!overlaps(mapping, address, size)) continue;
        is_copy = true;
        may_differ |= !mapping->is_shared && (mapping->protection & PROT_WRITE);
    }
    release_mappings();
    if (may_differ)
        return vf_refuse_call(
            "a private mapping of a redirected file cannot drop its changes; map it again");
    return is_copy ? 0 : VF_PASS;
}

void vf_mappings_add(const vf_mapping *mapping) {
    share_file(mapping);
    has_ever_mapped = true;
    hold_mappings();
    VF_PUSH(mappings, *mapping);
    release_mappings();
}

/* What is still mapped stays readable, but no longer belongs to a file. A provider that panicked
 * has left the mutex locked. */
void vf_mappings_end(void) {
    if (!has_ever_mapped) return;
    EACH_MAPPING(mapping) if (mapping->stored) munmap(mapping->stored, mapping->size);
    mappings.count = 0;
    has_ever_mapped = false;
    mappings_mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}
