/* The list of shared mappings, with msync, munmap, mremap and madvise. */
#include "redirect/files/mappings.h"

#include <sys/mman.h>
#include <unistd.h>

#include <vfake/check/containers.h>

#include "check/lock.h"
#include "redirect/files/rare.h"

/* Providers are called while the list is held, so the library's lock cannot guard it. */
static pthread_mutex_t mappings_mutex = PTHREAD_MUTEX_INITIALIZER;
static VF_ARRAY(vf_mapping) mappings;
static VF_ARRAY(vf_mapping) private_mappings; /* These have no file. */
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
    if (is_of_file(mapping, opened, id)) vf_mapping_load(mapping, start, end, true);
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

bool vf_mapping_holds(const void *address) {
    if (!hold_mappings()) return false;
    bool holds = false;
    EACH_MAPPING(mapping) holds |= overlaps(mapping, address, 1);
    release_mappings();
    return holds;
}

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

/* Says whether the range meets a private mapping of a file. With `forgets`, it is being unmapped.
 */
static bool meets_private(const char *start, size_t size, bool forgets) {
    if (!hold_mappings()) return false;
    bool meets = false;
    for (size_t i = private_mappings.count; i-- > 0;) {
        if (!overlaps(&private_mappings.items[i], start, size)) continue;
        meets = true;
        if (forgets) private_mappings.items[i] = private_mappings.items[--private_mappings.count];
    }
    release_mappings();
    return meets;
}

vf_reply vf_serve_munmap(void *address, size_t size) {
    meets_private(address, size, true);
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
        if (!overlaps(mapping, address, size)) continue;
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
        clashes |= other->start != wanted->start && is_of_file(other, wanted->opened, wanted->id) &&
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

static vf_reply grow_mapping(vf_mapping *mapping, size_t size, int flags) {
    vf_mapping grown = *mapping;
    grown.size = size;
    if (clashes_with_another(&grown)) return vf_refuse_clash();
    if (mapping->stored) {
        grown.stored = mremap(mapping->stored, mapping->size, size, MREMAP_MAYMOVE);
        if (grown.stored == MAP_FAILED) return -errno;
        mapping->stored = grown.stored;
    }
    grown.start = mremap(mapping->start, mapping->size, size, flags);
    if (grown.start == MAP_FAILED) {
        const int error = errno;
        if (grown.stored) munmap(grown.stored + mapping->size, size - mapping->size);
        return -error;
    }
    vf_mapping_load(&grown, grown.offset + (int64_t)mapping->size, INT64_MAX, false);
    *mapping = grown;
    return vf_reply_pointer(grown.start);
}

vf_reply vf_serve_mremap(void *address, size_t size, size_t new_size, int flags) {
    size = vf_whole_pages(size), new_size = vf_whole_pages(new_size);
    if (new_size > size && meets_private(address, size, false))
        return vf_refuse_call("a private mapping of a redirected file cannot grow; map it again");
    if (!vf_mapping_holds(address)) return VF_PASS;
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
    EACH_MAPPING(mapping) is_copy |= overlaps(mapping, address, size);
    for (size_t i = 0; i < private_mappings.count; i++) {
        if (!overlaps(&private_mappings.items[i], address, size)) continue;
        is_copy = true;
        may_differ |= (private_mappings.items[i].protection & PROT_WRITE) != 0;
    }
    release_mappings();
    if (may_differ)
        return vf_refuse_call(
            "a private mapping of a redirected file cannot drop its changes; map it again");
    return is_copy ? 0 : VF_PASS;
}

void vf_mappings_add(const vf_mapping *mapping, bool is_shared) {
    if (is_shared) share_file(mapping);
    has_ever_mapped = true;
    hold_mappings();
    if (is_shared) VF_PUSH(mappings, *mapping);
    if (!is_shared) VF_PUSH(private_mappings, *mapping);
    release_mappings();
}

/* What is still mapped stays readable, but no longer belongs to a file. A provider that panicked
 * has left the mutex locked. */
void vf_mappings_end(void) {
    if (!has_ever_mapped) return;
    EACH_MAPPING(mapping) if (mapping->stored) munmap(mapping->stored, mapping->size);
    mappings.count = private_mappings.count = 0;
    has_ever_mapped = false;
    mappings_mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}
