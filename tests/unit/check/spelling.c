/* Reading a macro's arguments from their spelling. */
#include <vfake/test.h>

#include "value/value.h"

VF_SUITE("unit.check.spelling");

static const char *first(const char *list) {
    return vf_format("%.*s", (int)vf_argument_length(list), list);
}

VF_TEST(an_argument_ends_at_a_comma_outside_brackets_and_quotes) {
    VF_ASSERT_EQ(first("last"), "last");
    VF_ASSERT_EQ(first("f(a, b), c"), "f(a, b)");
    VF_ASSERT_EQ(first("x[a, b], c"), "x[a, b]");
    VF_ASSERT_EQ(first("{a, {b}, c}, d"), "{a, {b}, c}");
    VF_ASSERT_EQ(first("a}, b"), "a");
    VF_ASSERT_EQ(first("\"a\\\",(\", \"b\""), "\"a\\\",(\"");
    VF_ASSERT_EQ(first("',', ','"), "','");
}

VF_TEST(a_quote_in_a_number_opens_no_literal) {
    VF_ASSERT_EQ(first("9'600, 1'000"), "9'600");
    VF_ASSERT_EQ(first("0xAB'CD, 'a'"), "0xAB'CD");
    VF_ASSERT_EQ(first("1.5e+1'0, .5'0"), "1.5e+1'0");
    VF_ASSERT_EQ(first(".5'0, 1'0"), ".5'0");
    VF_ASSERT_EQ(first("u8',', L'\\''"), "u8','");
    VF_ASSERT_EQ(first("'\"', '\\\\', b"), "'\"'");
}

VF_TEST(a_raw_string_ends_only_at_its_tag) {
    VF_ASSERT_EQ(first("R\"(a\",\\)\", b"), "R\"(a\",\\)\"");
    VF_ASSERT_EQ(first("u8R\"x()\",)y\",)x\", b"), "u8R\"x()\",)y\",)x\"");
}

VF_TEST(a_digraph_is_the_bracket_that_it_stands_for) {
    VF_ASSERT_EQ(first("<%a, b<:1, 2:>%>, c"), "<%a, b<:1, 2:>%>");
    VF_ASSERT_EQ(first("f<::g>(), c"), "f<::g>()");
    VF_ASSERT_EQ(vf_argument_list(".home = <% 1%>"), "1%>");
    VF_ASSERT_EQ(vf_argument_names(".home<:0:> = 1", "home[0]"), VF_NAMES_WHOLE);
}

VF_TEST(an_unfinished_literal_ends_with_the_text) {
    VF_ASSERT_EQ(first("'a\\\0, b"), "'a\\");
    VF_ASSERT_EQ(first("R\"x(a)\0x\", b"), "R\"x(a)");
    VF_ASSERT_EQ(first("(a\0), b"), "(a");
}

VF_TEST(the_next_argument_follows_the_comma) {
    VF_ASSERT_EQ(vf_next_argument("abc,  d, e"), "d, e");
    VF_ASSERT_EQ(vf_next_argument("abc}, d"), "}, d");
    VF_ASSERT_EQ(vf_next_argument("abc"), "");
}

VF_TEST(a_designator_names_a_member_a_part_of_it_or_another) {
    VF_ASSERT_EQ(vf_argument_names("home", "home"), VF_NAMES_NOTHING);
    VF_ASSERT_EQ(vf_argument_names(".5", "home"), VF_NAMES_NOTHING);
    VF_ASSERT_EQ(vf_argument_names(" . home . city = 1", "home.city"), VF_NAMES_WHOLE);
    VF_ASSERT_EQ(vf_argument_names(".home = 1", "home . city"), VF_NAMES_WHOLE);
    VF_ASSERT_EQ(vf_argument_names(".home = 1", "home[0]"), VF_NAMES_WHOLE);
    VF_ASSERT_EQ(vf_argument_names(".home.city = 1", "home"), VF_NAMES_PART);
    VF_ASSERT_EQ(vf_argument_names(".home[0] = 1", "home"), VF_NAMES_PART);
    VF_ASSERT_EQ(vf_argument_names(".home = 1", "homes"), VF_NAMES_OTHER);
    VF_ASSERT_EQ(vf_argument_names(".homes = 1", "home"), VF_NAMES_OTHER);
    VF_ASSERT_EQ(vf_argument_names(".home.city = 1", "homes"), VF_NAMES_OTHER);
    VF_ASSERT_EQ(vf_argument_names(".home = 1", "dome"), VF_NAMES_OTHER);
    VF_ASSERT_EQ(vf_argument_names(".home\0= 1", "home\0"), VF_NAMES_OTHER);
}

VF_TEST(a_list_is_what_follows_the_opening_brace) {
    VF_ASSERT_EQ(vf_argument_list(".home = { 1, 2}"), "1, 2}");
    VF_ASSERT_EQ(vf_argument_list(".home = other"), NULL);
    VF_ASSERT_EQ(vf_argument_list("home\0{={1}"), NULL);
}
