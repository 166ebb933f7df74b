/* The engine's memory: blocks, the arenas that are made of them, and the matchers of a statement.
 */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

#include "base/heap.h"
#include "mock/engine.h"
#include "port/checkers.h"
#include "port/port.h"

/* Sizes are powers of two. Blocks up to a slab's size are cut from slabs and kept for good. A few
 * larger ones are kept too, since fresh pages would double the cost of a call. */
enum {
    SMALLEST_BLOCK = 64,
    SLAB_SIZE = VF_SMALL_MEMORY ? 0 : 128 << 10,
    LARGEST_KEPT_BLOCK = 8 << 20,
    MOST_LARGE_BLOCKS_KEPT = 8,
    BLOCK_CLASSES = VF_SMALL_MEMORY ? 1 : 24,
    COPY_GUARD_SIZE = 64,
    QUARANTINE_SIZE = 32 << 20,
    FIRST_CHUNK = VF_SMALL_MEMORY ? 256 : 1024,
    LARGEST_CHUNK = VF_SMALL_MEMORY ? 1024 : 64 << 10
};

typedef struct spare_block {
    struct spare_block *next;
    size_t rank; /* 1 for the last in its list */
} spare_block;

typedef struct pinned_block {
    struct pinned_block *next;
    void (*release)(void *what, size_t size);
    void *what;
    size_t size;
} pinned_block;

typedef struct vf_arena_chunk {
    struct vf_arena_chunk *older;
    size_t size;
} vf_arena_chunk;

/* This stands at the start of a block in quarantine, whose other bytes are forbidden. */
typedef struct quarantined {
    struct quarantined *newer;
    size_t size;
} quarantined;

size_t vf_guard_size;

static struct {
    quarantined *oldest, *newest;
    size_t size;
} quarantine;

static spare_block *spare_blocks[BLOCK_CLASSES];
static char *slab;
static size_t slab_room, pin_count;
static pinned_block *pinned_blocks;

/* ---- Blocks ---- */

static int block_class(size_t size) {
    return (int)(sizeof(long long) * CHAR_BIT) - __builtin_clzll((size - 1) | (SMALLEST_BLOCK - 1));
}

size_t vf_block_size_for(size_t size) { return (size_t)1 << block_class(size); }

static spare_block **spare_list(size_t size) {
    return !VF_SMALL_MEMORY && size <= LARGEST_KEPT_BLOCK ? &spare_blocks[block_class(size)] : NULL;
}

static void *take_pages(size_t size) {
    if (!slab && vf_checkers_guard_memory()) vf_guard_size = COPY_GUARD_SIZE;
    return vf_heap_or_abort(vf_pages_new(size), size);
}

void *vf_block_take(size_t size) {
    size = vf_block_size_for(size);
    spare_block **list = spare_list(size);
    spare_block *spare = list ? *list : NULL;
    if (spare) {
        *list = spare->next;
        return spare;
    }
    if (size > SLAB_SIZE / 2) return take_pages(size);
    if (size > slab_room) slab = take_pages(slab_room = SLAB_SIZE);
    slab_room -= size;
    slab += size;
    return slab - size;
}

void *vf_block_take_zeroed(size_t size) { return memset(vf_block_take(size), 0, size); }

static void make_spare(void *block, size_t size) {
    spare_block **list = spare_list(size);
    const size_t rank = list && *list ? (*list)->rank + 1 : 1;
    if (!list || (size > SLAB_SIZE / 2 && rank > MOST_LARGE_BLOCKS_KEPT)) {
        vf_pages_free(block, size);
        return;
    }
    *(spare_block *)block = (spare_block){*list, rank};
    *list = block;
}

static void hold_in_quarantine(quarantined *block, size_t size) {
    *block = (quarantined){NULL, size};
    vf_checkers_forbid(block + 1, size - sizeof *block);
    *(quarantine.oldest ? &quarantine.newest->newer : &quarantine.oldest) = block;
    quarantine.newest = block;
    for (quarantine.size += size; quarantine.size - size > QUARANTINE_SIZE;) {
        quarantined *oldest = quarantine.oldest;
        quarantine.oldest = oldest->newer;
        quarantine.size -= oldest->size;
        vf_checkers_allow(oldest, oldest->size);
        make_spare(oldest, oldest->size);
    }
}

static void release_block(void *block, size_t size) {
    if (!VF_SMALL_MEMORY && vf_guard_size)
        hold_in_quarantine(block, size);
    else
        make_spare(block, size);
}

void vf_block_give(void *block, size_t size) {
    vf_when_unpinned(release_block, block, vf_block_size_for(size));
}

/* ---- Running the user's code ---- */

VF_THREAD_LOCAL bool vf_is_in_engine;
VF_THREAD_LOCAL void (*_Atomic vf_after_leaving)(void);
vf_closure_hooks vf_closures;

extern inline void vf_engine_enter(void), vf_engine_leave(void);

int vf_engine_pause(void) {
    pin_count++;
    vf_engine_leave();
    return errno;
}

void vf_engine_resume(int saved_errno) {
    vf_engine_enter();
    pin_count -= pin_count > 0;
    errno = saved_errno;
}

void vf_when_unpinned(void (*release)(void *what, size_t size), void *what, size_t size) {
    if (!pin_count) {
        release(what, size);
        return;
    }
    pinned_block *pinned = vf_block_take(sizeof *pinned);
    *pinned = (pinned_block){pinned_blocks, release, what, size};
    pinned_blocks = pinned;
}

void vf_blocks_unpin_all(void) { pin_count = 0; }

void vf_blocks_settle(void) {
    while (pinned_blocks && !pin_count) {
        pinned_block *pinned = pinned_blocks;
        pinned_blocks = pinned->next;
        pinned->release(pinned->what, pinned->size);
        vf_block_give(pinned, sizeof *pinned);
    }
}

/* ---- Arenas ---- */

void vf_arena_extend(vf_arena *arena, size_t size) {
    const size_t last = arena->newest ? arena->newest->size : FIRST_CHUNK / 2;
    const size_t usual = last < LARGEST_CHUNK / 2 ? last * 2 : LARGEST_CHUNK;
    size += sizeof(vf_arena_chunk);
    size = size < usual ? usual : vf_block_size_for(size);
    vf_arena_chunk *chunk = vf_block_take(size);
    *chunk = (vf_arena_chunk){arena->newest, size};
    *arena = (vf_arena){(char *)(chunk + 1), size - sizeof *chunk, chunk};
}

void vf_arena_clear(vf_arena *arena) {
    for (vf_arena_chunk *chunk = arena->newest, *older = NULL; chunk; chunk = older) {
        older = chunk->older;
        vf_block_give(chunk, chunk->size);
    }
    *arena = (vf_arena){0};
}

void *vf_arena_take_zeroed(vf_arena *arena, size_t size) {
    return memset(vf_arena_take(arena, size, _Alignof(max_align_t)), 0, size);
}

char *vf_arena_copy(vf_arena *arena, const void *bytes, size_t size) {
    char *copy = vf_arena_take(arena, size + 1, _Alignof(max_align_t));
    if (size) memcpy(copy, bytes, size);
    copy[size] = '\0';
    return copy;
}

void *vf_entry_for_key(vf_table *table, size_t key, size_t size, vf_arena *memory) {
    vf_entry *entry = vf_table_find(table, key, NULL);
    if (entry) return entry;
    const size_t buckets = vf_table_buckets_wanted(table);
    if (buckets)
        vf_table_rehash(table, vf_arena_take_zeroed(memory, buckets * sizeof(vf_entry *)), buckets);
    entry = vf_arena_take_zeroed(memory, size);
    vf_table_insert(table, entry, key);
    return entry;
}

/* ---- Statements ---- */

typedef struct pending_release {
    struct pending_release *next;
    void (*release)(void *context);
    void *context;
} pending_release;

/* A statement that is left by a jump stays open until its test ends, which only keeps its matchers
 * longer. */
static VF_THREAD_LOCAL struct {
    unsigned depth;
    uint64_t scope_serial;
    uintptr_t number;
    vf_arena memory;
    pending_release *releases;
} statement;

static uintptr_t statements_begun;

static bool is_in_statement(void) {
    return statement.depth && statement.scope_serial == vf_scope_serial;
}

void vf_detail_begin_statement(void) {
    vf_lock_library();
    if (!is_in_statement()) {
        statement.depth = 0;
        statement.scope_serial = vf_scope_serial;
        statement.number = ++statements_begun;
    }
    statement.depth++;
    vf_unlock_library();
}

void *vf_matcher_memory(size_t size) {
    if (!is_in_statement()) return vf_alloc(size);
    vf_engine_enter();
    void *memory = vf_arena_take_zeroed(&statement.memory, size);
    vf_engine_leave();
    return memory;
}

/* A matcher that has `ops` has no other use for `plain`, so that holds its statement's number. */
vf_matcher vf_matcher_with_memory(vf_matcher matcher) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is only compared
    if (is_in_statement()) matcher.plain = (const void *)statement.number;
    return matcher;
}

bool vf_matcher_has_gone(const vf_matcher *matcher) {
    return matcher->plain && matcher->ops && (uintptr_t)matcher->plain != statement.number;
}

void vf_when_matchers_go(void (*release)(void *context), void *context) {
    if (!is_in_statement()) {
        vf_at_teardown(release, context);
        return;
    }
    pending_release *pending = vf_matcher_memory(sizeof *pending);
    *pending = (pending_release){statement.releases, release, context};
    statement.releases = pending;
}

/* A release may run a destructor that has statements of its own. */
void vf_end_statement(void) {
    if (!is_in_statement() || --statement.depth || !statement.memory.newest) return;
    vf_arena memory = statement.memory;
    const pending_release *pending = statement.releases;
    statement.memory = (vf_arena){0};
    statement.releases = NULL;
    for (; pending; pending = pending->next) {
        vf_engine_leave();
        pending->release(pending->context);
        vf_engine_enter();
    }
    vf_arena_clear(&memory);
}
