/* The nodes of a sparse file's radix tree: pages at height 0, and branches above them. Several
 * files may hold one chunk, which is then copied before it is changed. NULL is a hole. */
#ifndef VFAKE_FAKES_FS_CHUNK_H
#define VFAKE_FAKES_FS_CHUNK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SPARSE_PAGE_BITS = 12, SPARSE_PAGE = 1 << 12, SPARSE_FAN_BITS = 6, SPARSE_FAN = 1 << 6 };

/* A page's bytes, or a branch's SPARSE_FAN children, follow this header. */
typedef struct fs_chunk {
    uint32_t holders;
    uint16_t page_capacity;
    bool hashed;
    uint64_t stored; /* A page stores up to its last written byte. A branch has the sum. */
    uint64_t hash;
} fs_chunk;

static inline unsigned char *page_bytes(fs_chunk *page) { return (unsigned char *)(page + 1); }

static inline fs_chunk **branch_children(fs_chunk *branch) { return (fs_chunk **)(branch + 1); }

static inline uint64_t chunk_stored(const fs_chunk *chunk) { return chunk ? chunk->stored : 0; }

/* Each child of a branch at this height spans 2 to the power of that many bytes. */
static inline unsigned child_bits(unsigned height) {
    return SPARSE_PAGE_BITS + (height - 1) * SPARSE_FAN_BITS;
}

static inline size_t child_index(unsigned height, uint64_t offset) {
    return (offset >> child_bits(height)) % SPARSE_FAN;
}

/* Gives a branch whose first child is `child`. */
fs_chunk *vf_chunk_raise(fs_chunk *child);

/* These two give the chunk that takes the place of `chunk`. The written bytes lie within one page,
 * and a cut keeps the first `size` bytes. */
fs_chunk *vf_chunk_write(fs_chunk *chunk, unsigned height, uint64_t offset, const void *bytes,
                         size_t size);
fs_chunk *vf_chunk_cut(fs_chunk *chunk, unsigned height, uint64_t size);

/* `offset` is where the chunk starts in its file. */
uint64_t vf_chunk_hash(fs_chunk *chunk, unsigned height, uint64_t offset);

#endif
