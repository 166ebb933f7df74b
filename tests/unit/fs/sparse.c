/* A file's pages, held to a flat array. */
#include <vfake/test.h>

#include <string.h>

#include "../../../fakes/fs/sparse.h"
#include "core/table.h"

VF_SUITE("unit.fs.sparse");

enum { PAGE = 4096, PAGES = 4, SPAN = PAGE * PAGES };

/* SPAN bytes of a file, from `base` on. */
typedef struct {
    vf_sparse data;
    int64_t base;
    size_t size, stored[PAGES];
    char bytes[SPAN];
} window;

static uint64_t choices;

static size_t below(size_t count) { return (size_t)(vf_hash_number(++choices) % count); }

static size_t some_place(void) {
    return below(2) ? below(SPAN) : (below(PAGES) * PAGE + SPAN + below(5) - 2) % SPAN;
}

static size_t stored_in(const window *file) {
    size_t sum = 0;
    for (size_t page = 0; page < PAGES; page++) sum += file->stored[page];
    return sum;
}

static void write_what_fits(window *file, size_t start, size_t size, size_t room) {
    const int64_t offset = file->base + (int64_t)start;
    const size_t fitting = vf_sparse_fitting(&file->data, offset, size, room);
    size_t end = start;
    for (; end < start + size; end++) {
        size_t *stored = &file->stored[end / PAGE];
        const size_t growth = end % PAGE < *stored ? 0 : end % PAGE + 1 - *stored;
        if (growth > room) break;
        room -= growth;
        *stored += growth;
    }
    VF_ASSERT_EQ(fitting, end - start);
    if (fitting == 0) return;
    memset(file->bytes + start, (int)below(4), fitting);
    vf_sparse_write(&file->data, offset, file->bytes + start, fitting);
    if (end > file->size) file->size = end;
}

static void resize(window *file, size_t size) {
    vf_sparse_resize(&file->data, file->base + (int64_t)size);
    memset(file->bytes + size, 0, SPAN - size);
    for (size_t page = 0; page < PAGES; page++) {
        const size_t left = size > page * PAGE ? size - page * PAGE : 0;
        if (file->stored[page] > left) file->stored[page] = left;
    }
    file->size = size;
}

static void check(const window *file) {
    static char bytes[SPAN];
    const size_t start = some_place();
    memset(bytes, '?', SPAN);
    vf_sparse_read(&file->data, file->base, bytes, start);
    VF_ASSERT_EQ(bytes[start], '?', "a read stays in its buffer");
    vf_sparse_read(&file->data, file->base + (int64_t)start, bytes + start, SPAN - start);
    VF_ASSERT_BYTES(bytes, SPAN, file->bytes, SPAN);
    VF_ASSERT_EQ(file->data.size, file->base + (int64_t)file->size);
    VF_ASSERT_EQ(vf_sparse_stored(&file->data), stored_in(file));

    vf_sparse dense = {0};
    if (file->size > 0) vf_sparse_write(&dense, file->base, file->bytes, file->size);
    vf_sparse_resize(&dense, file->data.size);
    VF_ASSERT_EQ(vf_sparse_hash(&file->data), vf_sparse_hash(&dense), "holes hash as zeros");
    vf_sparse_resize(&dense, 0);
}

static const struct {
    const char *name;
    int64_t base;
} places[] = {{"the_start", 0}, {"a_branchs_end", 62 * PAGE}, {"2_to_the_30", (1 << 30) - PAGE}};

VF_TEST_EACH(a_file_and_its_copy_act_as_arrays_at, places) {
    window *files = vf_alloc(2 * sizeof *files);
    for (int i = 0; i < 2; i++) files[i].data.size = files[i].base = row->base;
    for (int step = 0; step < 150; step++) {
        const size_t which = below(2), start = some_place(), kind = below(8);
        window *file = &files[which], *other = &files[!which];
        if (kind == 0) {
            vf_sparse_resize(&file->data, 0);
            *file = *other;
            file->data = vf_sparse_copy(&other->data);
        } else if (kind < 3) {
            resize(file, start);
        } else {
            const size_t size = 1 + below(below(2) && start + 9 < SPAN ? 9 : SPAN - start);
            write_what_fits(file, start, size, below(2) ? SPAN : some_place() % (PAGE + 3));
        }
        check(file);
        check(other);
        VF_ASSERT_EQ(vf_sparse_hash(&file->data) == vf_sparse_hash(&other->data),
                     file->size == other->size && memcmp(file->bytes, other->bytes, SPAN) == 0);
    }
    for (int i = 0; i < 2; i++) vf_sparse_resize(&files[i].data, 0);
}

VF_TEST(a_byte_hashes_differently_in_each_place) {
    uint64_t hashes[4 * 9];
    for (size_t i = 0; i < 4 * 9; i++) {
        static const int64_t starts[] = {0, PAGE, 64 * PAGE, 65 * PAGE};
        vf_sparse data = {.size = 100 * PAGE};
        vf_sparse_write(&data, starts[i / 9] + (int64_t)(i % 9), "x", 1);
        hashes[i] = vf_sparse_hash(&data);
        vf_sparse_resize(&data, 0);
        VF_ASSERT_ARRAY_LACKS(hashes, i, hashes[i]);
    }
}

VF_TEST(a_write_across_pages_needs_room_only_for_its_bytes) {
    VF_ASSERT_EQ(vf_sparse_fitting(&(vf_sparse){0}, 0, PAGE + 1, PAGE + 2), PAGE + 1);
}

VF_TEST(what_lies_far_past_the_last_page_is_a_hole) {
    vf_sparse data = {0};
    char byte;
    vf_sparse_write(&data, PAGE, "x", 1);
    vf_sparse_resize(&data, 1000 * PAGE);
    vf_sparse_read(&data, 65 * PAGE, &byte, 1);
    VF_ASSERT_EQ(byte, 0);
    vf_sparse_resize(&data, 64 * PAGE);
    vf_sparse_read(&data, PAGE, &byte, 1);
    VF_ASSERT_EQ(byte, 'x');
    vf_sparse_resize(&data, 0);
}

VF_TEST(a_small_file_has_one_small_page_that_doubles_as_it_grows) {
    vf_sparse data = {0};
    vf_sparse_write(&data, 100 * PAGE, "x", 1);
    vf_sparse_resize(&data, 0);
    size_t moves = 0;
    for (int64_t size = 0; size < PAGE; size += size ? 1 : 3) {
        const uintptr_t before = (uintptr_t)data.root;
        vf_sparse_write(&data, size, "abc", size ? 1 : 3);
        moves += (uintptr_t)data.root != before;
        VF_ASSERT_EQ(data.height, 0);
        VF_ASSERT_LT(data.root->capacity, 2 * data.size);
    }
    VF_ASSERT_EQ(moves, 12);
    VF_ASSERT_EQ(data.root->capacity, PAGE);
    vf_sparse_resize(&data, 0);
}
