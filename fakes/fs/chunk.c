#include "chunk.h"

#include <string.h>

#include <vfake/check/containers.h>

static void chunk_release(fs_chunk *chunk, unsigned height) {
    if (!chunk || --chunk->holders > 0) return;
    for (size_t i = 0; height > 0 && i < SPARSE_FAN; i++)
        chunk_release(branch_children(chunk)[i], height - 1);
    vf_heap_free(chunk);
}

/* These two give a chunk that is safe to change, in place of `old`. */
static fs_chunk *branch_to_change(fs_chunk *old) {
    if (old && old->holders == 1) return old;
    const size_t size = sizeof *old + SPARSE_FAN * sizeof(fs_chunk *);
    fs_chunk *branch = vf_heap_allocate(size);
    if (old) {
        old->holders--;
        memcpy(branch, old, size);
    } else {
        memset(branch, 0, size);
    }
    branch->holders = 1;
    for (size_t i = 0; old && i < SPARSE_FAN; i++)
        if (branch_children(branch)[i]) branch_children(branch)[i]->holders++;
    return branch;
}

static fs_chunk *page_to_change(fs_chunk *old, size_t capacity) {
    if (old && old->holders == 1 && old->page_capacity >= capacity) return old;
    const size_t stored = (size_t)chunk_stored(old);
    if (capacity < 2 * stored) capacity = 2 * stored < SPARSE_PAGE ? 2 * stored : SPARSE_PAGE;
    fs_chunk *page = vf_heap_allocate(sizeof *page + capacity);
    *page = (fs_chunk){.holders = 1, .page_capacity = (uint16_t)capacity, .stored = stored};
    if (old) memcpy(page_bytes(page), page_bytes(old), stored);
    chunk_release(old, 0);
    return page;
}

fs_chunk *vf_chunk_raise(fs_chunk *child) {
    fs_chunk *branch = branch_to_change(NULL);
    branch->stored = child->stored;
    branch_children(branch)[0] = child;
    return branch;
}

fs_chunk *vf_chunk_write(fs_chunk *chunk, unsigned height, uint64_t offset, const void *bytes,
                         size_t size) {
    if (height > 0) {
        chunk = branch_to_change(chunk);
        fs_chunk **child = &branch_children(chunk)[child_index(height, offset)];
        chunk->stored -= chunk_stored(*child);
        *child = vf_chunk_write(*child, height - 1, offset, bytes, size);
        chunk->stored += (*child)->stored;
    } else {
        const size_t start = offset % SPARSE_PAGE;
        chunk = page_to_change(chunk, start + size);
        const size_t stored = (size_t)chunk->stored;
        if (start > stored) memset(page_bytes(chunk) + stored, 0, start - stored);
        memmove(page_bytes(chunk) + start, bytes, size); /* gcc would inline a slow memcpy. */
        if (start + size > stored) chunk->stored = start + size;
    }
    chunk->hashed = false;
    return chunk;
}

fs_chunk *vf_chunk_cut(fs_chunk *chunk, unsigned height, uint64_t size) {
    if (!chunk || size == 0) {
        chunk_release(chunk, height);
        return NULL;
    }
    if (height == 0) {
        if (size >= chunk->stored) return chunk;
        chunk = page_to_change(chunk, 0);
        chunk->stored = size;
    } else {
        chunk = branch_to_change(chunk);
        const size_t first = child_index(height, size);
        const uint64_t rest = size & ((UINT64_C(1) << child_bits(height)) - 1);
        for (size_t i = first; i < SPARSE_FAN; i++) {
            fs_chunk **child = &branch_children(chunk)[i];
            chunk->stored -= chunk_stored(*child);
            *child = vf_chunk_cut(*child, height - 1, i == first ? rest : 0);
            chunk->stored += chunk_stored(*child);
        }
    }
    chunk->hashed = false;
    return chunk;
}

/* The hash is a sum over the words that are not zero, each mixed with its place in the file. */
uint64_t vf_chunk_hash(fs_chunk *chunk, unsigned height, uint64_t offset) {
    if (!chunk) return 0;
    if (chunk->hashed) return chunk->hash; /* no-mutate: only saves time */
    uint64_t hash = 0;
    for (uint64_t i = 0; height > 0 && i < SPARSE_FAN; i++)
        hash += vf_chunk_hash(branch_children(chunk)[i], height - 1,
                              offset + (i << child_bits(height)));
    for (size_t at = 0; height == 0 && at < chunk->stored; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        if (chunk->stored - at >= sizeof word)
            memcpy(&word, page_bytes(chunk) + at, sizeof word);
        else
            memcpy(&word, page_bytes(chunk) + at, (size_t)chunk->stored - at);
        if (word) hash += vf_hash_number(word ^ (offset + at + 1) * 0x9e3779b97f4a7c15U);
    }
    chunk->hashed = true;
    return chunk->hash = hash;
}
