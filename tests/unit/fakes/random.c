#include <vfake/fakes/random.h>
#include <vfake/test.h>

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
    char bytes[8];
    vf_fake_random_script_bytes(fake, "a\0c", 3);
    VF_ASSERT_EQ(vf_random_bytes(vf_fake_random_resource(fake), bytes, 1), 0);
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
