/* Properties that fail for only some of the fakes' random values, and not in their first run. */
#include <vfake/data.h>
#include <vfake/fakes/random.h>
#include <vfake/fakes/stream.h>
#include <vfake/test.h>

#include <stdlib.h>

#define MANY_RUNS .runs = 5000, .timeout = 300

static int64_t roll(vf_random random) {
    int64_t number = 0;
    vf_random_between(random, 1, 100, &number);
    return number;
}

VF_TEST_WITH((random, MANY_RUNS), (vf_random, random)) { VF_ASSERT_NE(roll(random), 77); }

VF_TEST_WITH((random_and_drawn, MANY_RUNS), (vf_random, random)) {
    const int64_t drawn = vf_any_int(0, 1000000), rolled = roll(random);
    VF_ASSERT(drawn < 4321 || rolled != 77);
}

VF_TEST_WITH((crash, MANY_RUNS), (vf_random, random)) {
    vf_count_check();
    if (roll(random) == 77) abort();
}

VF_TEST(split, MANY_RUNS) {
    vf_fake_stream *peer = vf_fake_stream_new(&(vf_fake_stream_options){.split_randomly = true});
    char bytes[100] = "";
    vf_fake_stream_answer_bytes(peer, bytes, sizeof bytes);
    VF_ASSERT_NE(vf_stream_read(vf_fake_stream_resource(peer), bytes, sizeof bytes), 7);
    vf_fake_stream_hang_up(peer);
    while (vf_stream_read(vf_fake_stream_resource(peer), bytes, sizeof bytes) > 0) continue;
}

VF_TEST(own_use_of_the_seed, MANY_RUNS) { VF_ASSERT_NE(vf_test_seed() % 100, 77); }
