#include "sparse.h"

#include <string.h>

#include <vfake/containers/table.h>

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
        if (data->root) data->root = vf_chunk_raise(data->root);
    for (size_t done = 0, count = 0; done < size; done += count) {
        const uint64_t at = (uint64_t)offset + done;
        count = smaller_size(SPARSE_PAGE - at % SPARSE_PAGE, size - done);
        data->root =
            vf_chunk_write(data->root, data->height, at, (const char *)bytes + done, count);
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
        data->root = vf_chunk_cut(data->root, data->height, (uint64_t)size);
    if (!data->root) data->height = 0;
    if (data->reserved > (uint64_t)size) data->reserved = (uint64_t)size;
    data->size = size;
}

fs_sparse vf_sparse_copy(const fs_sparse *data) {
    if (data->root) data->root->holders++;
    return *data;
}

uint64_t vf_sparse_hash(const fs_sparse *data) {
    return vf_hash_number(vf_chunk_hash(data->root, data->height, 0) + (uint64_t)data->size);
}
