/* Properties that first fail on a list of LENGTH items, which is taken from the environment. */
#include <vfake/data.h>
#include <vfake/test.h>

#include <stdlib.h>

#define SOME_RUNS .runs = 100, .timeout = 300

static size_t longest(void) {
    const char *length = getenv("LENGTH");
    return length ? strtoul(length, NULL, 10) : 1000;
}

/* The first runs take the ends of every range, which would leave little to shrink. A case that is
 * being shrunk is the only run of its process, and may have any length. */
static size_t any_length(void) {
    static int runs_in_this_process;
    const size_t length = (size_t)vf_any_uint(0, longest());
    if (runs_in_this_process++ > 0 && (runs_in_this_process <= 3 || length < longest()))
        vf_discard();
    return length;
}

VF_TEST(can_be_short, SOME_RUNS) {
    VF_ANY_ARRAY(list, vf_any_int(-1000000, 1000000), .count = any_length());
    for (size_t i = 1; i < list.count; i++) VF_ASSERT_LE(list.items[i - 1], list.items[i]);
}

VF_TEST(must_stay_long, SOME_RUNS) {
    VF_ANY_ARRAY(list, vf_any_int(-1000000, 1000000), .count = any_length());
    VF_ASSERT_LT(list.count, longest() / 2);
}

VF_TEST(has_a_fixed_length, SOME_RUNS) {
    VF_ANY_ARRAY(list, vf_any_int(-1000000, 1000000), .count = longest());
    for (size_t i = 1; i < list.count; i++) VF_ASSERT_LE(list.items[i - 1], list.items[i]);
}

VF_TEST(has_a_fixed_length_and_fails_by_its_sum, SOME_RUNS) {
    VF_ANY_ARRAY(list, vf_any_int(0, 1000000), .count = longest());
    int64_t sum = 0;
    for (size_t i = 0; i < list.count; i++) sum += list.items[i];
    VF_ASSERT_LT(sum, 1000);
}

VF_TEST(has_a_fixed_length_and_fails_in_its_first_half, SOME_RUNS) {
    const unsigned char *bytes = vf_any_bytes(longest());
    for (size_t i = 0; i < longest() / 2; i++) VF_ASSERT_LT(bytes[i], 200);
}

VF_TEST(has_a_fixed_length_and_needs_its_first_item_twice, SOME_RUNS) {
    const unsigned char *bytes = vf_any_bytes(longest());
    size_t equal = 0;
    for (size_t i = 1; i < longest() / 10; i++) equal += bytes[i] == bytes[0] && bytes[0] % 255;
    VF_ASSERT_EQ(equal, 0);
}
