/* Finding the blocks that a global or a live thread still reaches. Any aligned word that holds an
 * address inside a block counts as a pointer to it. The other threads are stopped meanwhile, so the
 * search takes its memory from the kernel. */
#include <limits.h>
#include <link.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include <vfake/check/containers.h>

#include "port/port.h"
#include "redirect/entry/ledger.h"
#include "scope/scope.h"

/* TSan does not know that the threads which write the ledger are stopped. */
#define WHILE_STOPPED __attribute__((no_sanitize("thread"), noinline))

enum { PAGE = 4096 };

typedef struct {
    uintptr_t start;
    size_t size;
    bool is_thread_local; /* `start` is then this thread's copy */
} segment;

/* Memory that the program has mapped for itself. */
typedef struct region {
    uintptr_t start, end;
    bool is_reached;
    const struct region *next_unread;
} region;

typedef struct {
    VF_ARRAY(segment) segments;
    VF_ARRAY(region) regions; /* the highest first */
    vf_stopped_threads threads;
    vf_range own_stack, own_signal_stack;
    const region *unread_region;
    vf_settled_block *blocks; /* by address */
    size_t block_count;
    const vf_settled_block **unread;
    size_t unread_count;
    void *fake_stack; /* ASan's, of the thread that is being read */
    pid_t process;
} trace;

/* ---- Listing the regions ---- */

/* The highest comes first, so a new mapping, which is mostly the lowest, goes at the end. */
static VF_ARRAY(region) mapped_regions;

/* Gives the index of the first region that starts below the address, or else their count. */
static size_t first_region_below(const region *regions, size_t count, uintptr_t address) {
    size_t first = 0;
    while (first < count) {
        const size_t middle = first + (count - first) / 2;
        if (regions[middle].start < address)
            count = middle;
        else
            first = middle + 1;
    }
    return first;
}

void vf_note_mapped_memory(const void *start, size_t size) {
    const region added = {(uintptr_t)start, .end = (uintptr_t)start + size};
    vf_lock_library();
    vf_forget_mapped_memory(start, size);
    const size_t at = first_region_below(mapped_regions.items, mapped_regions.count, added.start);
    VF_PUSH(mapped_regions, added);
    region *place = &mapped_regions.items[at];
    memmove(place + 1, place, (mapped_regions.count - 1 - at) * sizeof *place);
    *place = added;
    vf_unlock_library();
}

bool vf_forget_mapped_memory(const void *start, size_t size) {
    const uintptr_t first = (uintptr_t)start, end = first + size;
    vf_lock_library();
    const size_t at = first_region_below(mapped_regions.items, mapped_regions.count, end);
    size_t past = at;
    while (past < mapped_regions.count && mapped_regions.items[past].end > first) past++;
    if (past > at) {
        region *place = &mapped_regions.items[at];
        const uintptr_t highest = place->end, lowest = mapped_regions.items[past - 1].start;
        memmove(place, place + (past - at), (mapped_regions.count - past) * sizeof *place);
        mapped_regions.count -= past - at;
        if (highest > end) vf_note_mapped_memory(vf_handle_to_pointer(end), highest - end);
        if (lowest < first) vf_note_mapped_memory(vf_handle_to_pointer(lowest), first - lowest);
    }
    vf_unlock_library();
    return past > at;
}

static void list_regions(trace *self) {
    vf_lock_library();
    for (size_t i = 0; i < mapped_regions.count; i++)
        VF_PUSH(self->regions, mapped_regions.items[i]);
    vf_unlock_library();
}

/* ---- Listing the blocks ---- */

static void *take_search_pages(size_t size) {
    void *pages = vf_pages_new(size);
    if (pages) return pages;
    vf_resume_other_threads();
    fputs("vfake: the redirect has no memory left to look for leaks\n", stderr);
    abort();
}

/* Gives how many blocks the leaf has, up to `room`, and stores them unless `out` is NULL. */
WHILE_STOPPED static size_t list_leaf(const vf_ledger_leaf *leaf, vf_settled_block *out,
                                      size_t room) {
    typedef uint64_t __attribute__((may_alias, aligned(1))) eight_states;
    size_t count = 0;
    for (size_t first = 0; first < VF_LEAF_CELLS; first += 32) {
        const eight_states *run = (const void *)&leaf->states[first];
        if (!(run[0] | run[1] | run[2] | run[3])) continue;
        for (size_t cell = first; cell < first + 32 && count < room; cell++) {
            const unsigned char state = leaf->states[cell];
            if (state != VF_BLOCK_REAL && state < VF_BLOCK_KEPT) continue;
            char *start = vf_handle_to_pointer(leaf->start + (cell << VF_GRAIN_BITS));
            if (out) out[count] = (vf_settled_block){start, state, false};
            count++;
        }
    }
    return count;
}

typedef struct {
    const vf_ledger_leaf *leaf;
    uintptr_t start;
} listed_leaf;

/* Gives the size of the pages that `blocks` starts. qsort would call malloc. */
WHILE_STOPPED static size_t list_blocks(trace *self) {
    const vf_ledger_leaf *newest = vf_newest_leaf;
    size_t room = 1, leaf_count = 0;
    for (const vf_ledger_leaf *leaf = newest; leaf; leaf = leaf->older, leaf_count++)
        room += list_leaf(leaf, NULL, SIZE_MAX);
    const size_t size =
        room * (sizeof *self->blocks + sizeof *self->unread) + leaf_count * sizeof(listed_leaf);
    self->blocks = take_search_pages(size);
    self->unread = (void *)(self->blocks + room);
    listed_leaf *leaves = (void *)(self->unread + room);

    leaf_count = 0;
    for (const vf_ledger_leaf *leaf = newest; leaf; leaf = leaf->older) {
        size_t at = leaf_count++;
        for (; at > 0 && leaves[at - 1].start > leaf->start; at--) leaves[at] = leaves[at - 1];
        leaves[at] = (listed_leaf){leaf, leaf->start};
    }
    for (size_t i = 0; i < leaf_count; i++)
        self->block_count +=
            list_leaf(leaves[i].leaf, self->blocks + self->block_count, room - self->block_count);
    return size;
}

/* ---- Following pointers ---- */

__attribute__((weak)) int __sanitizer_get_ownership(const volatile void *block);
__attribute__((weak)) void *__asan_addr_is_in_fake_stack(void *fake_stack, void *address,
                                                         void **start, void **end);

/* While a sanitizer starts, it hands out blocks that it later denies. */
static size_t size_of(const vf_settled_block *block) {
    const bool is_denied = block->state == VF_BLOCK_REAL && __sanitizer_get_ownership &&
                           !__sanitizer_get_ownership(block->start);
    return is_denied ? 0 : vf_usable_size(block->start);
}

/* The last block that starts at the address or before it, or NULL. */
static vf_settled_block *block_before(const trace *self, uintptr_t address) {
    if (self->block_count == 0 || address < (uintptr_t)self->blocks->start) return NULL;
    size_t after = 0;
    for (size_t end = self->block_count; after < end;) {
        const size_t middle = after + (end - after) / 2;
        if ((uintptr_t)self->blocks[middle].start <= address)
            after = middle + 1;
        else
            end = middle;
    }
    return &self->blocks[after - 1];
}

static bool block_holds(const vf_settled_block *block, uintptr_t address) {
    const size_t offset = block ? address - (uintptr_t)block->start : 0;
    return block && (offset == 0 || offset < size_of(block));
}

static void follow_into_region(trace *self, uintptr_t address) {
    const size_t at = first_region_below(self->regions.items, self->regions.count, address + 1);
    region *found = at < self->regions.count ? &self->regions.items[at] : NULL;
    if (!found || address >= found->end || found->is_reached) return;
    found->is_reached = true;
    found->next_unread = self->unread_region;
    self->unread_region = found;
}

static void follow(trace *self, uintptr_t address) {
    if (self->regions.count) follow_into_region(self, address);
    vf_settled_block *block = block_before(self, address);
    if (!block || block->is_reached || !block_holds(block, address)) return;
    block->is_reached = true;
    self->unread[self->unread_count++] = block;
}

static void blank_range(uintptr_t *words, uintptr_t start, size_t size, vf_range dead) {
    const uintptr_t first = dead.start > start ? dead.start : start;
    const uintptr_t end = dead.end < start + size ? dead.end : start + size;
    if (first < end) memset((char *)words + (first - start), 0, end - first);
}

/* What a thread last waited on is kept only for the report of a deadlock. */
static vf_range last_wait_of(uintptr_t descriptor) {
    const uintptr_t start = (uintptr_t)&vf_last_real_wait + descriptor - (uintptr_t)pthread_self();
    return (vf_range){start, descriptor ? start + sizeof vf_last_real_wait : start};
}

/* A stack may lie in a global, a block or a mapping. Its unused part has only stale words. */
static void blank_stale_words(const trace *self, uintptr_t *words, uintptr_t start, size_t size) {
    blank_range(words, start, size, last_wait_of((uintptr_t)pthread_self()));
    blank_range(words, start, size, self->own_stack);
    blank_range(words, start, size, self->own_signal_stack);
    for (size_t i = 0; i < self->threads.count; i++) {
        blank_range(words, start, size, self->threads.items[i].unused_stack);
        blank_range(words, start, size, self->threads.items[i].unused_signal_stack);
        blank_range(words, start, size, last_wait_of(self->threads.items[i].descriptor));
    }
}

/* The kernel makes the copy, so that no memory checker objects to red zones, to padding that was
 * never written, or to what another thread wrote. Gives whether all of it could be read. */
static bool read_words(trace *self, uintptr_t start, size_t size,
                       void (*visit)(trace *self, uintptr_t word)) {
    uintptr_t words[1024];
    const uintptr_t end = start + size;
    bool is_readable = true;
    start += -start % sizeof *words;
    for (; start < end; start += sizeof words) {
        const size_t wanted = end - start < sizeof words ? end - start : sizeof words;
        const ssize_t count =
            process_vm_readv(self->process, &(struct iovec){words, wanted}, 1,
                             &(struct iovec){vf_handle_to_pointer(start), wanted}, 1, 0);
        if (count < 0 && errno == EFAULT) {
            is_readable = false;
            continue;
        }
        if (count < 0) memcpy(words, vf_handle_to_pointer(start), wanted);
        blank_stale_words(self, words, start, wanted);
        for (size_t i = 0; i < (count < 0 ? wanted : (size_t)count) / sizeof *words; i++)
            if (words[i]) visit(self, words[i]);
    }
    return is_readable;
}

/* An arena may reserve many gigabytes, so only the pages that are in memory are read. */
static void read_region(trace *self, const region *mapped) {
    unsigned char is_resident[1024];
    const size_t page = (size_t)getpagesize();
    for (uintptr_t at = mapped->start - mapped->start % page; at < mapped->end;) {
        size_t count = (mapped->end - at + page - 1) / page;
        if (count > sizeof is_resident) count = sizeof is_resident;
        if (mincore(vf_handle_to_pointer(at), count * page, is_resident) != 0) return;
        for (size_t i = 0; i < count; i++, at += page)
            if (is_resident[i] & 1) read_words(self, at, page, follow);
    }
}

static void read_what_is_reached(trace *self) {
    while (self->unread_count > 0 || self->unread_region) {
        const region *mapped = self->unread_region;
        if (mapped) {
            self->unread_region = mapped->next_unread;
            read_region(self, mapped);
        } else {
            const vf_settled_block *block = self->unread[--self->unread_count];
            read_words(self, (uintptr_t)block->start, size_of(block), follow);
        }
    }
}

/* ---- Where the search starts ---- */

static int list_segments(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    trace *self = context;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &object->dlpi_phdr[i];
        if (header->p_type == PT_LOAD && (header->p_flags & PF_W))
            VF_PUSH(self->segments,
                    (segment){object->dlpi_addr + header->p_vaddr, header->p_memsz, false});
        if (header->p_type == PT_TLS && object->dlpi_tls_data)
            VF_PUSH(self->segments,
                    (segment){(uintptr_t)object->dlpi_tls_data, header->p_memsz, true});
    }
    return 0;
}

/* strtok keeps a pointer into the last text that it cut, which would hide a leak of that text. */
static void forget_last_token(void) {
    static char nothing[1];
    char *volatile none = strtok(nothing, " ");
    (void)none;
}

/* musl has no table of keys until the first one is made. */
static void make_table_of_keys(void) {
    pthread_key_t key;
    if (pthread_key_create(&key, NULL) == 0) pthread_key_delete(key);
}

/* This thread's stack is left out, since the test's functions have returned. */
static void read_globals_and_this_thread(trace *self) {
    stack_t for_signals;
    const uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    if (here < vf_given_stack.end) self->own_stack = (vf_range){vf_given_stack.start, here};
    if (sigaltstack(NULL, &for_signals) == 0 && !(for_signals.ss_flags & SS_DISABLE))
        self->own_signal_stack = vf_range_at(for_signals.ss_sp, for_signals.ss_size);
    follow(self, self->own_signal_stack.start);
    for (size_t i = 0; i < self->segments.count; i++)
        read_words(self, self->segments.items[i].start, self->segments.items[i].size, follow);
    for (pthread_key_t key = 0; key < PTHREAD_KEYS_MAX; key++)
        follow(self, (uintptr_t)pthread_getspecific(key));
}

static void follow_from_stack(trace *self, uintptr_t word) {
    follow(self, word);
    void *start = NULL, *end = NULL;
    if (self->fake_stack &&
        __asan_addr_is_in_fake_stack(self->fake_stack, vf_handle_to_pointer(word), &start, &end))
        read_words(self, (uintptr_t)start, (uintptr_t)end - (uintptr_t)start, follow);
}

/* It reads downwards, so that the guard page ends it if the thread is on a coroutine's stack. */
static void read_stack(trace *self, uintptr_t lowest, uintptr_t top) {
    if (lowest > top) lowest = 0;
    for (uintptr_t start; top > lowest; top = start) {
        start = (top - 1) & ~(uintptr_t)(PAGE - 1);
        if (start < lowest) start = lowest;
        if (!read_words(self, start, top - start, follow_from_stack)) return;
    }
}

/* libc's descriptor of a thread has its keys' values, and leads to the thread-local data that libc
 * has allocated for it. The rest of that data is at the same distance from every descriptor. The
 * descriptor stands in the last page of a stack that libc made. */
static void read_other_thread(trace *self, const vf_stopped_thread *thread) {
    const bool is_first = thread->id == self->process;
    self->fake_stack = thread->fake_stack;
    read_words(self, (uintptr_t)thread->registers, sizeof thread->registers, follow_from_stack);
    const uintptr_t top = is_first ? getauxval(AT_RANDOM) : thread->descriptor;
    read_stack(self, thread->stack, thread->given_stack.end ? thread->given_stack.end : top);
    const vf_range for_signals = thread->signal_stack;
    const uintptr_t in_handlers = thread->unused_signal_stack.end;
    follow(self, for_signals.start);
    read_words(self, in_handlers, for_signals.end - in_handlers, follow_from_stack);
    read_words(self, thread->descriptor, is_first ? PAGE : -thread->descriptor % PAGE, follow);
    const uintptr_t distance = thread->descriptor - (uintptr_t)pthread_self();
    for (size_t i = 0; i < self->segments.count; i++) {
        const segment *data = &self->segments.items[i];
        if (data->is_thread_local && !block_holds(block_before(self, data->start), data->start))
            read_words(self, data->start + distance, data->size, follow);
    }
}

WHILE_STOPPED static void update_ledger(const trace *self) {
    for (size_t i = 0; i < self->block_count; i++) {
        const vf_settled_block *block = &self->blocks[i];
        if (block->state >= VF_FIRST_OWNER)
            *vf_ledger_state(block->start) = block->is_reached ? VF_BLOCK_KEPT : VF_BLOCK_LOST;
    }
}

void vf_settle_blocks(void (*tell)(vf_settled_block block)) {
    trace self = {.process = getpid()};
    forget_last_token();
    make_table_of_keys();
    dl_iterate_phdr(list_segments, &self);
    list_regions(&self);

    const vf_stopped_threads threads = self.threads = vf_stop_other_threads();
    const size_t size = list_blocks(&self);
    read_globals_and_this_thread(&self);
    for (size_t i = 0; i < threads.count; i++)
        if (threads.items[i].descriptor) read_other_thread(&self, &threads.items[i]);
    read_what_is_reached(&self);
    update_ledger(&self);
    vf_resume_other_threads();

    for (size_t i = 0; i < self.block_count; i++)
        if (self.blocks[i].state >= VF_FIRST_OWNER) tell(self.blocks[i]);
    vf_pages_free(self.blocks, size);
    vf_heap_free(self.segments.items);
    vf_heap_free(self.regions.items);
}
