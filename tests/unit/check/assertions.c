/* What must pass. specimens/failures.c has what must fail. */
#include <vfake/test.h>

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

VF_SUITE("unit.check.assertions");

VF_TEST(numbers_compare_by_value) {
    const struct {
        unsigned small : 3;
        signed negative : 3;
    } bits = {5, -2};
    enum { RED = 2 } colour = RED;
    VF_ASSERT_EQ(bits.small, 5L);
    VF_ASSERT_EQ(bits.negative, -2.0);
    VF_ASSERT_EQ(colour, (uint8_t)2);
    VF_ASSERT_EQ(true, 1);
    VF_ASSERT_EQ(-0.0, 0);
    VF_ASSERT_EQ(0.5F, 0.5L);
    VF_ASSERT_LT(-1, 0U);
    VF_ASSERT_LT(-0.5, 0U);
    VF_ASSERT_NE(INT64_C(9007199254740993), 9007199254740992.0);
    VF_ASSERT_LT(UINT64_MAX, 0x1p64);
    VF_ASSERT_EQ(INT64_MIN, -0x1p63);
    VF_ASSERT_GT(INT64_MIN, -INFINITY);
    VF_ASSERT_NE(NAN, 0.0);
    VF_ASSERT_NE(NAN, 0);
    VF_ASSERT_LE(1, 1);
    VF_ASSERT_GE(1, 1);
}

VF_TEST(near_includes_its_bounds) {
    VF_ASSERT_NEAR(1.5, 1, 0.5);
    VF_ASSERT_NEAR(1, 1, 0);
    VF_ASSERT_NEAR(INFINITY, INFINITY, 0);
}

VF_TEST(char_pointers_are_text_and_others_are_addresses) {
    char buffer[8] = "abc", twin[8] = "abc";
    const char *nothing = NULL;
    VF_ASSERT_EQ(buffer, twin);
    VF_ASSERT_NE((void *)buffer, twin);
    VF_ASSERT_LT("abc", "abd");
    VF_ASSERT_LT((void *)&buffer[0], (void *)&buffer[1]);
    VF_ASSERT_EQ(nothing, NULL);
    VF_ASSERT_EQ(nothing, 0);
    VF_ASSERT_NE(0, (const void *)buffer);
    VF_ASSERT_NE(nothing, "");
    VF_ASSERT_EQ(abort, &abort);
    VF_ASSERT_CONTAINS(buffer, "bc");
    VF_ASSERT_LACKS(buffer, "cb");
    VF_ASSERT_STARTS_WITH(buffer, "ab");
    VF_ASSERT_BYTES(buffer, 8, twin, 8);
    VF_ASSERT_BYTES(NULL, 0, twin, 0);
}

VF_TEST(arguments_are_evaluated_once_and_notes_never) {
    int count = 0;
    const int items[] = {4, 4}, *at = items;
    VF_ASSERT(++count);
    VF_ASSERT_EQ(++count, 2, "%d", ++count);
    VF_ASSERT_NEAR(++count, 3, 0);
    VF_ASSERT_ARRAY_CONTAINS(at++, 1, ++count);
    VF_ASSERT_EQ(count, 4);
    VF_ASSERT_EQ(at, items + 1);
}

VF_TEST(a_passing_assertion_leaves_errno_alone) {
    errno = EDOM;
    VF_ASSERT_SAME_ITEMS(VF_ITEMS(int, 1, 2), VF_ITEMS(int, 2, 1));
    VF_ASSERT_EQ(vf_format("%d", 1), "1");
    VF_ASSERT_EQ(errno, EDOM);
}

VF_TEST(arrays_compare_across_item_types) {
    static const vf_impl a = {0}, b = {0};
    const signed char small[] = {-1, 2};
    const char *words[] = {"b", NULL, "a"};
    const vf_resource resources[] = {{2, &a}, {1, &b}, {1, &a}},
                      reordered[] = {{1, &a}, {2, &a}, {1, &b}};
    VF_ASSERT_ARRAY_EQ(small, 2, VF_ITEMS(float, -1, 2));
    VF_ASSERT_ARRAY_EQ(VF_ITEMS(short, -1, 2), VF_ITEMS(long double, -1, 2));
    VF_ASSERT_ARRAY_EQ(VF_ITEMS(bool, true), VF_ITEMS(uint64_t, 1));
    VF_ASSERT_ARRAY_EMPTY((int *)NULL, 0);
    VF_ASSERT_ARRAY_CONTAINS(words, 3, "a");
    VF_ASSERT_ARRAY_LACKS(small, 2, 254);
    VF_ASSERT_SAME_ITEMS(words, 3, VF_ITEMS(const char *, "a", "b", NULL));
    VF_ASSERT_SAME_ITEMS(words, 3, VF_ITEMS(const void *, words[2], words[0], NULL));
    VF_ASSERT_SAME_ITEMS(resources, 3, reordered, 3);
}

static void panics(vf_status status) { vf_panic(status, "on purpose"); }

static void expects_one_panic_then_panics(void) {
    VF_ASSERT_PANICS(VF_ERR_FAKE, panics(VF_ERR_FAKE));
    panics(VF_ERR_IN_USE);
}

VF_TEST(expected_panics_nest_and_repeat) {
    for (int round = 0; round < 3; round++)
        VF_ASSERT_PANICS(VF_ERR_IN_USE, expects_one_panic_then_panics());
    VF_ASSERT_EQ(vf_last_error(), "on purpose");
}

static void must_not_run(vf_status status, const char *message) {
    _exit(*message ? (int)status : 1);
}

VF_TEST(an_expected_panic_is_caught_past_a_users_handler) {
    const vf_panic_handler runners = vf_set_panic_handler(must_not_run);
    VF_ASSERT_PANICS(VF_ERR_FAKE, panics(VF_ERR_FAKE));
    VF_ASSERT_EQ(vf_set_panic_handler(runners), must_not_run);
}

VF_TEST(deaths_are_told_apart) {
    VF_ASSERT_DIES(SIGABRT, "VF_ERR_FAKE: on purpose", panics(VF_ERR_FAKE));
    VF_ASSERT_DIES(SIGKILL, "unfinished", {
        printf("unfinished");
        raise(SIGKILL);
    });
    VF_ASSERT_EXITS(0, "", _exit(0));
    VF_ASSERT_EXITS(7, NULL, exit(7));
}

VF_TEST(printing_is_captured_by_stream_and_nests) {
    VF_ASSERT_PRINTS(stderr, "raw", VF_ASSERT_EQ(write(STDERR_FILENO, "raw", 3), 3));
    VF_ASSERT_PRINTS(stdout, "ac", {
        printf("a");
        VF_ASSERT_EQ(VF_PRINTED(stdout, printf("b")), "b");
        printf("c");
    });
    VF_ASSERT_EQ(VF_PRINTED(stdout, printf("%0200000d", 0)), vf_format("%0200000d", 0));
}
