/* Text that goes on past a NUL, wide literals, and char arrays of every kind. */
#include <vfake/fakes/fs.h>
#include <vfake/fakes/stream.h>
#include <vfake/test.h>

#include <string.h>

#include "support/failure.h"

VF_SUITE("unit.check.nuls");

#define FAILS(name, words, ...)                     \
    static void scene_##name(void) { __VA_ARGS__; } \
    VF_TEST(name) { VF_ASSERT_CONTAINS(failure_of(scene_##name), words); }

struct peer {
    char mac[6];
    short port;
};
VF_STRUCT(struct peer, mac, port);

static char frame[4] = {2, 0, 9, 0}, other_frame[4] = {2, 0, 7, 0};
static char frames[2][4] = {{2, 0, 9}, {2, 0, 8}};
static const char names[] = "a\0b";
static const char wanted_names[2][4] = {"a\0b", "a\0c"};

VF_TEST(equal_bytes_are_equal_past_a_nul) {
    char same[8] = "a\0b", both[2][4] = {"a\0c", "a\0b"};
    VF_ASSERT_EQ(frame, "\x02\x00\x09");
    VF_ASSERT_NE(frame, "\x02\x00\x07");
    VF_ASSERT_GT(frame, "\x02\x00\x07");
    VF_ASSERT_EQ(same, names);
    VF_ASSERT_EQ(same, "a\0b\0");
    VF_ASSERT_CONTAINS(frame, "\x09\x00");
    VF_ASSERT_LACKS(frame, "\x00\x07");
    VF_ASSERT_STARTS_WITH(frame, "\x02\x00");
    VF_ASSERT_CONTAINS("a\0b", "b");
    VF_ASSERT_ARRAY_CONTAINS(frames, 2, "\x02\x00\x08");
    VF_ASSERT_SAME_ITEMS(both, 2, wanted_names, 2);
    VF_ASSERT_EQ_AS(struct peer, {{0, 1, 2}, 80}, {{0, 1, 2}, 80});
}

VF_TEST(stale_bytes_after_text_do_not_count) {
    char got[8] = "hi\0one", wanted[8] = "hi\0two";
    const char padded[16] = "hi", *pointer = got;
    VF_ASSERT_EQ(got, "hi");
    VF_ASSERT_EQ(got, wanted);
    VF_ASSERT_EQ(pointer, wanted);
    VF_ASSERT_EQ(got, padded);
    VF_ASSERT_LACKS(got, "one");
    VF_ASSERT_EQ_AS(struct peer, {"hi\0on", 80}, {"hi", 80});
}

// clang-format off
FAILS(a_literal, "offset 2", VF_ASSERT_EQ(frame, "\x02\x00\x07"))
FAILS(a_literal_on_the_left, "offset 2", VF_ASSERT_EQ("\x02\x00\x07", frame))
FAILS(a_literal_that_ends_in_a_nul, "3 bytes, but 2 were", VF_ASSERT_EQ(frame, "\x02\x00"))
FAILS(a_constant, "offset 2", char got[] = "a\0c"; VF_ASSERT_EQ(got, names))
FAILS(two_binary_buffers, "so it is bytes", VF_ASSERT_EQ(frame, other_frame))
FAILS(a_pointer_has_no_size, "use VF_ASSERT_BYTES", VF_ASSERT_NE((const char *)frame, "\x03\x00\x07"))
FAILS(a_part_of_a_pointer, "use VF_ASSERT_BYTES", VF_ASSERT_LACKS((const char *)frame, "\x09\x00"))
FAILS(a_start, "part:  \"\\x02\\x00\\x07\"", VF_ASSERT_STARTS_WITH(frame, "\x02\x00\x07"))
FAILS(a_part, "bytes: \"\\x02\\x00\\t\\x00\"", VF_ASSERT_CONTAINS(frame, "\x00\x07"))
FAILS(an_item, "is not there", VF_ASSERT_ARRAY_CONTAINS(frames, 2, "\x02\x00\x07"))
FAILS(items_in_order, "index 1", char got[2][4] = {"a\0b", "a\0d"}; VF_ASSERT_ARRAY_EQ(got, 2, wanted_names, 2))
FAILS(items_in_any_order, "missing:    \"a\\x00c\"", char got[2][4] = {"a\0b", "a\0d"}; VF_ASSERT_SAME_ITEMS(got, 2, wanted_names, 2))
FAILS(a_member, "they differ in mac", VF_ASSERT_EQ_AS(struct peer, {{0, 1, 2}, 80}, {{0, 1, 3}, 80}))
FAILS(what_is_printed, "a\\\\0b", VF_ASSERT_PRINTS(stdout, "a\0b", fputs("a", stdout)))
FAILS(a_wide_literal, "wide literal", VF_ASSERT_NE((const wchar_t *)(wchar_t[]){L"a"}, L"a"))
FAILS(a_wide_item, "wide literal", const wchar_t *all[] = {(wchar_t[]){L"a"}}; VF_ASSERT_ARRAY_LACKS(all, 1, L"a"))
// clang-format on

#pragma GCC diagnostic ignored "-Wvla"

VF_TEST(an_array_of_variable_length_is_not_read_past_its_end) {
    const volatile size_t two = 2;
    char full[two];
    memcpy(full, "ab", sizeof full);
    VF_ASSERT_EQ(full, "ab");
    VF_ASSERT_LACKS(full, "abc");
    VF_ASSERT_EQ(VF_DETAIL_EXTENT_OF(full), 2 * VF_DETAIL_ONE_CHAR);
}

VF_TEST(an_array_of_unknown_length_is_text) {
    struct note {
        int size;
        char text[];
    } *note = vf_alloc(sizeof *note + 8);
    memcpy(note->text, "hello", 6);
    VF_ASSERT_EQ(note->text, "hello");
}

VF_TEST(a_script_keeps_its_nuls) {
    vf_fake_stream *fake = vf_fake_stream_new(NULL);
    vf_fake_stream_expect(fake, "a\0b");
    vf_fake_stream_answer(fake, "c\0d");
    char got[8];
    VF_ASSERT_EQ(vf_stream_write(vf_fake_stream_resource(fake), "a\0b", 3), 3);
    VF_ASSERT_EQ(vf_stream_read(vf_fake_stream_resource(fake), got, sizeof got), 3);
    VF_ASSERT_BYTES(got, 3, "c\0d", 3);
}

static vf_fs files;

static void compares_another_tail(void) { VF_ASSERT_FILE(files, "f", "a\0c"); }
static void looks_at_a_cut_path(void) { VF_ASSERT_EXISTS(files, "f\0g"); }

VF_TEST(a_file_keeps_its_nuls) {
    vf_fake_fs *fake = vf_fake_fs_new(NULL);
    files = vf_fake_fs_resource(fake);
    vf_fake_fs_put(fake, "f", "a\0b");
    VF_ASSERT_FILE_BYTES(files, "f", "a\0b", 3);
    VF_ASSERT_FILE(files, "f", "a\0b");
    VF_ASSERT_CONTAINS(failure_of(compares_another_tail), "offset 2");
    VF_ASSERT_CONTAINS(failure_of(looks_at_a_cut_path), "goes on past a NUL");
}

typedef struct {
    const char *data;
    char tag[4];
} tagged;
VF_STRUCT(tagged, data, tag);

#define SPLIT_FRAME \
    "\x41\n\102"    \
    "\000c"

// clang-format off
static void item_holds_a_nul(void) { VF_ASSERT_ARRAY_EQ(VF_ITEMS(const char *, "a"), VF_ITEMS(const char *, "a\0c")); }
static void macro_holds_a_nul(void) { VF_ASSERT_SAME_ITEMS(VF_ITEMS(const char *, "A\nB"), VF_ITEMS(const char *, SPLIT_FRAME)); }
static void member_holds_a_nul(void) { VF_ASSERT_EQ_AS(tagged, {"a", ""}, {"a\0c", ""}); }
// clang-format on

VF_TEST(a_literal_is_not_cut_by_becoming_an_item_or_a_member) {
    VF_ASSERT_CONTAINS(failure_of(item_holds_a_nul), "goes on past a NUL after \"a\"");
    VF_ASSERT_CONTAINS(failure_of(macro_holds_a_nul), "goes on past a NUL");
    VF_ASSERT_CONTAINS(failure_of(member_holds_a_nul), "goes on past a NUL");
    VF_ASSERT_ARRAY_EQ(VF_ITEMS(const char *, "a\\0", "\033", NULL),
                       VF_ITEMS(const char *, "a\\0", "\x1b", NULL));
    VF_ASSERT_EQ_AS(tagged, {"a", "b\0c"}, {"a", "b\0c"});
}

VF_TEST(a_row_of_variable_length_is_evaluated_once) {
    const volatile size_t three = 3;
    char rows[2][three];
    memcpy(rows, "ab\0cd", sizeof rows);
    const char *const known[] = {"ab"};
    size_t uses = 0;
    VF_ASSERT_EQ(rows[uses++ / 16], "ab");
    VF_ASSERT_NE("cd", rows[uses++ / 16]);
    VF_ASSERT_LACKS(rows[uses++ / 16], "c");
    VF_ASSERT_CONTAINS("abc", rows[uses++ / 16]);
    VF_ASSERT_ARRAY_CONTAINS(known, 1, rows[uses++ / 16]);
    VF_ASSERT_EQ(uses, 5);
}
