/* A history's unmarked pointer that reaches a check by a macro, a variable or a matcher. */
#include <stdio.h>
#include <string.h>

#include "port/port.h"
#include "verdict.h"

VF_SUITE("unit.mock.hidden_reads");

typedef struct {
    const char *text;
} caption;
VF_STRUCT(caption, text);

VF_MOCK_STATIC(void, show, (const char *, line), (size_t, size));
VF_MOCK_STATIC(void, fill, (char *, room), (size_t, size));
VF_MOCK_STATIC(void, audit, (const char *, line, VF_STRING));
VF_MOCK_STATIC(void, entitle, (caption, it));
VF_MOCK_STATIC(void, put_name, (const unsigned char *, name, VF_STRING));
VF_MOCK_STATIC(char *, next_line);

static char line[4];

static void show_and_change(void) {
    show(strcpy(line, "a"), 1);
    line[0] = 'b';
    audit(line);
    entitle((caption){line});
}

#define LAST_LINE VF_LAST_CALL(show_mock).line
#define LINE(i) show_mock.calls[i].line
#define RESULT VF_RETURNED(next_line_mock, 0)
#define UNKEPT(name, ...) FAILS(name, "was not kept", show_and_change(); __VA_ARGS__)

// clang-format off
UNKEPT(the_same_buffer, VF_ASSERT_EQ(VF_CALL(show_mock, 0).line, line))
UNKEPT(two_calls_with_one_buffer, show(line, 1); VF_ASSERT_EQ(VF_CALL(show_mock, 1).line, VF_CALL(show_mock, 0).line))
#if !VF_SMALL_MEMORY
static const char *last_line(void) { return LAST_LINE; }
UNKEPT(a_variable, const char *shown = LAST_LINE; VF_ASSERT_EQ(shown, "b"))
UNKEPT(a_variable_beside_a_call, const char *shown = LAST_LINE; VF_ASSERT_EQ(VF_CALL(audit_mock, 0).line, shown))
UNKEPT(a_variable_of_bytes, const char *shown = LAST_LINE; VF_ASSERT_BYTES(shown, 1, "b", 1))
UNKEPT(a_function, VF_ASSERT_EQ(last_line(), "b"))
UNKEPT(a_functions_argument, VF_ASSERT_EQ(strchr(VF_CALL(show_mock, 0).line, 'b'), "b"))
UNKEPT(a_macro, VF_ASSERT_LACKS(LAST_LINE, "a"))
UNKEPT(a_macro_with_an_offset, VF_ASSERT_LACKS(LAST_LINE + 1, "a"))
UNKEPT(a_macro_for_the_field, VF_ASSERT_EQ(LINE(0), "b"))
UNKEPT(a_macro_for_a_result, VF_STUB(next_line_mock, .returns = line); next_line(); VF_ASSERT_EQ(RESULT, "b"))
UNKEPT(a_sought_item, const char *const all[] = {"b"}; VF_ASSERT_ARRAY_CONTAINS(all, 1, VF_CALL(show_mock, 0).line))
UNKEPT(a_later_item, const char *const all[] = {"a", "b"}; VF_ASSERT_ARRAY_EQ(all, 2, VF_ITEMS(const char *, "a", VF_CALL(show_mock, 0).line)))
UNKEPT(an_expected_member, VF_ASSERT_EQ_AS(caption, {"b"}, {VF_CALL(show_mock, 0).line}))
UNKEPT(a_matchers_text, VF_ASSERT_CALLED(audit_mock, 1, .line = VF_EQ(LAST_LINE)))
UNKEPT(a_matchers_field, VF_ASSERT_CALLED(audit_mock, 1, .line = VF_EQ(LINE(0))))
UNKEPT(a_matchers_part, VF_ASSERT_CALLED(audit_mock, 1, .line = VF_CONTAINS(LAST_LINE)))
UNKEPT(a_matchers_bytes, VF_ASSERT_CALLED(audit_mock, 1, .line = VF_BYTES_EQ(LAST_LINE, 1)))
UNKEPT(a_matchers_member, VF_ASSERT_CALLED(entitle_mock, 1, .it = VF_EQ_AS(caption, {LAST_LINE})))
#if VF_DETAIL_HAS_OS
UNKEPT(printed_text, VF_ASSERT_PRINTS(stdout, LAST_LINE, fputs("b", stdout)))
#endif
#endif
// clang-format on

VF_TEST(the_test_can_read_its_own_buffers) {
    char *const room = vf_alloc(4), *const own = line;
    show_and_change();
    fill(room, 1);
    size_t size = VF_CALL(fill_mock, 0).size;
    VF_ASSERT_BYTES(room, size, "", 1);
    size = VF_CALL(show_mock, 0).size;
    VF_ASSERT_EQ(line, "b");
    VF_ASSERT_EQ(size, 1);
    VF_ASSERT_EQ((const void *)VF_CALL(show_mock, 0).line, (const void *)own);
    VF_ASSERT_EQ(own, "b");
    VF_ASSERT_BYTES(own, VF_CALL(show_mock, 0).size, "b", 1);
    VF_ASSERT_CALLED(audit_mock, 1, .line = VF_EQ(own));
}

VF_TEST(a_result_is_itself) {
    VF_STUB(next_line_mock, .returns = line);
    const char *const got = next_line();
    VF_ASSERT_EQ(got, VF_RETURNED(next_line_mock, 0));
}

VF_TEST(a_marked_string_of_bytes_is_text_beside_a_literal) {
    const unsigned char name[] = "a";
    put_name(name);
    VF_ASSERT_EQ(VF_CALL(put_name_mock, 0).name, "a");
}
