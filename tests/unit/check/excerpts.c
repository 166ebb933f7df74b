/* Which part of an array or a text a failure shows, and what it says of bad arguments. */
#include <math.h>

#include "support/shell.h"
#include "support/watch.h"

VF_SUITE("unit.check.excerpts");

#define GOLDEN(name) "tests/unit/check/golden/" name ".txt"

static const char *const no_text = NULL;
static const int *const no_items = NULL;
static const int ramp[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18};

static void arrays(void) {
    VF_ASSERT_ARRAY_EQ(no_items, 1, ramp, 1);
    VF_ASSERT_ARRAY_EQ(ramp, 1, no_items, 1);
    VF_ASSERT_SAME_ITEMS(no_items, 1, ramp, 1);
    VF_ASSERT_SAME_ITEMS(ramp, 1, no_items, 1);
    VF_ASSERT_ARRAY_EMPTY(no_items, PTRDIFF_MAX);
    VF_ASSERT_ARRAY_LACKS(no_items, 1, 0);
    VF_ASSERT_ARRAY_EQ(ramp, 12, ramp, 11);
    VF_ASSERT_ARRAY_EQ(ramp, 12, ramp, 19);
    VF_ASSERT_ARRAY_LACKS(ramp, 18, 12);
    VF_ASSERT_ARRAY_CONTAINS(ramp, 13, 13);
    VF_ASSERT_ARRAY_EQ(VF_ITEMS(bool, true, false), VF_ITEMS(long double, 1, 0.25));
}

VF_TEST(of_arrays) { assert_golden(report_on_thread(arrays), GOLDEN("arrays")); }

static const char *first(vf_resource self) { return self.impl ? "first" : NULL; }

static void unordered_items(void) {
    static const vf_impl impls[2] = {{.name = first}};
    const vf_resource resources[] = {{2, &impls[1]}, {1, &impls[1]}, {2, &impls[0]},
                                     {3, &impls[0]}, {1, &impls[0]}, {3, &impls[1]}};
    VF_ASSERT_SAME_ITEMS(resources, 6, resources, 0);
    VF_ASSERT_SAME_ITEMS(resources, 2, resources + 1, 2);
    VF_ASSERT_SAME_ITEMS(ramp, 0, ramp, 12);
    VF_ASSERT_SAME_ITEMS(VF_ITEMS(int, 5, 1), VF_ITEMS(int, 5, 3, 0));
    VF_ASSERT_SAME_ITEMS(VF_ITEMS(double, NAN, 2, NAN, 1, 0), VF_ITEMS(int, 2, 3, 1));
    VF_ASSERT_SAME_ITEMS(VF_ITEMS(int, 2, 3), VF_ITEMS(double, NAN, 2));
    VF_ASSERT_SAME_ITEMS(VF_ITEMS(const char *, "b", NULL, "a", NULL), ramp, 0);
    VF_ASSERT_SAME_ITEMS(VF_ITEMS(const void *, ramp, NULL, ramp, NULL), ramp, 0);
    VF_ASSERT_SAME_ITEMS(VF_ITEMS(int, 1), VF_ITEMS(void *, NULL));
    VF_ASSERT_SAME_ITEMS(&ramp, 1, ramp, 1);
    VF_ASSERT_SAME_ITEMS(ramp, 1, impls, 1);
}

VF_TEST(of_unordered_items) {
    assert_golden(report_on_thread(unordered_items), GOLDEN("unordered_items"));
}

static void texts(void) {
    const char *sixty = "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWX";
    const char *longer = vf_format("%sY", sixty);
    VF_ASSERT_CONTAINS(sixty, "xyz!");
    VF_ASSERT_CONTAINS(longer, "xyz!");
    VF_ASSERT_CONTAINS(longer, "yz!!");
    VF_ASSERT_CONTAINS("ab\nabc\nabcde\n\nabcd", "abcde!!!!!!");
    VF_ASSERT_CONTAINS("a\n\nb", "\n\nb!");
    VF_ASSERT_CONTAINS(longer, no_text);
    VF_ASSERT_LACKS(sixty, "X");
    VF_ASSERT_LACKS(longer, "X");
    VF_ASSERT_LACKS(longer, "c");
    VF_ASSERT_LACKS(&"hidden one\ntwo"[7], "e");
    VF_ASSERT_LACKS(longer, no_text);
    VF_ASSERT_STARTS_WITH(no_text, "");
    VF_ASSERT_EQ("", no_text);
    VF_ASSERT_EQ("a\nb\ncd", "a\nb\nce");
    VF_ASSERT_EQ(sixty, vf_format("%.30s", sixty));
    VF_ASSERT_EQ(sixty, vf_format("%.31s", sixty));
    VF_ASSERT_EQ(vf_format("€%.28s!", sixty), vf_format("€%.28s?", sixty));
    VF_ASSERT_EQ(vf_format("%.39s😀", sixty), vf_format("!%.38s€.", sixty));
    VF_ASSERT_EQ(vf_format("%.40s\x80\x80\x80\x80", sixty), "");
    VF_ASSERT_EQ("é", "\xc3");
    VF_ASSERT_EQ("\xc3", "é");
    VF_ASSERT_EQ(&"a\x80"[1], &"b\x81"[1]);
}

VF_TEST(of_texts) { assert_golden(report_on_thread(texts), GOLDEN("texts")); }

static void bytes_and_values(void) {
    const char *letters = "abcdefghijklmnopqrstuvwxyz";
    VF_ASSERT_BYTES(letters, 1, NULL, 1);
    VF_ASSERT_BYTES(letters, 1, NULL, 0);
    VF_ASSERT_BYTES(letters, SIZE_MAX, letters, 1);
    VF_ASSERT_BYTES(letters, 1, letters, SIZE_MAX);
    VF_ASSERT_BYTES(letters, 26, letters, 9);
    VF_ASSERT_BYTES(letters, 8, letters, 26);
    VF_ASSERT_BYTES("\x1f ~\x7f", 4, "\x80 ~\xff", 4);
    VF_ASSERT_NEAR((float)0.1, 0.25, 0);
    VF_ASSERT_NEAR(NAN, 1, 1);
    VF_ASSERT_NEAR(1, NAN, 1);
    VF_ASSERT_NEAR(INFINITY, INFINITY, -1);
    VF_ASSERT_NEAR(INFINITY, 1, INFINITY);
    VF_ASSERT_NEAR(1, INFINITY, INFINITY);
    VF_ASSERT_EQ(0.1, (float)0.1);
    VF_ASSERT_EQ((float)0.1, (float)0.2);
    VF_ASSERT_EQ((float)0.1, 1);
    VF_ASSERT_EQ(1, (float)0.1);
    VF_ASSERT_LT((float)0.1, (float)0.1);
    VF_ASSERT_EQ(1000001, 1000000.0);
    VF_ASSERT_EQ((void *)NULL, 1.5);
    VF_ASSERT_EQ("a", 1, "with a note");
    VF_ASSERT_STATUS(vf_error(VF_OK, "an old sentence"), VF_ERR_FAKE);
}

VF_TEST(of_bytes_and_values) {
    assert_golden(report_on_thread(bytes_and_values), GOLDEN("bytes_and_values"));
}

static int long_size;

static void searches_long_text(void) {
    VF_ASSERT_CONTAINS(vf_format("\n%0*d", long_size - 1, 1), "x");
}

VF_TEST(a_block_of_text_is_cut_after_4000_bytes) {
    long_size = 4000;
    VF_ASSERT_CONTAINS(outcome_of(searches_long_text)->report, "01\n    part: ");
    long_size = 4001;
    VF_ASSERT_CONTAINS(outcome_of(searches_long_text)->report, "00\n      ... (4001 bytes)\n");
}

static void compares_the_largest_sizes(void) {
    VF_ASSERT_BYTES(ramp, PTRDIFF_MAX, ramp, 0);
    VF_ASSERT_BYTES(ramp, 0, ramp, PTRDIFF_MAX);
}

VF_TEST(only_a_size_past_the_largest_is_called_negative) {
    VF_ASSERT_LACKS(report_on_thread(compares_the_largest_sizes), "negative");
}

static void differs_after_accents(void) { VF_ASSERT_EQ(&"....a\néé!"[4], "a\néé?"); }

VF_TEST(a_column_counts_the_characters_of_its_own_line) {
    VF_ASSERT_CONTAINS(outcome_of(differs_after_accents)->report, "line 2, column 3\n");
}
