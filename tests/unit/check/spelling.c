/* Reading a macro's arguments from their spelling. */
#include <vfake/test.h>

#include "check/spelling.h"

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

VF_TEST(the_next_argument_follows_the_comma) {
    VF_ASSERT_EQ(vf_next_argument("abc,  d, e"), "d, e");
    VF_ASSERT_EQ(vf_next_argument("abc}, d"), "}, d");
    VF_ASSERT_EQ(vf_next_argument("abc"), "");
}

VF_TEST(a_designator_names_a_member_a_part_of_it_or_another) {
    VF_ASSERT_EQ(vf_argument_names("home", "home"), VF_NAMES_NOTHING);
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
