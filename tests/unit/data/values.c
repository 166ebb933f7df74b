#include <vfake/check/text.h>
#include <vfake/data.h>
#include <vfake/test.h>

#include <float.h>
#include <pthread.h>
#include <regex.h>
#include <string.h>

#include "support/failure.h"

VF_SUITE("unit.data.values");

VF_TEST(ranges_hold, .runs = 2000) {
    const int64_t low = vf_any_int(INT64_MIN, INT64_MAX);
    const int64_t high = vf_any_int(low, INT64_MAX);
    const int64_t between = vf_any_int(low, high);
    VF_ASSERT(low <= between && between <= high);
    const uint64_t floor = vf_any_uint(0, UINT64_MAX);
    VF_ASSERT_GE(vf_any_uint(floor, UINT64_MAX), floor);
    const double least = vf_any_real(-DBL_MAX, DBL_MAX);
    const double most = vf_any_real(least, DBL_MAX);
    const double real = vf_any_real(least, most);
    VF_ASSERT(least <= real && real <= most);
}

VF_TEST(plain_draws_are_even) {
    int counts[7] = {0};
    double sum = 0;
    for (int i = 0; i < 70000; i++) {
        counts[vf_any_int(-2, 4) + 2]++;
        sum += vf_any_real(-1, 3);
    }
    for (int i = 0; i < 7; i++) VF_ASSERT_NEAR(counts[i], 10000, 600, "for %d", i - 2);
    VF_ASSERT_NEAR(sum / 70000, 1, 0.03);
}

VF_TEST(any_int_is_a_function_too) { VF_ASSERT_EQ((&vf_any_int)(4, 4), 4); }

typedef enum { RED = 1, GREEN = 4 } colour;

VF_TEST(every_item_of_a_list_comes) {
    VF_ANY_ARRAY(colours, VF_ANY_OF(colour, RED, GREEN), .count = 2, .distinct = true);
    VF_ASSERT_SAME_ITEMS(colours.items, colours.count, VF_ITEMS(colour, RED, GREEN));
    VF_ANY_ARRAY(truths, vf_any_bool(), .distinct = true, .count = 2);
    VF_ASSERT_NE(truths.items[0], truths.items[1]);
    VF_ASSERT_EQ(VF_ANY_OF(const char *, "a, b"), "a, b");
}

static bool has_form(const char *text, const char *pattern) {
    regex_t compiled;
    VF_ASSERT_EQ(regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB), 0);
    const bool matches = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return matches;
}

VF_TEST(texts_have_their_forms, .runs = 20) {
    VF_ASSERT(has_form(vf_any_slug(), "^[a-z]+-[a-z]+-1$"));
    VF_ASSERT(has_form(vf_any_folder_path(), "^[a-z]+-2/[a-z]+$"));
    VF_ASSERT(has_form(vf_any_file_path(), "^[a-z]+-3/[a-z]+\\.[a-z]+$"));
    VF_ASSERT(has_form(vf_any_words(3), "^[a-z]+ [a-z]+ [a-z]+$"));
    VF_ASSERT(has_form(vf_any_uuid(),
                       "^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$"));
    const int64_t seconds = vf_any_timestamp() / 1000000000;
    VF_ASSERT(seconds >= 946684800 && seconds < 2145916800);
}

VF_TEST(plain_text_is_printable) {
    VF_ASSERT(has_form(vf_any_text(500, 500), "^[ -~]{200}[ -~]{200}[ -~]{100}$"));
}

VF_TEST(a_propertys_text_is_utf8_of_the_right_length, .runs = 500) {
    const char *text = vf_any_text(2, 9);
    VF_ASSERT(strlen(text) >= 2 && strlen(text) <= 9);
    for (size_t size; *text; text += size) {
        size = vf_utf8_size((const unsigned char *)text, strlen(text));
        VF_ASSERT(size > 0);
    }
}

VF_TEST(an_array) {
    VF_IT("has three items unless told") {
        VF_ANY_ARRAY(names, vf_any_slug());
        VF_ANY_ARRAY(none, vf_any_slug(), .count = 0);
        VF_ASSERT_EQ(names.count, 3);
        VF_ASSERT_NE(names.items[0], names.items[2]);
        VF_ASSERT_EQ(none.count, 0);
    }
    VF_IT("can be made from locals") {
        int local = 4;
        VF_ANY_ARRAY(picks, VF_ANY_OF(int, local, local));
        VF_ASSERT_EQ(picks.items[2], 4);
    }
    VF_IT("can be a whole range") {
        VF_ANY_ARRAY(all, vf_any_int(1, 5000), .count = 5000, .distinct = true);
        int64_t sum = 0;
        for (size_t i = 0; i < all.count; i++) sum += all.items[i] * all.items[i];
        VF_ASSERT_EQ(sum, INT64_C(5000) * 5001 * 10001 / 6);
    }
    VF_IT("tells bytes apart by their contents") {
        VF_ANY_ARRAY(blocks, vf_any_bytes(1), .count = 256, .distinct = true);
        int sum = 0;
        for (size_t i = 0; i < blocks.count; i++) sum += blocks.items[i][0];
        VF_ASSERT_EQ(sum, 255 * 256 / 2);
    }
    VF_IT("tells numbers and text apart by value") {
        VF_ANY_ARRAY(halves, (double)(vf_any_int(0, 999) % 3) / 2, .distinct = true);
        VF_ANY_ARRAY(digits, vf_format("%d", (int)vf_any_int(0, 999) % 3), .distinct = true);
        VF_ASSERT_SAME_ITEMS(halves.items, 3, VF_ITEMS(double, 0, 0.5, 1));
        VF_ASSERT_SAME_ITEMS(digits.items, 3, VF_ITEMS(const char *, "0", "1", "2"));
    }
}

VF_TEST(a_loop_may_draw_until_it_gets_a_value, .runs = 4) {
    int count = 0;
    while (vf_any_int(-3, 3) != 2 && count < 1000000) count++;
    while (vf_any_real(-1, 1) <= 0 && count < 1000000) count++;
    VF_ASSERT_LT(count, 1000000);
}

static void *draw_and_build(void *unused) {
    VF_ANY_ARRAY(all, vf_any_int(1, 3), .distinct = true);
    return unused;
}

VF_TEST(another_thread_can_draw_after_each_kind_of_value) {
    vf_any_bytes(1), vf_any_text(0, 1), vf_any_real(0, 1), vf_any_uuid(), vf_any_bool();
    VF_ANY_ARRAY(blocks, vf_any_bytes(1), .count = 100, .distinct = true);
    pthread_t thread;
    VF_ASSERT_EQ(VF_ANY_OF(int, 0) | pthread_create(&thread, NULL, draw_and_build, NULL), 0);
    VF_ASSERT_EQ(pthread_join(thread, NULL), 0);
}

static int64_t next(int64_t *counter) { return ++*counter; }

VF_TEST(the_ends_of_a_range_are_evaluated_from_left_to_right) {
    int64_t counter = 0;
    VF_ASSERT_NEAR(vf_any_int(next(&counter), next(&counter)), 1.5, 0.5);
    VF_ASSERT_NEAR(vf_any_uint((uint64_t)next(&counter), (uint64_t)next(&counter)), 3.5, 0.5);
    VF_ASSERT_NEAR(vf_any_real((double)next(&counter), (double)next(&counter)), 5.5, 0.5);
    VF_ASSERT_NEAR(strlen(vf_any_text((size_t)next(&counter), (size_t)next(&counter))), 7.5, 0.5);
}

static void empty_ints(void) { vf_any_int(1, 0); }
static void empty_uints(void) { vf_any_uint(1, 0); }
static void empty_reals(void) { vf_any_real(1, 0.5); }
static void endless_reals(void) { vf_any_real(0, DBL_MAX * 2); }
static void empty_lengths(void) { vf_any_text(2, 1); }
static void negative_size(void) { vf_any_bytes((size_t)-1); }
static void negative_count(void) { VF_ANY_ARRAY(items, vf_any_bool(), .count = (size_t)-1); }
static void too_many(void) {
    VF_ANY_ARRAY(items, vf_any_int(1, 3), .count = 1000000, .distinct = true);
}
static void negative_length(void) { vf_any_text(0, (size_t)-1); }
static void negative_words(void) { vf_any_words((size_t)-1); }
static void count_past_the_limit(void) { VF_ANY_ARRAY(items, vf_any_bool(), .count = 100000001); }
static void both_zeroes(void) {
    VF_ANY_ARRAY(items, vf_any_bool() ? 0.0 : -0.0, .count = 2, .distinct = true);
}
static void both_float_zeroes(void) {
    VF_ANY_ARRAY(items, vf_any_bool() ? 0.0F : -0.0F, .count = 2, .distinct = true);
}
static void two_null_texts(void) {
    VF_ANY_ARRAY(items, (const char *)NULL, .count = 2, .distinct = true);
}
static void discards(void) { vf_discard(); }

static const struct {
    const char *name;
    void (*body)(void);
} refusals[] = {
    {"vf_any_int(1, 0): the range is empty", empty_ints},
    {"vf_any_uint(1, 0): the range is empty", empty_uints},
    {"vf_any_real(1, 0.5): the range is empty", empty_reals},
    {"not finite", endless_reals},
    {"the range of lengths is empty", empty_lengths},
    {"is the size negative?", negative_size},
    {"is the count negative?", negative_count},
    {"1000000 distinct items were asked for, but only 3 exist;", too_many},
    {"generated; is the size negative?", negative_length},
    {"2^30 that can be generated", negative_words},
    {"100000001 items are more than", count_past_the_limit},
    {"but only 1 exists;", both_zeroes},
    {"only 1 exists", both_float_zeroes},
    {"1 exists", two_null_texts},
    {"vf_discard works only in a test with .runs", discards},
};

VF_TEST_EACH(refuses, refusals) { VF_ASSERT_CONTAINS(failure_of(row->body), row->name); }
