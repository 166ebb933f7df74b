/* Properties that fail. golden/properties.txt pins the smallest case of each. */
#include <vfake/data.h>
#include <vfake/test.h>

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The time limit lets shrinking finish on a busy machine. */
#define MANY_RUNS .runs = 500, .timeout = 300

VF_TEST(boundary, MANY_RUNS) { VF_ASSERT_LT(vf_any_int(-1000000, 1000000), 4321); }

VF_TEST(negative, MANY_RUNS) { VF_ASSERT_GT(vf_any_int(INT64_MIN, INT64_MAX), -77); }

VF_TEST(only_at_the_edge, .runs = 3) { VF_ASSERT_NE(vf_any_uint(0, UINT64_MAX), UINT64_MAX); }

VF_TEST(scattered, MANY_RUNS) { VF_ASSERT_NE(vf_any_int(0, 1000000) % 7, 5); }

VF_TEST(real, MANY_RUNS) { VF_ASSERT_LT(vf_any_real(-1e9, 1e9), 2.5); }

VF_TEST(equal_pair, MANY_RUNS) {
    const int64_t a = vf_any_int(0, 1000000000);
    const int64_t b = vf_any_int(0, 1000000000);
    VF_ASSERT(a < 10 || a != b);
}

VF_TEST(sum, MANY_RUNS) {
    const int64_t a = vf_any_int(0, 1000);
    const int64_t b = vf_any_int(0, 1000);
    VF_ASSERT_LT(a + b, 1500);
}

VF_TEST(text, MANY_RUNS) { VF_ASSERT_LACKS(vf_any_text(0, 50), "z"); }

VF_TEST(unsorted_list, MANY_RUNS) {
    VF_ANY_ARRAY(list, vf_any_int(-1000, 1000), .count = (size_t)vf_any_int(0, 1000));
    const bool checked = vf_any_bool();
    for (size_t i = 1; checked && i < list.count; i++)
        VF_ASSERT_LE(list.items[i - 1], list.items[i]);
}

VF_TEST(distinct_list, MANY_RUNS) {
    VF_ANY_ARRAY(list, vf_any_int(0, 1000), .count = (size_t)vf_any_int(0, 50), .distinct = true);
    VF_ASSERT_LT(list.count, 3);
}

enum { PUSH, POP, NAME };

VF_TEST(commands, MANY_RUNS) {
    int64_t top = 0;
    for (int64_t left = vf_any_int(0, 200); left > 0; left--) {
        const int command = VF_ANY_OF(int, PUSH, POP, NAME);
        if (command == PUSH) top = vf_any_int(0, 1000);
        if (command == NAME) vf_any_slug();
        if (command == POP) VF_ASSERT_LT(top, 990);
    }
}

VF_TEST(crashes, MANY_RUNS) {
    if (vf_any_int(0, 1000000) > 999) abort();
    VF_ASSERT(true);
}

VF_TEST(respects_discards, MANY_RUNS) {
    const int64_t odd = vf_any_int(0, 1000);
    if (odd % 2 == 0) vf_discard();
    VF_ASSERT_LT(odd, 100);
}

VF_TEST(discards_nearly_all, .runs = 100) {
    if (vf_any_int(0, 1000000) != 123456) vf_discard();
    VF_ASSERT(true);
}

VF_TEST(never_asserts, .runs = 5) { vf_any_bool(); }

VF_TEST(keeps_state, .runs = 5) {
    static int runs;
    VF_ASSERT_LT(++runs, 3);
}

VF_TEST(has_a_limit_for_each_run, .runs = 6, .timeout = 1) { VF_ASSERT_EQ(usleep(200000), 0); }

VF_TEST(in_sections, .runs = 50) {
    const int64_t shared = vf_any_int(0, 100);
    VF_IT("passes") {
        VF_ASSERT_GE(shared, 0);
    }
    VF_IT("fails") {
        VF_ASSERT_LT(shared, 50);
    }
}

VF_TEST(plain) {
    vf_any_int(1, 1000000);
    vf_any_real(0, 1);
    vf_any_timestamp();
    vf_any_bytes(3);
    vf_any_text(5, 10);
    vf_any_words(2);
    vf_any_uuid();
    vf_any_file_path();
    vf_any_folder_path();
    _exit(1);
}

VF_TEST(goes_on_after_a_skip, MANY_RUNS) {
    const int64_t number = vf_any_int(0, 100);
    if (number == 0) vf_skip("zero is special");
    VF_ASSERT_LT(number, 50);
}

VF_TEST(passes_despite_a_skip, .runs = 20) {
    if (vf_any_bool()) vf_skip("not this one");
    VF_ASSERT(true);
}

VF_TEST(skips_nearly_all, .runs = 10) {
    if (vf_any_int(0, 1000000) != 123456) vf_skip("not that one");
    VF_ASSERT(true);
}

VF_TEST(skips_before_it_draws, .runs = 10) { vf_skip("no GPU here"); }

VF_TEST(shows_repeats_but_no_rejected_value) {
    for (int i = 0; i < 8; i++) vf_any_int(i / 2 == 1 ? 7 : 30, i / 2 == 1 ? 7 : 30);
    VF_ANY_ARRAY(all, vf_any_int(1, 4), .count = 4, .distinct = true);
    vf_fail("on purpose");
}
