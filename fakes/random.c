#include <vfake/check/fault.h>
#include <vfake/check/scope.h>
#include <vfake/fakes/random.h>

#include <stdatomic.h>

#include "check/own.h"
#include "check/text.h"

enum { RANDOM_BYTES, RANDOM_BETWEEN };
static const vf_operation random_operations[] = {{"random.bytes", EIO, false},
                                                 {"random.between", EIO, false}};

typedef struct {
    const char *site;
    int64_t value;
} scripted_value;

struct vf_fake_random {
    vf_random_impl impl;
    vf_failures failures;
    vf_lock lock;
    uint64_t state;
    VF_ARRAY(scripted_value) values;
    vf_text bytes;
    const char *bytes_site; /* of the last ones */
    size_t values_drawn, bytes_drawn;
};

static atomic_uint live_fake_randoms;

static int fake_random_bytes(vf_random self, void *buffer, size_t size) {
    vf_fake_random *fake = VF_PROVIDER(vf_fake_random, self);
    const int error = size ? vf_failures_check(&fake->failures, RANDOM_BYTES) : 0;
    if (error) return error;
    unsigned char *bytes = buffer;
    size_t done = 0;
    vf_own_lock(&fake->lock);
    while (done < size && fake->bytes_drawn < fake->bytes.count)
        bytes[done++] = (unsigned char)fake->bytes.items[fake->bytes_drawn++];
    while (done < size) {
        const uint64_t bits = vf_next_bits(&fake->state);
        for (unsigned shift = 0; shift < 64 && done < size; shift += 8)
            bytes[done++] = (unsigned char)(bits >> shift);
    }
    vf_own_unlock(&fake->lock);
    return 0;
}

static int draw_scripted(vf_fake_random *fake, int64_t low, int64_t high, int64_t *result) {
    const scripted_value next = fake->values.items[fake->values_drawn++];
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
    vf_own_lock(&fake->lock);
    if (fake->values_drawn < fake->values.count)
        error = draw_scripted(fake, low, high, result);
    else
        while (!vf_bits_to_range(vf_next_bits(&fake->state), low, high, result)) continue;
    vf_own_unlock(&fake->lock);
    return error;
}

static void tear_down_random(void *context) {
    vf_fake_random *fake = context;
    const bool is_excused = vf_test_cut_short() || vf_faulted();
    vf_own_lock(&fake->lock);
    if (!is_excused && fake->values_drawn < fake->values.count)
        vf_record_failure(fake->values.items[fake->values_drawn].site,
                          "vf_random_between drew only %zu of the %zu scripted values",
                          fake->values_drawn, fake->values.count);
    if (!is_excused && fake->bytes_drawn < fake->bytes.count)
        vf_record_failure(fake->bytes_site,
                          "vf_random_bytes drew only %zu of the %zu scripted bytes",
                          fake->bytes_drawn, fake->bytes.count);
    vf_heap_free(fake->values.items);
    fake->values = (__typeof__(fake->values)){0};
    vf_text_free(&fake->bytes);
    vf_own_unlock(&fake->lock);
    live_fake_randoms--;
}

vf_fake_random *vf_fake_random_new(const vf_fake_random_options *options) {
    const unsigned older_fakes = live_fake_randoms++;
    const uint64_t seed =
        options && options->seed ? options->seed : vf_hash_number(vf_test_seed() + older_fakes);
    vf_fake_random *fake =
        VF_NEW(vf_fake_random, .impl = {.bytes = fake_random_bytes, .between = fake_random_between},
               .failures = VF_FAILURES(random_operations), .lock = VF_LOCK_INIT, .state = seed);
    vf_at_teardown(tear_down_random, fake);
    return fake;
}

vf_random vf_fake_random_resource(vf_fake_random *fake) {
    return vf_random_create_custom(0, &fake->impl);
}

vf_failures *vf_fake_random_failures(vf_fake_random *fake) { return &fake->failures; }

void vf_detail_random_script(const char *site, vf_fake_random *fake, int64_t value) {
    vf_own_lock(&fake->lock);
    VF_PUSH(fake->values, (scripted_value){site, value});
    vf_own_unlock(&fake->lock);
}

void vf_detail_random_script_bytes(const char *site, vf_fake_random *fake, const void *bytes,
                                   size_t size) {
    vf_own_lock(&fake->lock);
    vf_text_add_bytes(&fake->bytes, bytes, size);
    fake->bytes_site = site;
    vf_own_unlock(&fake->lock);
}
