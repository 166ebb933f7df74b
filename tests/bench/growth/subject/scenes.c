/* Each test does SIZE items of one job. ../growth.c builds this at -O0 and at -O2. */
#include <vfake/data.h>
#include <vfake/fakes/allocator.h>
#include <vfake/fakes/clock.h>
#include <vfake/fakes/fs.h>
#include <vfake/fakes/stream.h>
#include <vfake/mock.h>
#include <vfake/test.h>

#include <stdlib.h>

#define STORE_METHODS                                                              \
    (size_t, get, (size_t, key)), (size_t, find, (const char *, name, VF_STRING)), \
        (void, put, (const void *, data, VF_BYTES(size)), (size_t, size))
VF_RESOURCE(store, STORE_METHODS);
VF_MOCK(store, STORE_METHODS);

static size_t size;

__attribute__((constructor)) static void read_size(void) {
    const char *text = getenv("SIZE");
    size = text ? strtoul(text, NULL, 10) : 0;
}

VF_TEST(nothing) { VF_ASSERT(true); }

VF_TEST_WITH(integer_stubs, (store_mock *, mock), (store, it)) {
    for (size_t i = 0; i < size; i++) VF_STUB(mock->get, .when.key = VF_EQ(i * 7), .returns = i);
    for (size_t i = 0; i < size; i++) VF_ASSERT_EQ(store_get(it, i * 7), i);
}

VF_TEST_WITH(text_stubs, (store_mock *, mock), (store, it)) {
    for (size_t i = 0; i < size; i++)
        VF_STUB(mock->find, .when.name = VF_EQ(vf_format("key %zu", i)), .times = 1, .returns = i);
    for (size_t i = size; i-- > 0;) VF_ASSERT_EQ(store_find(it, vf_format("key %zu", i)), i);
}

VF_TEST_WITH(long_history, (store_mock *, mock), (store, it)) {
    VF_LENIENT(mock);
    for (size_t i = 0; i < size; i++) {
        store_get(it, i);
        VF_ASSERT_CALLED(mock->get, i + 1);
        VF_ASSERT_EQ(VF_CALL(mock->get, i).key, i);
    }
    store_find(it, "last");
    VF_ASSERT_CALLED(mock->get, size / 2, .key = VF_LT(size / 2));
    VF_ASSERT_IN_ORDER(VF_CALLS(mock->get), VF_CALLS(mock->find));
    VF_ASSERT_NO_OTHER_CALLS(mock);
}

VF_TEST_WITH(many_handles, (store_mock *, mock)) {
    for (size_t i = 0; i < size; i++)
        VF_STUB(mock->get, .when.self = VF_SAME(store_create_custom(i, &mock->impl)), .returns = i);
    for (size_t i = 0; i < size; i++) {
        VF_ASSERT_EQ(store_get(store_create_custom(i, &mock->impl), 0), i);
        VF_ASSERT_OK(store_dispose(store_create_custom(i, &mock->impl)));
    }
}

/* Each mock is freed while the later expectations are still waiting. */
VF_TEST(freed_mocks) {
    store_mock **mocks = vf_alloc(size * sizeof(store_mock *));
    for (size_t i = 0; i < size; i++) {
        mocks[i] = store_mock_new();
        VF_EXPECT(mocks[i]->get, .returns = i);
    }
    for (size_t i = 0; i < size; i++) {
        VF_ASSERT_EQ(store_get(store_create_custom(1, &mocks[i]->impl), 0), i);
        store_mock_free(mocks[i]);
    }
}

VF_TEST_WITH(large_buffers, (store_mock *, mock), (store, it)) {
    const char *bytes = vf_alloc(size * 1024);
    for (int i = 0; i < 4; i++) store_put(it, bytes, size * 1024);
    VF_ASSERT_CALLED(mock->put, 4, .data = VF_BYTES_EQ(bytes, size * 1024));
}

VF_TEST_WITH(deep_paths, (vf_fake_fs *, disk), (vf_fs, fs)) {
    char *path = vf_alloc(2 * size + 2);
    for (size_t i = 0; i <= 2 * size; i++) path[i] = i % 2 ? '/' : 'd';
    vf_fake_fs_put(disk, path, "");
    for (int i = 0; i < 5000; i++) VF_ASSERT_EXISTS(fs, path);
}

VF_TEST_WITH(listed_files, (vf_fake_fs *, disk)) {
    for (size_t i = 0; i < size; i++)
        vf_fake_fs_put(disk, vf_format("folder/%zx", i * 2654435761U), "");
    VF_ASSERT_CONTAINS(vf_fake_fs_tree(disk), "folder");
}

static void count(void *fired) { ++*(size_t *)fired; }

VF_TEST_WITH(timers, (vf_fake_clock *, clock)) {
    size_t fired = 0;
    for (size_t i = 0; i < size; i++)
        vf_fake_clock_after(clock, (int64_t)(i * 7919 % size), count, &fired);
    vf_fake_clock_advance(clock, (int64_t)size);
    VF_ASSERT_EQ(fired, size);
}

VF_TEST_WITH(script, (vf_fake_stream *, peer), (vf_stream, stream)) {
    for (size_t i = 0; i < size; i++) {
        vf_fake_stream_expect(peer, "ping");
        vf_fake_stream_answer(peer, "pong");
    }
    char reply[4];
    for (size_t i = 0; i < size; i++)
        VF_ASSERT_EQ(vf_stream_write(stream, "ping", 4) + vf_stream_read(stream, reply, 4), 8);
}

VF_TEST(distinct_values) {
    VF_ANY_ARRAY(numbers, vf_any_uint(0, 3 * size), .count = size, .distinct = true);
    VF_ASSERT_SAME_ITEMS(numbers.items, size, numbers.items, size);
}

VF_TEST(deferred_calls) {
    for (size_t i = 0; i < size; i++) vf_defer(count, VF_NEW(size_t));
    VF_ASSERT(true);
}

VF_TEST(sections) {
    for (size_t i = 0; i < size; i++) {
        char name[24];
        snprintf(name, sizeof name, "%zu", i);
        VF_IT(name) {
            VF_ASSERT(true);
        }
    }
}

#ifndef ROWS
#define ROWS 1
#endif

static struct { const char *name; } rows[ROWS];

VF_TEST_EACH(rows, rows) { VF_ASSERT(true); }

VF_TEST_EACH(failing_rows, rows) { VF_ASSERT_EQ(row - rows, -1); }

VF_TEST_WITH(failures_at_once, (store, it), (vf_allocator, memory)) {
    for (size_t i = 0; i < size; i++) {
        store_get(it, i);
        vf_allocator_allocate(memory, 8);
    }
}
