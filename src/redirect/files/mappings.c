/* A mapping of a provider's file is a copy of the file in anonymous memory. A shared mapping and
 * its file are brought into line whenever the code could tell them apart through libc. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "port/process.h"
#include "redirect/entry/ledger.h"
#include "redirect/files/files.h"

typedef struct {
    vf_opened *opened;
    uint64_t id; /* the file's */
    char *start;
    char *stored;   /* a copy of what the file holds, or NULL unless the mapping writes to it */
    size_t size;    /* whole pages */
    size_t reached; /* how many of those bytes are in pages that the file reaches */
    int64_t offset;
    int protection;
    unsigned born; /* the depth of death tests at which it got its address */
    bool is_shared;
} file_mapping;

static size_t whole_pages(size_t size) { return size + -size % (size_t)getpagesize(); }

/* ---- Copying between one mapping and its file ---- */

enum { CLEARED_AT_ONCE = 1 << 16, LOADED_AT_ONCE = 1 << 16 };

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

static void clear_copies(const file_mapping *mapping, size_t at, size_t end) {
    clear_range(mapping->start + at, end - at);
    if (mapping->stored) clear_range(mapping->stored + at, end - at);
}

/* `at` and `end` are counted from the start of the mapping. */
static void load_range(const file_mapping *mapping, size_t at, size_t end, bool clears) {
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

/* Makes pages that raise SIGBUS, as those past a file's end do, by mapping an empty file. With no
 * descriptor to spare, the signal is SIGSEGV. */
static char *map_missing_pages(void *address, size_t size, int protection, int placing) {
    const int empty = memfd_create("past the end of a redirected file", MFD_CLOEXEC);
    const int flags = placing | MAP_PRIVATE | MAP_NORESERVE | (empty < 0 ? MAP_ANONYMOUS : 0);
    char *start = mmap(address, size, empty < 0 ? PROT_NONE : protection, flags, empty, 0);
    if (empty >= 0) close(empty);
    return start;
}

static void reload_range(const file_mapping *mapping, int64_t start, int64_t end) {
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

static size_t size_in_file(const file_mapping *mapping, size_t most) {
    const int64_t size = vf_peek_at(mapping->opened).size - mapping->offset;
    return size < 0 ? 0 : size < (int64_t)most ? (size_t)size : most;
}

/* Takes away the pages that the file has lost, and loads those that it has gained. A shared mapping
 * also loads that range of the file. */
static void follow_file(file_mapping *mapping, int64_t start, int64_t end) {
    const size_t before = mapping->reached, now = whole_pages(size_in_file(mapping, mapping->size));
    if (now < before) {
        map_missing_pages(mapping->start + now, before - now, mapping->protection, MAP_FIXED);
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

static void replay_store(void *address, const void *bytes, size_t size);

static void store_range(const file_mapping *mapping, size_t at, size_t end) {
    const size_t first = at;
    memcpy(mapping->stored + at, mapping->start + at, end - at);
    for (int64_t count = 1; count > 0 && at < end; at += (size_t)count)
        count =
            VF_QUIETLY(vf_file_pwrite(vf_file_bypass(mapping->opened->file), mapping->stored + at,
                                      end - at, mapping->offset + (int64_t)at));
    if (first < end)
        vf_death_log(mapping->born, replay_store, mapping->start + first, mapping->stored + first,
                     end - first);
}

static void store_changes(const file_mapping *mapping, size_t at, size_t end) {
    size_t changed_from = at;
    for (; at < end; at += VF_SECTOR_SIZE) {
        const size_t piece = end - at < VF_SECTOR_SIZE ? end - at : VF_SECTOR_SIZE;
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
static void store_mapping(const file_mapping *mapping) {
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

/* ---- The list of mappings, and the calls that change one ---- */

/* Providers are called while the list is held, so the library's lock cannot guard it. */
static pthread_mutex_t mappings_mutex = PTHREAD_MUTEX_INITIALIZER;
static VF_ARRAY(file_mapping) mappings;
static atomic_bool has_ever_mapped;
static int cancel_state_before_lock;

static bool lock_mappings(void) {
    if (!has_ever_mapped) return false;
    pthread_mutex_lock(&mappings_mutex);
    cancel_state_before_lock = vf_hold_cancellation();
    return true;
}

static void unlock_mappings(void) {
    const int cancel_state = cancel_state_before_lock;
    pthread_mutex_unlock(&mappings_mutex);
    vf_restore_cancellation(&cancel_state);
}

#define EACH_MAPPING(each)                                                                    \
    for (file_mapping *each = mappings.items; each && each < mappings.items + mappings.count; \
         each++)

static bool is_of_file(const file_mapping *mapping, const vf_opened *opened, uint64_t id) {
    return mapping->id == id && mapping->opened->fs.impl == opened->fs.impl;
}

static bool overlaps(const file_mapping *mapping, const char *start, size_t size) {
    return (uintptr_t)start < (uintptr_t)mapping->start + mapping->size &&
           (uintptr_t)mapping->start < (uintptr_t)start + size;
}

bool vf_mappings_store(const vf_opened *opened) {
    if (!lock_mappings()) return false;
    const uint64_t id = vf_peek_at(opened).id;
    bool is_mapped = false;
    EACH_MAPPING(mapping) {
        if (!is_of_file(mapping, opened, id)) continue;
        store_mapping(mapping);
        is_mapped = true;
    }
    unlock_mappings();
    return is_mapped;
}

/* A death test's statement has stored these bytes. If its provider did not bring them to this
 * process's file, they count as changes that have yet to be stored. */
static void replay_store(void *address, const void *bytes, size_t size) {
    if (!lock_mappings()) return;
    vf_own_enter();
    EACH_MAPPING(mapping) {
        if (!mapping->stored || !overlaps(mapping, address, 1)) continue;
        const size_t at = (size_t)((char *)address - mapping->start);
        const int64_t start = mapping->offset + (int64_t)at;
        follow_file(mapping, start, start + (int64_t)size);
        if (at + size <= mapping->reached) memcpy(address, bytes, size);
    }
    vf_own_leave();
    unlock_mappings();
}

static void replay_reload(void *address, const void *bytes, size_t size) {
    (void)size;
    const int64_t *range = bytes;
    if (!lock_mappings()) return;
    vf_own_enter();
    EACH_MAPPING(mapping)
    if (overlaps(mapping, address, 1)) follow_file(mapping, range[0], range[1]);
    vf_own_leave();
    unlock_mappings();
}

void vf_mappings_reload(const vf_opened *opened, int64_t start, int64_t end) {
    if (!lock_mappings()) return;
    const uint64_t id = vf_peek_at(opened).id;
    const int64_t range[] = {start, end};
    EACH_MAPPING(mapping) {
        if (!is_of_file(mapping, opened, id)) continue;
        follow_file(mapping, start, end);
        vf_death_log(mapping->born, replay_reload, mapping->start, range, sizeof range);
    }
    unlock_mappings();
}

void vf_mappings_store_all(void) {
    if (!lock_mappings()) return;
    EACH_MAPPING(mapping) store_mapping(mapping);
    unlock_mappings();
}

/* The mutex may belong to a thread that the fork left behind, or to the code that is dying. */
__attribute__((destructor(101))) void vf_mappings_store_at_death(void) {
    if (!vf_death_depth() || !has_ever_mapped || vf_lock_depth > 0 ||
        pthread_mutex_trylock(&mappings_mutex) != 0)
        return;
    VF_HOLD_CANCELLATION;
    vf_own_enter();
    EACH_MAPPING(mapping) store_mapping(mapping);
    vf_own_leave();
    pthread_mutex_unlock(&mappings_mutex);
}

__attribute__((constructor)) static void prepare_mappings_for_death(void) {
    at_quick_exit(vf_mappings_store_at_death);
    vf_before_abrupt_end = vf_mappings_store_at_death;
}

vf_reply vf_mappings_sync(const vf_opened *opened) {
    vf_mappings_store_all();
    return vf_file_sync(opened->file);
}

static bool meets_mapping(const void *address, size_t size, bool is_shared) {
    if (!lock_mappings()) return false;
    bool meets = false;
    EACH_MAPPING(mapping)
    meets |= mapping->is_shared == is_shared && overlaps(mapping, address, size);
    unlock_mappings();
    return meets;
}

bool vf_mapping_holds(const void *address) { return meets_mapping(address, 1, true); }

static vf_opened *share_file(const file_mapping *mapping) {
    vf_lock_library();
    vf_opened_share(mapping->opened);
    vf_unlock_library();
    return mapping->opened;
}

/* The part of a mapping from `first` up to `end`, which are counted from its start. */
static file_mapping part_of(const file_mapping *whole, size_t first, size_t end) {
    file_mapping part = *whole;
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
        const file_mapping whole = *mapping;
        *mapping = mappings.items[--mappings.count];
        const uintptr_t base = (uintptr_t)whole.start, limit = (uintptr_t)start + size - base;
        const size_t first = (uintptr_t)start > base ? (uintptr_t)start - base : 0,
                     end = limit < whole.size ? limit : whole.size;
        store_mapping(&whole);
        if (whole.stored) munmap(whole.stored + first, end - first);
        if (first > 0 && share_file(&whole)) VF_PUSH(mappings, part_of(&whole, 0, first));
        if (end < whole.size && share_file(&whole))
            VF_PUSH(mappings, part_of(&whole, end, whole.size));
        return whole.opened;
    }
    return NULL;
}

vf_reply vf_serve_munmap(void *address, size_t size) {
    if (vf_lock_depth == 0) vf_forget_mapped_memory(address, whole_pages(size));
    while (size > 0 && (uintptr_t)address % (size_t)getpagesize() == 0 && lock_mappings()) {
        vf_opened *opened = cut_one(address, whole_pages(size));
        unlock_mappings();
        if (!opened) break;
        VF_QUIETLY(vf_opened_release(opened, 0));
    }
    return VF_PASS;
}

vf_reply vf_serve_msync(void *address, size_t size, int flags) {
    if (msync(address, size, flags) != 0 || !lock_mappings()) return VF_PASS;
    VF_ARRAY(vf_opened *) files = {0};
    EACH_MAPPING(mapping) {
        if (!mapping->is_shared || !overlaps(mapping, address, size)) continue;
        store_mapping(mapping);
        if (flags & MS_SYNC) VF_PUSH(files, share_file(mapping));
    }
    unlock_mappings();
    vf_reply error = 0;
    for (size_t i = 0; i < files.count; i++)
        error = vf_opened_release(files.items[i], error ? error : vf_mappings_sync(files.items[i]));
    vf_heap_free(files.items);
    return error;
}

/* Says whether a shared mapping has bytes in common with another, and one of the two can write. */
static bool clashes_with_another(const file_mapping *wanted) {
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

static vf_reply refuse_clash(void) {
    return vf_refuse_call(
        "two shared mappings of the same bytes would not see each other's changes");
}

/* The kernel's mremap takes no range that has both kinds of page. */
static bool add_missing_pages(file_mapping *mapping, size_t size, bool may_move) {
    char *end = mapping->start + mapping->size;
    char *added = map_missing_pages(end, size - mapping->size, mapping->protection, 0);
    if (added == end) return true;
    if (added != MAP_FAILED) munmap(added, size - mapping->size);
    char *moved = may_move ? map_missing_pages(NULL, size, mapping->protection, 0) : MAP_FAILED;
    if (moved == MAP_FAILED) return false;
    store_mapping(mapping);
    if (mapping->stored) madvise(mapping->stored, mapping->size, MADV_DONTNEED);
    munmap(mapping->start, mapping->size);
    mapping->start = moved, mapping->reached = 0, mapping->born = vf_death_depth();
    return true;
}

static vf_reply grow_mapping(file_mapping *mapping, size_t size, int flags) {
    file_mapping grown = *mapping;
    grown.size = size;
    if (clashes_with_another(&grown)) return refuse_clash();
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
    follow_file(mapping, 0, 0);
    return vf_reply_pointer(mapping->start);
}

static vf_reply remap_memory(void *address, size_t size, size_t new_size, int flags, void *target) {
    if (vf_lock_depth > 0 || !vf_forget_mapped_memory(address, size)) return VF_PASS;
    void *moved = mremap(address, size, new_size, flags, target);
    const vf_reply answer = moved == MAP_FAILED ? -errno : vf_reply_pointer(moved);
    vf_note_mapped_memory(answer < 0 ? address : moved, answer < 0 ? size : new_size);
    return answer;
}

vf_reply vf_serve_mremap(void *address, size_t size, size_t new_size, int flags, void *target) {
    size = whole_pages(size), new_size = whole_pages(new_size);
    const bool is_private = meets_mapping(address, size, false);
    if (new_size > size && is_private)
        return vf_refuse_call("a private mapping of a redirected file cannot grow; map it again");
    if (!is_private && !vf_mapping_holds(address))
        return remap_memory(address, size, new_size, flags, target);
    if (new_size == 0 || (uintptr_t)address % (size_t)getpagesize()) return -EINVAL;
    if (flags & ~MREMAP_MAYMOVE) return vf_refuse_call("only the flag MREMAP_MAYMOVE is covered");
    if (new_size <= size) {
        char *rest = (char *)address + new_size;
        vf_serve_munmap(rest, size - new_size);
        if (new_size < size) munmap(rest, size - new_size);
        return vf_reply_pointer(address);
    }
    if (vf_fault("fs.mmap")) return -ENOMEM;
    lock_mappings();
    file_mapping *whole = NULL;
    EACH_MAPPING(mapping) if (mapping->start == address && mapping->size == size) whole = mapping;
    const vf_reply answer = whole ? grow_mapping(whole, new_size, flags)
                                  : vf_refuse_call("only the whole of a shared mapping can grow");
    unlock_mappings();
    return answer;
}

/* The kernel would read a dropped page from its file again, but a dropped copy turns to zeros. */
vf_reply vf_serve_madvise(void *address, size_t size, int advice) {
    if (advice != MADV_DONTNEED || (uintptr_t)address % (size_t)getpagesize() || !lock_mappings())
        return VF_PASS;
    bool is_copy = false, may_differ = false;
    EACH_MAPPING(mapping) {
        if (!overlaps(mapping, address, size)) continue;
        is_copy = true;
        may_differ |= !mapping->is_shared && (mapping->protection & PROT_WRITE);
    }
    unlock_mappings();
    if (may_differ)
        return vf_refuse_call(
            "a private mapping of a redirected file cannot drop its changes; map it again");
    return is_copy ? 0 : VF_PASS;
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

/* ---- mmap ---- */

static vf_reply check_mapping(const file_mapping *wanted) {
    const int flags = wanted->opened->flags, access = vf_access_mode(flags);
    const bool writes_file = wanted->is_shared && (wanted->protection & PROT_WRITE);
    if (wanted->size == 0 || wanted->offset < 0 || wanted->offset % getpagesize()) return -EINVAL;
    if (wanted->size > (uint64_t)(INT64_MAX - wanted->offset)) return -EOVERFLOW;
    if (access == O_WRONLY || (writes_file && access != O_RDWR)) return -EACCES;
    if (vf_peek_at(wanted->opened).type != VF_REGULAR_FILE) return -ENODEV;
    if (writes_file && (flags & O_APPEND))
        return vf_refuse_call("a file that appends cannot have a shared, writable mapping");
    if (wanted->is_shared && lock_mappings()) {
        const bool clashes = clashes_with_another(wanted);
        unlock_mappings();
        if (clashes) return refuse_clash();
    }
    return vf_fault("fs.mmap") ? -ENOMEM : 0;
}

static vf_reply map_opened(vf_opened *opened, file_mapping mapping, void *address, int flags) {
    enum { COPY = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE };
    mapping.is_shared = flags & MAP_SHARED;
    mapping.opened = opened;
    mapping.born = vf_death_depth();
    mapping.id = vf_peek_at(opened).id;
    const vf_reply error = check_mapping(&mapping);
    if (error) return error;
    mapping.start = map_missing_pages(address, mapping.size, mapping.protection,
                                      flags & (MAP_FIXED | MAP_FIXED_NOREPLACE));
    if (mapping.start == MAP_FAILED) return -errno;
    if (mapping.is_shared && (mapping.protection & PROT_WRITE))
        mapping.stored = mmap(NULL, mapping.size, PROT_READ | PROT_WRITE, COPY, -1, 0);
    if (mapping.stored == MAP_FAILED) return munmap(mapping.start, mapping.size), -ENOMEM;
    vf_mappings_store(mapping.opened);
    follow_file(&mapping, 0, 0);
    share_file(&mapping);
    has_ever_mapped = true;
    lock_mappings();
    VF_PUSH(mappings, mapping);
    unlock_mappings();
    return vf_reply_pointer(mapping.start);
}

static vf_reply map_memory(void *address, size_t size, int protection, int flags) {
    void *start = mmap(address, size, protection, flags, -1, 0);
    if (start == MAP_FAILED) return -errno;
    vf_note_mapped_memory(start, whole_pages(size));
    return vf_reply_pointer(start);
}

vf_reply vf_serve_mmap(void *address, size_t size, int protection, int flags, int fd,
                       int64_t offset) {
    if (flags & MAP_FIXED) vf_serve_munmap(address, size);
    const file_mapping wanted = {
        .size = whole_pages(size), .offset = offset, .protection = protection};
    vf_reply answer = VF_WITH_FILE(opened, flags & MAP_ANONYMOUS ? -1 : fd,
                                   map_opened(opened, wanted, address, flags));
    if (answer == VF_PASS && (flags & MAP_SHARED) && vf_redirect_is_on) vf_shares_memory = true;
    if ((flags & MAP_ANONYMOUS) && offset == 0 && vf_lock_depth == 0)
        answer = map_memory(address, size, protection, flags);
    if (answer == VF_PASS || answer >= 0) return answer;
    errno = (int)-answer;
    return VF_MINUS_ONE;
}
