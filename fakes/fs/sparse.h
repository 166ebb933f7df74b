/* A file's bytes: a radix tree of 4 KiB pages, with holes. Copies share what neither has changed.
 * A zeroed one is empty. */
#ifndef VFAKE_FAKES_FS_SPARSE_H
#define VFAKE_FAKES_FS_SPARSE_H

#include "chunk.h"

typedef struct fs_sparse {
    fs_chunk *root;
    int64_t size;
    uint64_t reserved; /* At least this many bytes count as stored. */
    unsigned height;
} fs_sparse;

static inline uint64_t sparse_stored(const fs_sparse *data) {
    const uint64_t written = chunk_stored(data->root);
    return written > data->reserved ? written : data->reserved;
}

fs_sparse vf_sparse_copy(const fs_sparse *data);
void vf_sparse_resize(fs_sparse *data, int64_t size);

/* Holes read as zeros. */
void vf_sparse_read(const fs_sparse *data, int64_t offset, void *buffer, size_t size);
void vf_sparse_write(fs_sparse *data, int64_t offset, const void *bytes, size_t size);

/* Gives the first offset from this one on that is in no hole, or else one that is past the data. */
int64_t vf_sparse_skip_hole(const fs_sparse *data, int64_t offset);

/* Gives how much of such a write can be done by storing at most `room` more bytes. */
size_t vf_sparse_fitting(const fs_sparse *data, int64_t offset, size_t size, uint64_t room);

/* Equal contents give equal hashes, holes or not. Only what has changed is hashed again. */
uint64_t vf_sparse_hash(const fs_sparse *data);

#endif
