/* How failures print numbers and statuses at the limits of their types. */
#include <limits.h>
#include <math.h>

#include "support/shell.h"
#include "support/watch.h"

VF_SUITE("unit.check.number_messages");

typedef struct {
    int items[17];
} row;
VF_STRUCT(row, items);

typedef struct {
    int items[16];
} short_row;
VF_STRUCT(short_row, items);

static const row last_is_one = {{[16] = 1}}, all_zero;

static void numbers(void) {
    VF_ASSERT_OK(VF_ERR_AMBIGUOUS);
    VF_ASSERT_OK(-4096);
    VF_ASSERT_OK(1000);
    VF_ASSERT_EQ(10U, 9U);
    VF_ASSERT_EQ(-INFINITY, INFINITY);
    VF_ASSERT_EQ(-1.000001, -1.0);
    VF_ASSERT_NEAR(INT64_MAX, -1, 0, "a note");
    VF_ASSERT_NEAR(UINT64_MAX - 1, 0.0, 0);
    VF_ASSERT_NE(-1, UINT_MAX);
    VF_ASSERT_EQ_AS(row, last_is_one, all_zero);
    VF_ASSERT_EQ_AS(short_row, (short_row){{[15] = 1}}, {{0}});
    VF_ASSERT_EQ(-NAN, 1);
    VF_ASSERT_EQ(0, 255U);
    VF_ASSERT_ARRAY_NEAR(VF_ITEMS(void *, NULL), VF_ITEMS(int, 0), 1);
    VF_ASSERT_ARRAY_NEAR(VF_ITEMS(int, 0), VF_ITEMS(void *, NULL), 1);
    vf_fail("once");
    vf_fail("twice");
}

VF_TEST(explain_themselves) {
    assert_golden(report_on_thread(numbers), "tests/unit/check/golden/numbers.txt");
}

static void returns_the_largest_errno(void) { VF_ASSERT_OK(-4095); }

VF_TEST(errnos_go_up_to_4095) {
    VF_ASSERT_CONTAINS(outcome_of(returns_the_largest_errno)->report, "-4095, as an errno: ");
}

static void returns_a_plain_int(void) { VF_ASSERT_OK(5); }
static void returns_a_status(void) { VF_ASSERT_STATUS((vf_status)5, VF_ERR_FAKE); }

VF_TEST(a_plain_int_shows_its_number_beside_the_name_of_a_status) {
    VF_ASSERT_CONTAINS(outcome_of(returns_a_plain_int)->report,
                       "actual:   5, as a vf_status: VF_ERR_IN_USE");
    VF_ASSERT_CONTAINS(outcome_of(returns_a_status)->report, "actual:   VF_ERR_IN_USE");
}

VF_TEST(a_nul_that_was_printed_shows_wherever_it_is) {
    VF_ASSERT_EQ(VF_PRINTED(stdout, fwrite("\0a\0", 1, 3, stdout)), "\\0a\\0");
}
