/* What failures say about rare values. */
#include <limits.h>
#include <math.h>

#include "support/shell.h"
#include "support/watch.h"

VF_SUITE("unit.check.rarities");

typedef struct {
    int items[17];
} row;
VF_STRUCT(row, items);

static const row last_is_one = {{[16] = 1}}, all_zero;

static void rarities(void) {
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
}

VF_TEST(explain_themselves) {
    assert_golden(report_on_thread(rarities), "tests/unit/check/golden/rarities.txt");
}
