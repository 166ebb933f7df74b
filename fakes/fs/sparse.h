/* A file's bytes: a radix tree of 4 KiB pages, with holes. Copies share what neither has changed.
 * A zeroed one is empty. */
#ifndef VFAKE_FAKES_FS_SPARSE_H
#define VFAKE_FAKES_FS_SPARSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Begins a page, at height 0, or a branch. */
typedef struct vf_chunk {
    uint32_t holders;
    uint16_t capacity; /* of a page */
    bool hashed;
    uint64_t stored; /* in a page, the bytes up to the last one written; in a branch, their sum */
    uint64_t hash;
} vf_chunk;

typedef struct vf_sparse {
    vf_chunk *root;
    int64_t size;
    unsigned height;
} vf_sparse;

static inline uint64_t vf_chunk_stored(const vf_chunk *chunk) { return chunk ? chunk->stored : 0; }

static inline uint64_t vf_sparse_stored(const vf_sparse *data) {
    return vf_chunk_stored(data->root);
}

vf_sparse vf_sparse_copy(const vf_sparse *data);
void vf_sparse_resize(vf_sparse *data, int64_t size);

/* Holes read as zeros. */
void vf_sparse_read(const vf_sparse *data, int64_t offset, void *buffer, size_t size);
void vf_sparse_write(vf_sparse *data, int64_t offset, const void *bytes, size_t size);

/* How much of such a write can be done by storing at most `room` more bytes. */
size_t vf_sparse_fitting(const vf_sparse *data, int64_t offset, size_t size, uint64_t room);

/* Equal contents give equal hashes, holes or not. Costs what has changed since it was last asked.
 */
uint64_t vf_sparse_hash(const vf_sparse *data);

#endif
