/* A file's bytes, as a radix tree of 4 KiB pages with holes. */
#include <string.h>

#include "tree.h"

enum { SPARSE_FAN_BITS = 6, SPARSE_FAN = 1 << SPARSE_FAN_BITS };

/* A chunk is a node of the radix tree: a page at height 0, or a branch above that. The page's
 * bytes, or the branch's SPARSE_FAN children, follow this header. A NULL chunk is a hole. Several
 * files may refer to one chunk, which is then copied before it is changed. */
struct fs_chunk {
    uint32_t references;
    uint16_t page_capacity;
    bool hashed;
    uint64_t stored; /* A page stores up to its last written byte. A branch has the sum. */
    uint64_t hash;
};

static unsigned char *page_bytes(fs_chunk *page) { return (unsigned char *)(page + 1); }

static fs_chunk **branch_children(fs_chunk *branch) { return (fs_chunk **)(branch + 1); }

static uint64_t chunk_stored(const fs_chunk *chunk) { return chunk ? chunk->stored : 0; }

/* Each child of a branch at this height spans 2 to the power of that many bytes. */
static unsigned child_bits(unsigned height) {
    return SPARSE_PAGE_BITS + (height - 1) * SPARSE_FAN_BITS;
}

static size_t child_index(unsigned height, uint64_t offset) {
    return (offset >> child_bits(height)) % SPARSE_FAN;
}

static void chunk_release(fs_chunk *chunk, unsigned height) {
    if (!chunk || --chunk->references > 0) return;
    for (size_t i = 0; height > 0 && i < SPARSE_FAN; i++)
        chunk_release(branch_children(chunk)[i], height - 1);
    vf_heap_free(chunk);
}

/* This and page_to_change give a chunk that no other file shares, in place of `old`. */
static fs_chunk *branch_to_change(fs_chunk *old) {
    if (old && old->references == 1) return old;
    const size_t size = sizeof *old + SPARSE_FAN * sizeof(fs_chunk *);
    fs_chunk *branch = vf_heap_allocate(size);
    if (old) {
        old->references--;
        memcpy(branch, old, size);
    } else {
        memset(branch, 0, size);
    }
    branch->references = 1;
    for (size_t i = 0; old && i < SPARSE_FAN; i++)
        if (branch_children(branch)[i]) branch_children(branch)[i]->references++;
    return branch;
}

static fs_chunk *page_to_change(fs_chunk *old, size_t capacity) {
    if (old && old->references == 1 && old->page_capacity >= capacity) return old;
    const size_t stored = (size_t)chunk_stored(old);
    if (capacity < 2 * stored) capacity = 2 * stored < SPARSE_PAGE ? 2 * stored : SPARSE_PAGE;
    fs_chunk *page = vf_heap_allocate(sizeof *page + capacity);
    *page = (fs_chunk){.references = 1, .page_capacity = (uint16_t)capacity, .stored = stored};
    if (old) memcpy(page_bytes(page), page_bytes(old), stored);
    chunk_release(old, 0);
    return page;
}

/* Gives a branch whose first child is `child`. */
static fs_chunk *chunk_raise(fs_chunk *child) {
    fs_chunk *branch = branch_to_change(NULL);
    branch->stored = child->stored;
    branch_children(branch)[0] = child;
    return branch;
}

/* Gives the chunk that takes the place of `chunk`. The written bytes lie within one page. */
static fs_chunk *chunk_write(fs_chunk *chunk, unsigned height, uint64_t offset, const void *bytes,
                             size_t size) {
    if (height > 0) {
        chunk = branch_to_change(chunk);
        fs_chunk **child = &branch_children(chunk)[child_index(height, offset)];
        chunk->stored -= chunk_stored(*child);
        *child = chunk_write(*child, height - 1, offset, bytes, size);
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

/* Gives the chunk that takes the place of `chunk`, with only its first `size` bytes. */
static fs_chunk *chunk_cut(fs_chunk *chunk, unsigned height, uint64_t size) {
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
            *child = chunk_cut(*child, height - 1, i == first ? rest : 0);
            chunk->stored += chunk_stored(*child);
        }
    }
    chunk->hashed = false;
    return chunk;
}

/* `offset` is where the chunk starts in its file. The hash is a sum over the words that are not
 * zero, each mixed with its place in the file. */
static uint64_t chunk_hash(fs_chunk *chunk, unsigned height, uint64_t offset) {
    if (!chunk) return 0;
    if (chunk->hashed) return chunk->hash; /* no-mutate: only saves time */
    uint64_t hash = 0;
    for (uint64_t i = 0; height > 0 && i < SPARSE_FAN; i++)
        hash +=
            chunk_hash(branch_children(chunk)[i], height - 1, offset + (i << child_bits(height)));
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

/* ---- Whole files ---- */

uint64_t vf_sparse_stored(const fs_sparse *data) {
    const uint64_t written = chunk_stored(data->root);
    return written > data->reserved ? written : data->reserved;
}

static bool height_reaches(unsigned height, uint64_t offset) {
    return offset >> SPARSE_PAGE_BITS >> (height * SPARSE_FAN_BITS) == 0;
}

static size_t smaller_size(uint64_t a, size_t b) { return (size_t)(a < b ? a : b); }

static uint64_t excess_over(uint64_t amount, uint64_t base) {
    return amount - (amount < base ? amount : base);
}

void vf_sparse_write(fs_sparse *data, int64_t offset, const void *bytes, size_t size) {
    const uint64_t end = (uint64_t)offset + size;
    for (; !height_reaches(data->height, end - 1); data->height++)
        if (data->root) data->root = chunk_raise(data->root);
    for (size_t done = 0, count = 0; done < size; done += count) {
        const uint64_t at = (uint64_t)offset + done;
        count = smaller_size(SPARSE_PAGE - at % SPARSE_PAGE, size - done);
        data->root = chunk_write(data->root, data->height, at, (const char *)bytes + done, count);
    }
    if ((int64_t)end > data->size) data->size = (int64_t)end;
}

static fs_chunk *page_at(const fs_sparse *data, uint64_t offset) {
    fs_chunk *chunk = height_reaches(data->height, offset) ? data->root : NULL;
    for (unsigned height = data->height; chunk && height > 0; height--)
        chunk = branch_children(chunk)[child_index(height, offset)];
    return chunk;
}

void vf_sparse_read(const fs_sparse *data, int64_t offset, void *buffer, size_t size) {
    for (size_t done = 0, count = 0; done < size; done += count) {
        const uint64_t at = (uint64_t)offset + done;
        fs_chunk *page = page_at(data, at);
        const size_t start = at % SPARSE_PAGE;
        count = smaller_size(SPARSE_PAGE - start, size - done);
        const size_t held = smaller_size(excess_over(chunk_stored(page), start), count);
        if (held > 0) memmove((char *)buffer + done, page_bytes(page) + start, held);
        if (held < count) memset((char *)buffer + done + held, 0, count - held);
    }
}

int64_t vf_sparse_skip_hole(const fs_sparse *data, int64_t offset) {
    for (uint64_t at = (uint64_t)offset;
         at < (uint64_t)data->size && data->root && height_reaches(data->height, at);) {
        fs_chunk *chunk = data->root;
        unsigned height = data->height;
        for (; chunk && height > 0; height--)
            chunk = branch_children(chunk)[child_index(height, at)];
        if (chunk) return (int64_t)at;
        at = ((at >> child_bits(height + 1)) + 1) << child_bits(height + 1);
    }
    return offset > data->size ? offset : data->size;
}

size_t vf_sparse_fitting(const fs_sparse *data, int64_t offset, size_t size, uint64_t room) {
    room += excess_over(data->reserved, chunk_stored(data->root));
    for (size_t done = 0, count = 0; done < size; done += count) {
        const uint64_t at = (uint64_t)offset + done, start = at % SPARSE_PAGE;
        const uint64_t stored = chunk_stored(page_at(data, at));
        count = smaller_size(SPARSE_PAGE - start, size - done);
        const uint64_t growth = excess_over(start + count, stored);
        if (growth > room) return done + (size_t)excess_over(stored + room, start);
        room -= growth;
    }
    return size;
}

void vf_sparse_resize(fs_sparse *data, int64_t size) {
    if (size < data->size && height_reaches(data->height, (uint64_t)size))
        data->root = chunk_cut(data->root, data->height, (uint64_t)size);
    if (!data->root) data->height = 0;
    if (data->reserved > (uint64_t)size) data->reserved = (uint64_t)size;
    data->size = size;
}

fs_sparse vf_sparse_copy(const fs_sparse *data) {
    if (data->root) data->root->references++;
    return *data;
}

uint64_t vf_sparse_hash(const fs_sparse *data) {
    return vf_hash_number(chunk_hash(data->root, data->height, 0) + (uint64_t)data->size);
}
