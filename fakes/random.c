#include <vfake/check/death.h>
#include <vfake/check/lock.h>
#include <vfake/check/scope.h>
#include <vfake/check/text.h>
#include <vfake/fakes/random.h>

enum { RANDOM_BYTES, RANDOM_BETWEEN };
static const vf_operation random_operations[] = {{"random.bytes", EIO, false},
                                                 {"random.between", EIO, false}};

typedef struct {
    const char *site;
    int64_t value;
} scripted_value;

typedef struct {
    uint64_t state;
    size_t values, bytes; /* how many of the scripted ones */
} random_progress;

struct vf_fake_random {
    vf_random_impl impl;
    vf_failures failures;
    unsigned born;
    random_progress drawn;
    VF_ARRAY(scripted_value) values;
    vf_text bytes;
    const char *bytes_site; /* of the last ones */
    size_t scripted_before_test;
};

static unsigned live_fake_randoms;

/* Each is 0 until the redirect reports a fork. */
static uint64_t forks_made, salt_of_process;

int vf_detail_random_follow_fork(int child) {
    if (child != 0) return vf_fakes_lock(), forks_made++, vf_fakes_unlock(), child;
    salt_of_process = vf_hash_number(salt_of_process + forks_made + 1);
    return 0;
}

static uint64_t draw_bits(vf_fake_random *fake) {
    const uint64_t bits = vf_next_bits(&fake->drawn.state);
    return salt_of_process ? vf_hash_number(bits ^ salt_of_process) : bits;
}

static void replay_draws(void *context, const void *drawn, size_t size) {
    (void)size;
    vf_fakes_lock();
    ((vf_fake_random *)context)->drawn = *(const random_progress *)drawn;
    vf_fakes_unlock();
}

static void log_draws_and_unlock(vf_fake_random *fake) {
    vf_death_log(fake->born, replay_draws, fake, &fake->drawn, sizeof fake->drawn);
    vf_fakes_unlock();
}

static int fake_random_bytes(vf_random self, void *buffer, size_t size) {
    vf_fake_random *fake = VF_PROVIDER(vf_fake_random, self);
    const int error = size ? vf_failures_check(&fake->failures, RANDOM_BYTES) : 0;
    if (error) return error;
    unsigned char *bytes = buffer;
    size_t done = 0;
    vf_fakes_lock();
    while (done < size && fake->drawn.bytes < fake->bytes.count)
        bytes[done++] = (unsigned char)fake->bytes.items[fake->drawn.bytes++];
    while (done < size) {
        const uint64_t bits = draw_bits(fake);
        for (unsigned shift = 0; shift < 64 && done < size; shift += 8)
            bytes[done++] = (unsigned char)(bits >> shift);
    }
    log_draws_and_unlock(fake);
    return 0;
}

static int draw_scripted(vf_fake_random *fake, int64_t low, int64_t high, int64_t *result) {
    const scripted_value next = fake->values.items[fake->drawn.values++];
    if (next.value >= low && next.value <= high) {
        *result = next.value;
        return 0;
    }
    vf_record_failure(next.site,
                      "the scripted value %lld is outside the range asked for, %lld to %lld",
                      (long long)next.value, (long long)low, (long long)high);
    return -ERANGE;
}

static int fake_random_between(vf_random self, int64_t low, int64_t high, int64_t *result) {
    vf_fake_random *fake = VF_PROVIDER(vf_fake_random, self);
    int error = low > high ? -EINVAL : vf_failures_check(&fake->failures, RANDOM_BETWEEN);
    if (error) return error;
    vf_fakes_lock();
    if (fake->drawn.values < fake->values.count)
        error = draw_scripted(fake, low, high, result);
    else
        while (!vf_bits_to_range(draw_bits(fake), low, high, result)) continue;
    log_draws_and_unlock(fake);
    return error;
}

static void give_up_undrawn(vf_fake_random *fake) {
    if (fake->drawn.values < fake->values.count)
        vf_report_unmet(VF_UNMET_EXPECTATION, fake->values.items[fake->drawn.values].site,
                        "vf_random_between drew only %zu of the %zu scripted values",
                        fake->drawn.values, fake->values.count);
    if (fake->drawn.bytes < fake->bytes.count)
        vf_report_unmet(VF_UNMET_EXPECTATION, fake->bytes_site,
                        "vf_random_bytes drew only %zu of the %zu scripted bytes",
                        fake->drawn.bytes, fake->bytes.count);
    fake->drawn.values = fake->values.count;
    fake->drawn.bytes = fake->bytes.count;
}

static void watch_random(void *context, bool has_ended) {
    vf_fake_random *fake = context;
    const size_t scripted = fake->values.count + fake->bytes.count;
    if (has_ended && scripted > fake->scripted_before_test) give_up_undrawn(fake);
    fake->scripted_before_test = scripted;
}

static void tear_down_random(void *context) {
    vf_fake_random *fake = context;
    vf_fakes_lock();
    give_up_undrawn(fake);
    vf_heap_free(fake->values.items);
    fake->values = (__typeof__(fake->values)){0};
    vf_text_free(&fake->bytes);
    if (--live_fake_randoms == 0) forks_made = 0;
    vf_fakes_unlock();
}

vf_fake_random *vf_fake_random_new(const vf_fake_random_options *options) {
    vf_fakes_lock();
    const unsigned older_fakes = live_fake_randoms++;
    vf_fakes_unlock();
    const uint64_t seed =
        options && options->seed ? options->seed : vf_hash_number(vf_test_seed() + older_fakes);
    vf_fake_random *fake = VF_NEW(
        vf_fake_random, .impl = {.bytes = fake_random_bytes, .between = fake_random_between},
        .failures = VF_FAILURES(random_operations), .born = vf_death_depth(), .drawn.state = seed);
    vf_at_teardown(tear_down_random, fake);
    vf_detail_watch_tests(watch_random, fake);
    return fake;
}

vf_random vf_fake_random_resource(vf_fake_random *fake) {
    return vf_random_create_custom(0, &fake->impl);
}

vf_failures *vf_fake_random_failures(vf_fake_random *fake) { return &fake->failures; }

static void script_value(void *context, const void *value, size_t size) {
    vf_fake_random *fake = context;
    vf_fakes_lock();
    VF_PUSH(fake->values, *(const scripted_value *)value);
    vf_death_log(fake->born, script_value, fake, value, size);
    vf_fakes_unlock();
}

void vf_detail_random_script(const char *site, vf_fake_random *fake, int64_t value) {
    script_value(fake, &(scripted_value){site, value}, sizeof(scripted_value));
}

static void script_bytes(void *context, const void *bytes, size_t size) {
    vf_fake_random *fake = context;
    vf_fakes_lock();
    vf_text_add_bytes(&fake->bytes, bytes, size);
    vf_death_log(fake->born, script_bytes, fake, bytes, size);
    vf_fakes_unlock();
}

void vf_detail_random_script_bytes(const char *site, vf_fake_random *fake, const void *bytes,
                                   size_t size) {
    vf_fakes_lock();
    fake->bytes_site = site;
    script_bytes(fake, bytes, size);
    vf_fakes_unlock();
}
