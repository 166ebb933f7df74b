#include "sparse.h"

#include <string.h>

#include "check/containers.h"

enum { SPARSE_PAGE_BITS = 12, SPARSE_PAGE = 1 << 12, SPARSE_FAN_BITS = 6, SPARSE_FAN = 1 << 6 };

typedef struct {
    vf_chunk chunk;
    unsigned char bytes[];
} sparse_page;

typedef struct {
    vf_chunk chunk;
    vf_chunk *children[SPARSE_FAN];
} sparse_branch;

static unsigned char *page_bytes(vf_chunk *chunk) { return ((sparse_page *)chunk)->bytes; }

static vf_chunk **chunk_children(vf_chunk *chunk) { return ((sparse_branch *)chunk)->children; }

/* Each child of a branch at this height spans 2^that bytes. */
static unsigned child_bits(unsigned height) {
    return SPARSE_PAGE_BITS + (height - 1) * SPARSE_FAN_BITS;
}

static size_t child_index(unsigned height, uint64_t offset) {
    return (offset >> child_bits(height)) % SPARSE_FAN;
}

static bool height_reaches(unsigned height, uint64_t offset) {
    return offset >> SPARSE_PAGE_BITS >> (height * SPARSE_FAN_BITS) == 0;
}

static size_t smaller_size(uint64_t a, size_t b) { return (size_t)(a < b ? a : b); }

static uint64_t excess_over(uint64_t amount, uint64_t base) {
    return amount - (amount < base ? amount : base);
}

static void chunk_release(vf_chunk *chunk, unsigned height) {
    if (!chunk || --chunk->holders > 0) return;
    for (size_t i = 0; height > 0 && i < SPARSE_FAN; i++)
        chunk_release(chunk_children(chunk)[i], height - 1);
    vf_heap_free(chunk);
}

/* These two give a chunk that is safe to change, in place of `old`. */
static vf_chunk *branch_to_change(vf_chunk *old) {
    if (old && old->holders == 1) return old;
    sparse_branch *branch = vf_heap_allocate(sizeof *branch);
    *branch = old ? *(sparse_branch *)old : (sparse_branch){0};
    branch->chunk.holders = 1;
    if (!old) return &branch->chunk;
    for (size_t i = 0; i < SPARSE_FAN; i++)
        if (branch->children[i]) branch->children[i]->holders++;
    old->holders--;
    return &branch->chunk;
}

static vf_chunk *page_to_change(vf_chunk *old, size_t capacity) {
    if (old && old->holders == 1 && old->capacity >= capacity) return old;
    const size_t stored = (size_t)vf_chunk_stored(old);
    if (capacity < 2 * stored) capacity = smaller_size(2 * stored, SPARSE_PAGE);
    sparse_page *page = vf_heap_allocate(sizeof *page + capacity);
    page->chunk = (vf_chunk){.holders = 1, .capacity = (uint16_t)capacity, .stored = stored};
    if (old) memcpy(page->bytes, page_bytes(old), stored);
    chunk_release(old, 0);
    return &page->chunk;
}

/* The bytes lie within one page. */
static vf_chunk *chunk_write(vf_chunk *chunk, unsigned height, uint64_t offset, const void *bytes,
                             size_t size) {
    if (height > 0) {
        chunk = branch_to_change(chunk);
        vf_chunk **child = &chunk_children(chunk)[child_index(height, offset)];
        chunk->stored -= vf_chunk_stored(*child);
        *child = chunk_write(*child, height - 1, offset, bytes, size);
        chunk->stored += (*child)->stored;
    } else {
        const size_t start = offset % SPARSE_PAGE;
        chunk = page_to_change(chunk, start + size);
        const size_t stored = (size_t)chunk->stored;
        if (start > stored) memset(page_bytes(chunk) + stored, 0, start - stored);
        memmove(page_bytes(chunk) + start, bytes, size); /* gcc inlines a slow memcpy here */
        chunk->stored += excess_over(start + size, stored);
    }
    chunk->hashed = false;
    return chunk;
}

void vf_sparse_write(vf_sparse *data, int64_t offset, const void *bytes, size_t size) {
    const uint64_t end = (uint64_t)offset + size;
    for (; !height_reaches(data->height, end - 1); data->height++) {
        if (!data->root) continue;
        vf_chunk *branch = branch_to_change(NULL);
        branch->stored = data->root->stored;
        chunk_children(branch)[0] = data->root;
        data->root = branch;
    }
    for (size_t done = 0, count = 0; done < size; done += count) {
        const uint64_t at = (uint64_t)offset + done;
        count = smaller_size(SPARSE_PAGE - at % SPARSE_PAGE, size - done);
        data->root = chunk_write(data->root, data->height, at, (const char *)bytes + done, count);
    }
    if ((int64_t)end > data->size) data->size = (int64_t)end;
}

static vf_chunk *page_at(const vf_sparse *data, uint64_t offset) {
    vf_chunk *chunk = height_reaches(data->height, offset) ? data->root : NULL;
    for (unsigned height = data->height; chunk && height > 0; height--)
        chunk = chunk_children(chunk)[child_index(height, offset)];
    return chunk;
}

void vf_sparse_read(const vf_sparse *data, int64_t offset, void *buffer, size_t size) {
    for (size_t done = 0, count = 0; done < size; done += count) {
        const uint64_t at = (uint64_t)offset + done;
        vf_chunk *page = page_at(data, at);
        const size_t start = at % SPARSE_PAGE;
        count = smaller_size(SPARSE_PAGE - start, size - done);
        const size_t held = smaller_size(excess_over(vf_chunk_stored(page), start), count);
        if (held > 0) memmove((char *)buffer + done, page_bytes(page) + start, held);
        if (held < count) memset((char *)buffer + done + held, 0, count - held);
    }
}

size_t vf_sparse_fitting(const vf_sparse *data, int64_t offset, size_t size, uint64_t room) {
    for (size_t done = 0, count = 0; done < size; done += count) {
        const uint64_t at = (uint64_t)offset + done, start = at % SPARSE_PAGE;
        const uint64_t stored = vf_chunk_stored(page_at(data, at));
        count = smaller_size(SPARSE_PAGE - start, size - done);
        const uint64_t growth = excess_over(start + count, stored);
        if (growth > room) return done + (size_t)excess_over(stored + room, start);
        room -= growth;
    }
    return size;
}

/* Keeps the chunk's first `size` bytes. */
static vf_chunk *chunk_cut(vf_chunk *chunk, unsigned height, uint64_t size) {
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
            vf_chunk **child = &chunk_children(chunk)[i];
            chunk->stored -= vf_chunk_stored(*child);
            *child = chunk_cut(*child, height - 1, i == first ? rest : 0);
            chunk->stored += vf_chunk_stored(*child);
        }
    }
    chunk->hashed = false;
    return chunk;
}

void vf_sparse_resize(vf_sparse *data, int64_t size) {
    if (size < data->size && height_reaches(data->height, (uint64_t)size))
        data->root = chunk_cut(data->root, data->height, (uint64_t)size);
    if (!data->root) data->height = 0;
    data->size = size;
}

vf_sparse vf_sparse_copy(const vf_sparse *data) {
    if (data->root) data->root->holders++;
    return *data;
}

/* A sum over the words that are not zero, each mixed with its place in the file. */
static uint64_t chunk_hash(vf_chunk *chunk, unsigned height, uint64_t offset) {
    if (!chunk) return 0;
    if (chunk->hashed) return chunk->hash; /* no-mutate: only saves time */
    uint64_t hash = 0;
    for (uint64_t i = 0; height > 0 && i < SPARSE_FAN; i++)
        hash +=
            chunk_hash(chunk_children(chunk)[i], height - 1, offset + (i << child_bits(height)));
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

uint64_t vf_sparse_hash(const vf_sparse *data) {
    return vf_hash_number(chunk_hash(data->root, data->height, 0) + (uint64_t)data->size);
}
