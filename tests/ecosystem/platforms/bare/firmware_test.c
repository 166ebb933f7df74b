/* What the examples don't reach on bare metal. Two tests fail on purpose. */
#include <vfake/data.h>
#include <vfake/test.h>

VF_TEST(prints_values) {
    VF_ASSERT_ARRAY_EQ(VF_ITEMS(float, 1, 2.5F), VF_ITEMS(uint64_t, 1, UINT64_MAX));
}

VF_TEST(shrinks, .runs = 100) { VF_ASSERT_LT(vf_any_int(0, 1000000), 4321); }

VF_TEST(formats_sizes) {
    VF_ASSERT_EQ(vf_format("%%z %3zu %td %jd", sizeof(char), (ptrdiff_t)-2, INTMAX_MIN),
                 "%z   1 -2 -9223372036854775808");
}

VF_TEST(waits) { VF_ASSERT_EVENTUALLY(true, .min_time = 0.02); }
