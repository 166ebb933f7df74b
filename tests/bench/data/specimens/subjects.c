/* What ../data.c times. */
#include <vfake/clock.h>
#include <vfake/data.h>
#include <vfake/fs.h>
#include <vfake/test.h>

VF_TEST(two_integers, .runs = 1000000) {
    const int64_t a = vf_any_int(-1000000, 1000000);
    const int64_t b = vf_any_int(-1000000, 1000000);
    VF_ASSERT_EQ(a + b, b + a);
}

/* Until it first fails, only lists of 1,000 count. They are sorted in the first runs, which take
 * the bounds. */
VF_TEST(long_list, .runs = 1000) {
    static int runs_in_this_process;
    const size_t count = (size_t)vf_any_int(0, 1000);
    if (runs_in_this_process++ > 0 && count < 1000) vf_discard();
    VF_ANY_ARRAY(list, vf_any_int(-1000000, 1000000), .count = count);
    for (size_t i = 1; i < list.count; i++) VF_ASSERT_LE(list.items[i - 1], list.items[i]);
}

/* No item can go, so each must be lowered. */
VF_TEST(fixed_list, .runs = 100) {
    VF_ANY_ARRAY(list, vf_any_int(-1000000, 1000000), .count = 1000);
    for (size_t i = 1; i < list.count; i++) VF_ASSERT_LE(list.items[i - 1], list.items[i]);
}

VF_TEST(bare) { VF_ASSERT(true); }

VF_TEST_WITH(injected, (vf_fs, fs), (vf_clock, clock), (vf_test_file, file), (vf_test_dir, dir)) {
    VF_ASSERT(true);
}

VF_TEST_WITH(existing, (vf_fs, fs), (vf_clock, clock), (vf_test_file, existing_file),
             (vf_test_dir, existing_dir)) {
    VF_ASSERT(true);
}
