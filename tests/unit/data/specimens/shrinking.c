/* Failures that only some pass of the shrinker can make small, and other ends of a property.
 * golden/shrinking.txt pins the reports. */
#include <vfake/data.h>
#include <vfake/test.h>

#define MANY_RUNS .runs = 2000, .timeout = 300

VF_TEST(a_pair_must_stay_near, MANY_RUNS) {
    const int64_t a = vf_any_int(0, 100000), b = vf_any_int(0, 100000);
    VF_ASSERT(a < 1000 || b != a + 1);
}

VF_TEST(three_must_stay_equal, MANY_RUNS) {
    const int64_t a = vf_any_int(0, 100000), b = vf_any_int(0, 100000), c = vf_any_int(0, 100000);
    VF_ASSERT(a < 10 || a != b || b != c);
}

VF_TEST(two_can_change_places, MANY_RUNS) {
    const int64_t a = vf_any_int(0, 40), b = vf_any_int(0, 40);
    VF_ASSERT_NE(a * b, 37 * 5);
}

VF_TEST(a_value_is_a_power_of_two, MANY_RUNS) {
    const uint64_t value = vf_any_uint(0, UINT64_C(1) << 40);
    VF_ASSERT(value < 1000 || (value & (value - 1)) != 0);
}

VF_TEST(a_loop_draws_whether_to_go_on, MANY_RUNS) {
    int64_t count = 0;
    while (vf_any_int(0, 30) > 0) count += vf_any_int(0, 100) > 90;
    VF_ASSERT_LT(count, 2);
}

VF_TEST(a_loop_draws_until_it_gets_no_zero, .runs = 20, .timeout = 300) {
    while (vf_any_uint(0, 3) == 0) continue;
    vf_fail("at once");
}

VF_TEST(a_loop_has_a_fixed_length, MANY_RUNS) {
    int64_t count = 0;
    for (int i = 0; i < 200; i++) count += vf_any_int(0, 100) == 77;
    VF_ASSERT_LT(count, 2);
}

VF_TEST(a_list_of_lists, MANY_RUNS) {
    int64_t total = 0;
    for (int64_t lists = vf_any_int(0, 12); lists > 0; lists--)
        for (int64_t items = vf_any_int(0, 12); items > 0; items--) total += vf_any_int(0, 9) == 7;
    VF_ASSERT_LT(total, 2);
}

VF_TEST(a_list_comes_late, MANY_RUNS) {
    (void)vf_any_bytes(20);
    VF_ANY_ARRAY(list, vf_any_int(0, 1000), .count = (size_t)vf_any_int(0, 200));
    for (size_t i = 0; i < list.count; i++) VF_ASSERT_NE(list.items[i] % 100, 42);
}

typedef struct {
    int x, y;
} point;
VF_BUILDER(point, (x, vf_any_int(-9, 9)), (y, vf_any_int(-9, 9)));

VF_TEST(distinct_points, MANY_RUNS) {
    const size_t count = (size_t)vf_any_int(0, 30);
    const point *points = VF_BUILD_MANY(count, point);
    for (size_t i = 1; i < count; i++) VF_ASSERT(points[i].x < 5 || points[i - 1].y > -5);
}

VF_TEST(fails_with_the_simplest_case, .runs = 5) { VF_ASSERT_LT(vf_any_uint(0, 9), 0); }

VF_TEST(fails_only_in_a_discarded_case, .runs = 50) {
    const int64_t number = vf_any_int(0, 100);
    if (number > 10) vf_record_failure(VF_HERE, "too large");
    if (number < 50) vf_discard();
}

VF_TEST(asserts_only_in_discarded_cases, .runs = 20) {
    if (vf_any_bool()) return;
    vf_count_check();
    vf_discard();
}

VF_TEST(draws_too_much_to_shrink, .runs = 2, .timeout = 300) {
    (void)vf_any_bytes((1 << 20) + 1);
    vf_fail("on purpose");
}

VF_TEST(fails_only_at_first, .runs = 5) {
    static int runs;
    VF_ASSERT(vf_any_int(1, 9) < 9 || ++runs > 2);
}

#define COLOURS 1, 2, 3
typedef enum { DOWN, UP } state;
VF_ENUM(state, DOWN, UP);

VF_TEST(shows_every_kind_of_value) {
    (void)VF_ANY_OF(int, COLOURS, 4);
    (void)VF_GET(state);
    (void)vf_any_bytes(1);
    (void)vf_any_bytes(64);
    (void)vf_any_bytes(65);
    vf_fail("on purpose");
}
