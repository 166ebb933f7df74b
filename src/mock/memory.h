/* The engine's own memory. It never comes from malloc, which a signal handler's call may have
 * interrupted, and freed blocks are kept for the next mock. Hold the lock. */
#ifndef VFAKE_MOCK_MEMORY_H
#define VFAKE_MOCK_MEMORY_H

#include <vfake/containers/table.h>

/* Under ASan or memcheck, how many forbidden bytes stand on each side of a copy in a history. A
 * block that is given back is then forbidden too, and is not used again for a long time. Otherwise
 * it is 0. The first vf_block_take sets it. */
extern size_t vf_guard_size;

/* The size of the block that vf_block_take gives for a request. */
size_t vf_block_size_for(size_t size);

/* Uninitialised, aligned as malloc's, and never NULL. */
void *vf_block_take(size_t size);
void *vf_block_take_zeroed(size_t size);
void vf_block_give(void *block, size_t size);

/* While vf_engine_pause lets the user's code run, the engine still has pointers to stubs and
 * recorded calls, so it *pins* all blocks. Those that are given back meanwhile stay untouched until
 * this function finds no pin. */
void vf_blocks_settle(void);

/* Calls release(what, size) at once, or else from the vf_blocks_settle that finds no pin. */
void vf_when_unpinned(void (*release)(void *what, size_t size), void *what, size_t size);

/* Drops the pins of user code that was left by a jump. */
void vf_blocks_unpin_all(void);

/* Memory that never moves, and is freed all at once. A zeroed arena is empty. */
typedef struct vf_arena {
    char *next;
    size_t room;
    struct vf_arena_chunk *newest;
} vf_arena;

void vf_arena_extend(vf_arena *arena, size_t size);
void vf_arena_clear(vf_arena *arena);

/* Uninitialised. The alignment is a power of two. */
static inline void *vf_arena_take(vf_arena *arena, size_t size, size_t alignment) {
    if (arena->room < size + alignment) vf_arena_extend(arena, size + alignment);
    const size_t padding = -(uintptr_t)arena->next & (alignment - 1);
    char *start = arena->next + padding;
    arena->next = start + size;
    arena->room -= padding + size;
    return start;
}

#define VF_ARENA_NEW(arena, type) ((type *)vf_arena_take(arena, sizeof(type), _Alignof(type)))

/* Aligned for any type. */
void *vf_arena_take_zeroed(vf_arena *arena, size_t size);

/* A copy that is aligned for any type, with a NUL byte after it. */
char *vf_arena_copy(vf_arena *arena, const void *bytes, size_t size);

/* The table's entry for the key. A new one is the start of `size` zeroed bytes from the arena. */
void *vf_entry_for_key(vf_table *table, size_t key, size_t size, vf_arena *memory);

/* No two addresses have the same key, so an entry need not hold its address. */
static inline size_t vf_key_of_address(const void *address) {
    const uintptr_t bits = (uintptr_t)address;
    return bits ^ bits >> 4 ^ bits >> 13;
}

#endif
