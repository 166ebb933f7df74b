#include "mock/arena.h"

#include <string.h>

#include "check/containers.h"

enum { FIRST_CHUNK = 2048, LARGEST_CHUNK = 65536 };

typedef struct vf_arena_chunk {
    struct vf_arena_chunk *older;
    size_t size;
    char bytes[];
} vf_arena_chunk;

void vf_arena_extend(vf_arena *arena, size_t size) {
    const size_t last = arena->newest ? arena->newest->size : FIRST_CHUNK / 2;
    const size_t usual = last < LARGEST_CHUNK / 2 ? last * 2 : LARGEST_CHUNK;
    if (size < usual) size = usual;
    vf_arena_chunk *chunk = vf_heap_allocate(sizeof *chunk + size);
    chunk->older = arena->newest;
    chunk->size = size;
    *arena = (vf_arena){chunk->bytes, chunk->bytes + size, chunk};
}

void vf_arena_free(const vf_arena *arena) {
    for (vf_arena_chunk *chunk = arena->newest, *older = NULL; chunk; chunk = older) {
        older = chunk->older;
        vf_heap_free(chunk);
    }
}

char *vf_arena_copy(vf_arena *arena, const void *bytes, size_t size) {
    char *copy = vf_arena_take(arena, size + 1, 1);
    if (size) memcpy(copy, bytes, size);
    copy[size] = '\0';
    return copy;
}
