/* A file's pages, holes and quota, held to a flat array. */
#include <vfake/containers/table.h>
#include <vfake/fakes/power.h>
#include <vfake/test.h>

#include <string.h>

VF_SUITE("unit.fs.sparse");

enum { PAGE = 4096, PAGES = 4, SPAN = PAGE * PAGES };

/* A model of SPAN bytes of a file. */
typedef struct {
    size_t size, stored[PAGES];
    char bytes[SPAN];
} window;

static vf_fake_fs *fake;
static vf_file file;
static int64_t base; /* The window starts here. */
static uint64_t choices;

static void close_file(void *unused) {
    (void)unused;
    vf_file_close(file);
}

VF_BEFORE_EACH {
    fake = vf_fake_fs_new(NULL);
    VF_ASSERT_EQ(vf_fs_open(vf_fake_fs_resource(fake), "f",
                            VF_OPEN_READ | VF_OPEN_WRITE | VF_OPEN_CREATE, &file),
                 0);
    vf_defer(close_file, NULL);
}

static size_t below(size_t count) { return (size_t)(vf_next_bits(&choices) % count); }

static size_t some_place(void) {
    return below(2) ? below(SPAN) : (below(PAGES) * PAGE + SPAN + below(5) - 2) % SPAN;
}

static void write_what_fits(window *model, size_t start, size_t size, size_t room) {
    static char bytes[SPAN];
    memset(bytes, (int)below(4), size);
    vf_fake_fs_set_quota(fake, vf_fake_fs_used(fake) + room);
    size_t end = start;
    for (; end < start + size; end++) {
        size_t *stored = &model->stored[end / PAGE];
        const size_t growth = end % PAGE < *stored ? 0 : end % PAGE + 1 - *stored;
        if (growth > room) break;
        room -= growth;
        *stored += growth;
    }
    VF_ASSERT_EQ(vf_file_pwrite(file, bytes, size, base + (int64_t)start),
                 end > start ? (ptrdiff_t)(end - start) : -ENOSPC);
    memcpy(model->bytes + start, bytes, end - start);
    if (end > start && end > model->size) model->size = end;
}

static void resize(window *model, size_t size) {
    VF_ASSERT_EQ(vf_file_truncate(file, base + (int64_t)size), 0);
    memset(model->bytes + size, 0, SPAN - size);
    for (size_t page = 0; page < PAGES; page++) {
        const size_t left = size > page * PAGE ? size - page * PAGE : 0;
        if (model->stored[page] > left) model->stored[page] = left;
    }
    model->size = size;
}

static void check(vf_fake_fs *holder, const window *model) {
    static char bytes[SPAN + 1];
    const size_t first = below(model->size + 1);
    vf_file reader;
    memset(bytes, '?', sizeof bytes);
    VF_ASSERT_EQ(vf_fs_open(vf_fake_fs_resource(holder), "f", VF_OPEN_READ, &reader), 0);
    VF_ASSERT_EQ(vf_file_pread(reader, bytes, first, base), first);
    VF_ASSERT_EQ(bytes[first], '?', "a read stays in its buffer");
    VF_ASSERT_EQ(vf_file_pread(reader, bytes + first, sizeof bytes - first, base + (int64_t)first),
                 model->size - first);
    vf_file_close(reader);
    VF_ASSERT_BYTES(bytes, model->size, model->bytes, model->size);
    size_t stored = 0;
    for (size_t page = 0; page < PAGES; page++) stored += model->stored[page];
    VF_ASSERT_EQ(vf_fake_fs_used(holder), stored);
}

static const struct {
    const char *name;
    int64_t base;
} places[] = {{"the_start", 0}, {"256_kib", 62 * PAGE}, {"2_to_the_30", (1 << 30) - PAGE}};

/* The first crash state is the file as it was at the watch, which shares its pages. */
VF_TEST_EACH(a_file_and_its_watched_past_act_as_arrays_at, places) {
    window *now = VF_NEW(window), *past = VF_NEW(window);
    base = row->base;
    resize(now, 0);
    for (int round = 0; round < 25; round++) {
        vf_power_watch(fake);
        *past = *now;
        resize(now, now->size);
        for (int step = 0; step < 6; step++) {
            const size_t start = some_place();
            const size_t size = 1 + below(below(2) && start + 9 < SPAN ? 9 : SPAN - start);
            if (below(4) == 0)
                resize(now, start);
            else
                write_what_fits(now, start, size, below(2) ? SPAN : some_place() % (PAGE + 3));
            check(fake, now);
        }
        VF_POWER_CUTS(cut, fake, .limit = 1) {
            if (cut->number == 1) check(cut->fake, past);
        }
    }
}

static size_t count_states(void) {
    size_t count = 0;
    VF_POWER_CUTS(cut, fake, .sector = 1) {
        VF_ASSERT_EXISTS(cut->fs, "f");
        count += !cut->acknowledged;
    }
    return count;
}

VF_TEST(states_differ_by_where_a_byte_is_but_not_by_holes) {
    static const int64_t offsets[] = {0, 1, 8, PAGE, 64 * PAGE, 65 * PAGE};
    vf_file_truncate(file, 100 * PAGE);
    vf_power_watch(fake);
    vf_file_pwrite(file, "\0\0", 2, 70 * PAGE);
    VF_ASSERT_EQ(count_states(), 1);
    for (size_t i = 0; i < 6; i++) vf_file_pwrite(file, "x", 1, offsets[i]);
    VF_ASSERT_EQ(count_states(), 64);
}

VF_TEST(what_lies_far_past_the_last_page_is_a_hole) {
    char byte = '?';
    vf_file_pwrite(file, "x", 1, PAGE);
    vf_file_truncate(file, 1000 * PAGE);
    vf_file_pread(file, &byte, 1, 65 * PAGE);
    VF_ASSERT_EQ(byte, 0);
    vf_file_truncate(file, 64 * PAGE);
    vf_file_pread(file, &byte, 1, PAGE);
    VF_ASSERT_EQ(byte, 'x');
}
