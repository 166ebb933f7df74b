/* Memory that is freed all at once, and that never moves. */
#ifndef VFAKE_MOCK_ARENA_H
#define VFAKE_MOCK_ARENA_H

#include <stddef.h>
#include <stdint.h>

typedef struct vf_arena {
    char *next, *end;
    struct vf_arena_chunk *newest;
} vf_arena;

void vf_arena_extend(vf_arena *arena, size_t size);
void vf_arena_free(const vf_arena *arena);

/* Uninitialised. The alignment is a power of two. */
static inline void *vf_arena_take(vf_arena *arena, size_t size, size_t alignment) {
    const size_t room = (size_t)(arena->end - arena->next);
    if (room < alignment || room - alignment < size) vf_arena_extend(arena, size + alignment);
    char *start = arena->next + (-(uintptr_t)arena->next & (alignment - 1));
    arena->next = start + size;
    return start;
}

/* A copy with a NUL byte after it. */
char *vf_arena_copy(vf_arena *arena, const void *bytes, size_t size);

#endif
