#include "mock/memory.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mock/tails.h"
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
    void *block;
    size_t size;
} pinned_block;

typedef struct vf_arena_chunk {
    struct vf_arena_chunk *older;
    size_t size;
} vf_arena_chunk;

/* It stands at the start of a block in quarantine, whose other bytes are forbidden. */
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

static int block_class(size_t size) {
    return (int)(sizeof(long long) * CHAR_BIT) - __builtin_clzll((size - 1) | (SMALLEST_BLOCK - 1));
}

size_t vf_block_size_for(size_t size) { return (size_t)1 << block_class(size); }

static spare_block **spare_list(size_t size) {
    return !VF_SMALL_MEMORY && size <= LARGEST_KEPT_BLOCK ? &spare_blocks[block_class(size)] : NULL;
}

static void *take_pages(size_t size) {
    if (!slab && vf_checkers_guard_memory()) vf_guard_size = COPY_GUARD_SIZE;
    void *pages = vf_pages_new(size);
    if (pages) return pages;
    fputs("vfake: out of memory\n", stderr);
    abort();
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

void vf_block_give(void *block, size_t size) {
    if (pin_count) {
        pinned_block *pinned = vf_block_take(sizeof *pinned);
        *pinned = (pinned_block){pinned_blocks, block, size};
        pinned_blocks = pinned;
        return;
    }
    size = vf_block_size_for(size);
    if (!VF_SMALL_MEMORY && vf_all_histories.shared_count) vf_forget_tails_in(block, size);
    if (!VF_SMALL_MEMORY && vf_guard_size)
        hold_in_quarantine(block, size);
    else
        make_spare(block, size);
}

void vf_blocks_pin(void) { pin_count++; }

void vf_blocks_unpin(void) { pin_count -= pin_count > 0; }

void vf_blocks_unpin_all(void) { pin_count = 0; }

void vf_blocks_settle(void) {
    while (pinned_blocks && !pin_count) {
        pinned_block *pinned = pinned_blocks;
        pinned_blocks = pinned->next;
        vf_block_give(pinned->block, pinned->size);
        vf_block_give(pinned, sizeof *pinned);
    }
}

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
