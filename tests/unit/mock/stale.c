/* Checks that would read what has changed since, what was never copied, or what they can't see. */
#include <stdio.h>
#include <string.h>

#include "verdict.h"

VF_SUITE("unit.mock.stale");

typedef struct {
    const char *name;
    char tag[4];
} person;

typedef struct {
    int size;
} packet;

typedef struct {
    const char *words;
} heading;
VF_STRUCT(heading, words);

VF_MOCK_STATIC(heading, top);
VF_MOCK_STATIC(void, unmarked, (const char *, p));
VF_MOCK_STATIC(void, marked, (const char *, p, VF_BYTES(n)), (size_t, n));
VF_MOCK_STATIC(void, meet, (person, who));
VF_MOCK_STATIC(void, launch, (const char *const *, words, VF_COUNTED(n)), (int, n));
VF_MOCK_STATIC(void, post, (const packet *, sent, VF_POINTEE));
VF_MOCK_STATIC(void, look_up, (const char *, key, VF_STRING));
VF_MOCK_STATIC(const char *, title);
VF_MOCK_PRINTF(void, note_down);

static char reused[8];

static vf_matcher numbered(int number, bool is_whole) {
    snprintf(reused, sizeof reused, "k%d", number);
    return is_whole ? VF_EQ(reused) : VF_CONTAINS(&reused[0]);
}

VF_TEST(a_matcher_keeps_the_text_that_it_was_made_with) {
    const vf_matcher whole = numbered(1, true), part = numbered(1, false),
                     bytes = VF_BYTES_EQ(reused, 2),
                     either = VF_EITHER(numbered(1, true), numbered(2, true));
    look_up("k1");
    VF_ASSERT_CALLED(look_up_mock, 1, .key = whole);
    VF_ASSERT_CALLED(look_up_mock, 1, .key = part);
    VF_ASSERT_CALLED(look_up_mock, 1, .key = bytes);
    VF_ASSERT_CALLED(look_up_mock, 1, .key = either);
    VF_ASSERT_CALLED(look_up_mock, 1, .key = VF_EITHER(numbered(1, true), numbered(2, true)));
}

VF_TEST(what_was_kept_can_be_read) {
    unmarked(strcpy(reused, "a"));
    meet((person){reused, "tag"});
    marked("a\0b", 3);
    marked("ab", 3);
    marked("ab", 0);
    VF_ASSERT_EQ(VF_CALL(meet_mock, 0).who.tag, "tag");
    VF_ASSERT_EQ(meet_mock.calls[0].who.tag, "tag");
    VF_ASSERT_BYTES(reused, strlen(VF_CALL(unmarked_mock, 0).p), VF_CALL(marked_mock, 0).p, 1);
    VF_ASSERT_EQ(marked_mock.calls[0].p, "a\0b");
    VF_ASSERT_CONTAINS(marked_mock.calls[0].p, "b");
    VF_ASSERT_EQ(VF_CALL(marked_mock, 1).p, "ab");
    VF_ASSERT_EQ(VF_CALL(marked_mock, 2).p, "");
}

VF_TEST(what_lies_near_an_unkept_pointer_can_be_read) {
    char name[] = "ada";
    meet((person){name, "tag"});
    marked(name, 1);
    VF_ASSERT_EQ(VF_CALL(meet_mock, 0).who.tag + 1, "ag");
    VF_ASSERT_EQ(name + VF_CALL(marked_mock, 0).n, "da");
}

VF_TEST(a_copy_stands_for_its_original_in_addresses_and_alignment) {
    static char bytes[80];
    for (size_t i = 0; i < 64; i++) {
        marked(bytes + i, 8);
        const char *copy = VF_LAST_CALL(marked_mock).p;
        VF_ASSERT_EQ((uintptr_t)copy % 8, (uintptr_t)(bytes + i) % 8);
        VF_ASSERT_EQ((uintptr_t)copy % 64 == 0, (uintptr_t)(bytes + i) % 64 == 0);
        VF_ASSERT_EQ((const void *)(copy + 3), (const void *)(bytes + i + 3));
        VF_ASSERT_EQ((const void *)(copy + 8), (const void *)(bytes + i + 8));
    }
}

#define UNKEPT(name, ...) FAILS(name, "was not kept", strcpy(reused, "a"); __VA_ARGS__)
#define PAST(name, ...) FAILS(name, "reads past the copy", __VA_ARGS__)

// clang-format off
UNKEPT(bytes, unmarked(reused); VF_ASSERT_BYTES("a", 1, VF_LAST_CALL(unmarked_mock).p, 1))
UNKEPT(an_offset, unmarked(reused); VF_ASSERT_BYTES(VF_CALL(unmarked_mock, 0).p + 1, 1, "", 1))
UNKEPT(an_items_address, unmarked(reused); VF_ASSERT_BYTES(&unmarked_mock.calls[0].p[1], 1, "", 1))
UNKEPT(an_offset_that_comes_first, unmarked(reused); VF_ASSERT_BYTES(1 + VF_CALL(unmarked_mock, 0).p, 1, "", 1))
UNKEPT(an_offset_after_a_cast, unmarked(reused); VF_ASSERT_BYTES((const uint8_t *)(VF_CALL(unmarked_mock, 0).p) + 1, 1, "", 1))
UNKEPT(an_offset_back, unmarked(reused + 1); VF_ASSERT_EQ(unmarked_mock.calls[0].p - 1, "a"))
UNKEPT(an_offset_in_a_struct, meet((person){reused, ""}); VF_ASSERT_EQ(VF_CALL(meet_mock, 0).who.name + 1, ""))
UNKEPT(an_offset_in_an_array, launch((const char *[]){reused}, 1); VF_ASSERT_EQ(VF_CALL(launch_mock, 0).words[0] + 1, ""))
UNKEPT(returned_text, VF_STUB(title_mock, .returns = reused); title(); VF_ASSERT_EQ(VF_RETURNED(title_mock, 0), "a"))
UNKEPT(text_in_a_returned_struct, VF_STUB(top_mock, .returns = {reused}); top(); VF_ASSERT_EQ_AS(heading, VF_RETURNED(top_mock, 0), {"a"}))
FAILS(a_copied_mock, "a copy of a function's mock", __typeof__(top_mock) copy = top_mock; VF_ASSERT_CALLED(copy, 0))
UNKEPT(items, unmarked(reused); VF_ASSERT_ARRAY_EQ(VF_CALL(unmarked_mock, 0).p, 1, "a", 1))
UNKEPT(items_in_any_order, unmarked(reused); VF_ASSERT_SAME_ITEMS(VF_CALL(unmarked_mock, 0).p, 1, "a", 1))
UNKEPT(the_plain_field, unmarked(""); unmarked(reused); VF_ASSERT_EQ(unmarked_mock.calls[1].p, "a"))
UNKEPT(text_in_a_struct, meet((person){reused, ""}); VF_ASSERT_EQ(VF_CALL(meet_mock, 0).who.name, "a"))
UNKEPT(text_in_an_array, launch((const char *[]){reused}, 1); VF_ASSERT_LACKS(VF_CALL(launch_mock, 0).words[0], "b"))
UNKEPT(an_array_of_text, launch((const char *[]){reused}, 1);
       VF_ASSERT_ARRAY_EQ(VF_CALL(launch_mock, 0).words, 1, VF_ITEMS(const char *, "a")))
PAST(more_bytes_than_were_sent, marked("a", 1); VF_ASSERT_BYTES(VF_CALL(marked_mock, 0).p, 2, "a", 2))
PAST(more_items_than_were_sent, marked("ab", 2); VF_ASSERT_ARRAY_LACKS(marked_mock.calls[0].p + 1, 2, 'c'))
PAST(what_follows_a_struct, post(vf_alloc(20)); VF_ASSERT_LACKS((const char *)(VF_CALL(post_mock, 0).sent + 1), "a"))
FAILS(bytes_after_a_nul, "secret", marked("a\0secret", 8); VF_ASSERT_LACKS(VF_CALL(marked_mock, 0).p, "sec"))
FAILS(formatted_text_after_a_nul, "failed", note_down("a%csecret", 0); VF_ASSERT_EQ(VF_CALL(note_down_mock, 0).text, "a"))
// clang-format on

#if VF_DETAIL_HAS_FORK
#include <sys/wait.h>
#include <unistd.h>

static void look_up_in_a_child(void) {
    const pid_t child = fork();
    if (child == 0) {
        look_up("child");
        _exit(0);
    }
    waitpid(child, NULL, 0);
}

#define FORKED(name, ...) FAILS(name, "look_up was called in a forked child", __VA_ARGS__)

// clang-format off
FORKED(never_in_a_child, look_up_in_a_child(); VF_ASSERT_CALLED(look_up_mock, 0))
FORKED(no_other_calls_of_a_member, look_up_in_a_child(); VF_ASSERT_NO_OTHER_CALLS(look_up_mock))
FORKED(no_other_calls_at_all, look_up_in_a_child(); VF_ASSERT_NO_OTHER_CALLS())
FORKED(once_on_each_side, VF_EXPECT(look_up_mock); look_up_in_a_child(); look_up("parent"))
PASSES(a_childs_calls_can_be_forgotten, look_up_in_a_child(); VF_ASSERT_CALLED(marked_mock, 0);
       VF_FORGET_CALLS(look_up_mock); VF_ASSERT_CALLED(look_up_mock, 0))
// clang-format on
#endif
