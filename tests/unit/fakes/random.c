#include <vfake/fakes/random.h>
#include <vfake/test.h>

#include "support/failure.h"

VF_SUITE("unit.fakes.random");

static int64_t draw(vf_fake_random *fake) {
    int64_t value = 0;
    VF_ASSERT_EQ(vf_random_between(vf_fake_random_resource(fake), INT64_MIN, INT64_MAX, &value), 0);
    return value;
}

static vf_fake_random *seeded(uint64_t seed) {
    return vf_fake_random_new(&(vf_fake_random_options){.seed = seed});
}

VF_TEST(a_seed_gives_splitmix64_in_little_endian_order) {
    unsigned char bytes[8];
    uint64_t number = 0;
    VF_ASSERT_EQ(vf_random_bytes(vf_fake_random_resource(seeded(1234567)), bytes, 8), 0);
    for (int i = 7; i >= 0; i--) number = number << 8 | bytes[i];
    VF_ASSERT_EQ(number, UINT64_C(6457827717110365317));
}

VF_TEST(only_fakes_with_one_seed_agree) {
    VF_ASSERT_EQ(draw(seeded(7)), draw(seeded(7)));
    VF_ASSERT_NE(draw(seeded(7)), draw(seeded(8)));
    VF_ASSERT_NE(draw(vf_fake_random_new(NULL)), draw(vf_fake_random_new(NULL)));
}

VF_TEST(the_script_comes_before_the_seed) {
    vf_fake_random *fake = seeded(7);
    vf_fake_random_script(fake, 6);
    vf_fake_random_script(fake, -1);
    vf_fake_random_fail(fake, "between");
    VF_ASSERT_EQ(vf_random_between(vf_fake_random_resource(fake), 1, 6, &(int64_t){0}), -EIO);
    VF_ASSERT_EQ(draw(fake), 6);
    VF_ASSERT_EQ(draw(fake), -1);
    VF_ASSERT_EQ(draw(fake), draw(seeded(7)));
}

VF_TEST(scripted_bytes_span_calls) {
    vf_fake_random *fake = vf_fake_random_new(NULL);
    char bytes[8] = "xx";
    vf_fake_random_script_bytes(fake, "a\0c", 3);
    VF_ASSERT_EQ(vf_random_bytes(vf_fake_random_resource(fake), bytes, 1), 0);
    VF_ASSERT_EQ(bytes[1], 'x');
    VF_ASSERT_EQ(vf_random_bytes(vf_fake_random_resource(fake), bytes + 1, 7), 0);
    VF_ASSERT_BYTES(bytes, 3, "a\0c", 3);
}

VF_TEST(only_the_last_incomplete_run_of_bits_is_refused) {
    int64_t value = 0;
    VF_ASSERT(vf_bits_to_range(UINT64_MAX - 6, 0, 9, &value));
    VF_ASSERT_EQ(value, 9);
    VF_ASSERT(!vf_bits_to_range(UINT64_MAX - 5, 0, 9, &value));
    VF_ASSERT(vf_bits_to_range(UINT64_MAX, -8, 7, &value));
    VF_ASSERT_EQ(value, 7);
    VF_ASSERT(vf_bits_to_range(UINT64_MAX, INT64_MIN, INT64_MAX, &value));
    VF_ASSERT_EQ(value, INT64_MAX);
}

VF_TEST(options_without_a_seed_draw_one) { VF_ASSERT_NE(draw(seeded(0)), draw(seeded(0))); }

VF_TEST(a_scripted_value_may_be_either_end_of_the_range) {
    vf_fake_random *fake = seeded(7);
    int64_t value = 0;
    vf_fake_random_script(fake, 4);
    VF_ASSERT_EQ(vf_random_between(vf_fake_random_resource(fake), 4, 4, &value), 0);
    VF_ASSERT_EQ(value, 4);
}

static void draw_below_the_range(void) {
    vf_fake_random *fake = seeded(7);
    vf_fake_random_script(fake, 0);
    VF_ASSERT_EQ(vf_random_between(vf_fake_random_resource(fake), 1, 6, &(int64_t){0}), -ERANGE);
}

VF_TEST(a_scripted_value_outside_the_range_is_erange) {
    const char *report = failure_of(draw_below_the_range);
    VF_ASSERT_CONTAINS(report, "0 is outside the range asked for, 1 to 6");
    VF_ASSERT_LACKS(report, "ERANGE");
}

VF_TEST(asking_for_no_bytes_cannot_fail_and_draws_nothing) {
    vf_fake_random *fake = seeded(7);
    const vf_random random = vf_fake_random_resource(fake);
    vf_fake_random_fail(fake, "bytes");
    VF_ASSERT_EQ(vf_random_bytes(random, NULL, 0), 0);
    VF_ASSERT_EQ(vf_random_bytes(random, &(char){0}, 1), -EIO);
    VF_ASSERT_EQ(draw(fake), draw(seeded(7)));
}

VF_TEST(bytes_are_the_same_in_one_call_or_in_calls_of_eight) {
    unsigned char whole[16], halves[16];
    const vf_random random = vf_fake_random_resource(seeded(7));
    vf_random_bytes(vf_fake_random_resource(seeded(7)), whole, 16);
    for (int at = 0; at < 16; at += 8) vf_random_bytes(random, halves + at, 8);
    VF_ASSERT_BYTES(halves, 16, whole, 16);
}

VF_TEST(a_sweep_forgives_what_is_left_undrawn, .sweep = true) {
    vf_fake_random *fake = seeded(7);
    char byte = 0;
    vf_fake_random_script_bytes(fake, "a", 1);
    const int result = vf_random_bytes(vf_fake_random_resource(fake), &byte, 1);
    VF_ASSERT_EQ(byte, result == 0 ? 'a' : 0);
}
