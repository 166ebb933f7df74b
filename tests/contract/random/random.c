/* Every bound here is so wide that a fair source misses it less than once in 10^12 runs. */
#include <vfake/fakes/random.h>
#include <vfake/test.h>

#include <pthread.h>
#include <string.h>

VF_SUITE("contract.random");

static vf_random open_fake(void) { return vf_fake_random_resource(vf_fake_random_new(NULL)); }

VF_PROVIDERS(sources, vf_random, {"real", vf_system_random}, {"fake", open_fake});

static int64_t draw(vf_random random, int64_t low, int64_t high) {
    int64_t value = 0;
    VF_ASSERT_EQ(vf_random_between(random, low, high, &value), 0);
    VF_ASSERT(value >= low && value <= high);
    return value;
}

VF_CONTRACT(bytes_fills_the_buffer_and_no_more, sources, random) {
    const size_t sizes[] = {0, 1, 7, 8, 9, 255, 256, 257, 1000};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        unsigned char buffer[1001] = {0}, seen[1001] = {0};
        for (int round = 0; round < 64; round++) {
            VF_ASSERT_EQ(vf_random_bytes(random, buffer, sizes[i]), 0);
            for (size_t at = 0; at < sizeof buffer; at++) seen[at] |= buffer[at];
        }
        for (size_t at = 0; at < sizeof seen; at++)
            VF_ASSERT_EQ(seen[at], at < sizes[i] ? 0xFF : 0);
    }
    VF_ASSERT_EQ(vf_random_bytes(random, NULL, 0), 0);
}

VF_CONTRACT(a_range_includes_both_ends_evenly, sources, random) {
    int counts[6] = {0};
    for (int i = 0; i < 6000; i++) counts[draw(random, -2, 3) + 2]++;
    for (int i = 0; i < 6; i++) VF_ASSERT_NEAR(counts[i], 1000, 250);
}

VF_CONTRACT(a_huge_range_has_no_bias, sources, random) {
    const int64_t quarter = INT64_C(1) << 62;
    int in_first_third = 0, negative = 0; /* a plain remainder would put half in the first third */
    for (int i = 0; i < 6000; i++) {
        in_first_third += draw(random, INT64_MIN, quarter - 1) < -quarter;
        negative += draw(random, INT64_MIN, INT64_MAX) < 0;
    }
    VF_ASSERT_NEAR(in_first_third, 2000, 350);
    VF_ASSERT_NEAR(negative, 3000, 350);
}

VF_CONTRACT(a_range_of_one_gives_that_value, sources, random) {
    VF_ASSERT_EQ(draw(random, INT64_MIN, INT64_MIN), INT64_MIN);
    VF_ASSERT_EQ(draw(random, INT64_MAX, INT64_MAX), INT64_MAX);
}

VF_CONTRACT(an_empty_range_is_einval, sources, random) {
    int64_t value = 7;
    VF_ASSERT_EQ(vf_random_between(random, 1, 0, &value), -EINVAL);
    VF_ASSERT_EQ(value, 7);
}

static void *draw_key(void *random) {
    void *key = vf_alloc(16);
    for (int i = 0; i < 1000; i++) VF_ASSERT_EQ(vf_random_bytes(*(vf_random *)random, key, 16), 0);
    return key;
}

VF_CONTRACT(threads_get_different_bytes, sources, random) {
    pthread_t thread;
    void *theirs = NULL;
    pthread_create(&thread, NULL, draw_key, &random);
    const void *ours = draw_key(&random);
    pthread_join(thread, &theirs);
    VF_ASSERT(memcmp(ours, theirs, 16) != 0);
}
