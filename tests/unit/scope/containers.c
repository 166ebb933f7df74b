/* Text, heap memory, arrays and tables. */
#include <signal.h>
#include <string.h>
#include <wchar.h>

#include "support/meter.h"
#include "support/watch.h"

VF_SUITE("unit.scope.containers");

static void grows_by_every_size(void) {
    for (int size = 1; size < 140; size++) {
        vf_text text = {0};
        vf_text_printf(&text, "%*d", size, 1);
        VF_ASSERT_EQ(strlen(text.items), size);
        vf_text_add_bytes(&text, "x", 1);
        VF_ASSERT_GT(text.capacity, text.count);
        vf_text_printf(&text, "%*d", 2 * size, 2);
        VF_ASSERT_GT(text.capacity, text.count);
        VF_ASSERT_EQ(text.count, 3 * size + 1);
        VF_ASSERT_EQ(text.items, vf_format("%*dx%*d", size, 1, 2 * size, 2));
        vf_text_free(&text);
    }
}

VF_TEST(text_always_has_room_for_its_end) { assert_passes(grows_by_every_size); }

VF_TEST(adding_nothing_and_cutting_past_the_end_change_nothing) {
    vf_text text = {0};
    vf_text_add_bytes(&text, NULL, 0);
    vf_text_truncate(&text, 0);
    VF_ASSERT_EQ(text.items, NULL);
    vf_text_add(&text, "abc");
    vf_text_truncate(&text, 4);
    VF_ASSERT_BYTES(vf_keep(text.items), text.count + 1, "abc", 4);
}

#ifdef __linux__
VF_TEST(a_format_that_fails_stands_for_its_text) {
    vf_text text = {0};
    vf_text_printf(&text, "%ls", (const wchar_t[]){0xD800, 0});
    VF_ASSERT_BYTES(vf_keep(text.items), text.count, "%ls", 3);
}
#endif

static const char *quoted(const char *bytes, size_t size) {
    vf_text text = {0};
    vf_text_add_quoted(&text, bytes, size);
    return vf_keep(text.items);
}

VF_TEST(quoted_text_reads_as_a_c_literal) {
    VF_ASSERT_EQ(quoted("\0\x1f ~\x7f\x80\\\"\r\n\té", 13),
                 "\"\\x00\\x1f ~\\x7f\\x80\\\\\\\"\\r\\n\\té\"");
    VF_ASSERT_EQ(quoted("aé", 2), "\"a\\xc3\"");
    VF_ASSERT_EQ(quoted("abc", 2), "\"ab\"");
    VF_ASSERT_EQ(quoted("\xe2\x82\xac\x80", 4), "\"€\\x80\"");
    VF_ASSERT_EQ(quoted(vf_format("%0200d", 1), 200), vf_format("\"%0200d\"", 1));
    VF_ASSERT_EQ(quoted(vf_format("%0201d", 1), 201), vf_format("\"%0200d\"... (201 bytes)", 0));
}

VF_TEST(lines_stop_at_the_size_given) {
    vf_text text = {0};
    vf_text_add_lines(&text, "> ", "one\n\ntwo and\n", 8);
    VF_ASSERT_EQ((char *)vf_keep(text.items), "> one\n> \n> two\n");
}

static void allocates_every_way(void) {
    static const char zeros[5000];
    typedef struct {
        _Alignas(4096) int first;
    } page;
    VF_ASSERT(vf_alloc(0));
    VF_ASSERT_BYTES(vf_alloc(100), 100, zeros, 100);
    VF_ASSERT_BYTES(vf_alloc(5000), 5000, zeros, 5000);
    VF_ASSERT_EQ((uintptr_t)VF_NEW(page, 1) % 4096, 0);
    VF_ASSERT_EQ(VF_NEW(page)->first, 0);
}

VF_TEST(memory_is_zeroed_aligned_and_freed) { assert_passes(allocates_every_way); }

VF_TEST(running_out_of_memory_says_so_and_aborts) {
    size_t capacity = 0;
    VF_ASSERT_DIES(SIGABRT, "vfake: out of memory", (meter.is_full = true, vf_heap_allocate(1)));
    VF_ASSERT_DIES(SIGABRT, "vfake: out of memory",
                   vf_grow(NULL, &capacity, 0, SIZE_MAX / 8 + 2, 8));
}

static void pushes_many(void) {
    VF_ARRAY(int) numbers = {0};
    size_t growths = 0;
    for (int i = 0; i < 1000; i++) {
        growths += numbers.count == numbers.capacity;
        VF_PUSH(numbers, i);
    }
    VF_ASSERT_LE(growths, 7);
    VF_ASSERT_EQ(numbers.items[0] + numbers.items[999], 999);
    VF_RESERVE(numbers, 5000);
    VF_ASSERT_GE(numbers.capacity, 6000);
    vf_heap_free(numbers.items);
}

VF_TEST(an_array_doubles) { assert_passes(pushes_many); }

static void fills_a_table(void) {
    vf_table table = {0};
    vf_entry *entries[100];
    for (size_t i = 0; i < 100; i++)
        vf_table_add(&table, entries[i] = vf_heap_allocate(sizeof(vf_entry)), i * 6);
    for (size_t i = 0; i < 100; i++) VF_ASSERT_EQ(vf_table_find(&table, i * 6, NULL), entries[i]);
    vf_table_free(&table);
}

VF_TEST(a_table_grows_and_frees_its_entries) { assert_passes(fills_a_table); }
