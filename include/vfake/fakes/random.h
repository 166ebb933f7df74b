/* Chance that repeats: scripted values first, then a seeded sequence. Not for keys. C11 and C++17.
 *
 * It is freed when the test ends. Any thread may call these. */
#ifndef VFAKE_FAKES_RANDOM_H
#define VFAKE_FAKES_RANDOM_H

#include <vfake/fakes/failure.h>
#include <vfake/random.h>

VF_DETAIL_BEGIN_C

typedef struct vf_fake_random vf_fake_random;

typedef struct vf_fake_random_options {
    /* The same seed and calls give the same values on every platform. 0 takes one from
     * vf_test_seed(), a different one for each fake of the test. */
    uint64_t seed;
} vf_fake_random_options;

/* `options` may be NULL, and is copied. */
vf_fake_random *vf_fake_random_new(const vf_fake_random_options *options);
vf_random vf_fake_random_resource(vf_fake_random *fake);

/* vf_fake_random_script(fake, value) queues a result for `between`, and
 * vf_fake_random_script_bytes(fake, bytes, size) a copy of these for `bytes`.
 *
 * A value outside the range asked for fails the test, and that call gives -ERANGE. What is never
 * drawn is an unmet expectation. */
#define vf_fake_random_script(fake, value) vf_detail_random_script(VF_HERE, fake, value)
#define vf_fake_random_script_bytes(fake, ...) \
    vf_detail_random_script_bytes(VF_HERE, fake, __VA_ARGS__)

/* vf_fake_random_fail(fake, "bytes", options of vf_failure...)
 *
 * The operations are random.bytes and random.between, with EIO. A failed call draws nothing. */
#define vf_fake_random_fail(fake, ...) VF_PLAN_FAILURE(vf_fake_random_failures(fake), __VA_ARGS__)
vf_failures *vf_fake_random_failures(vf_fake_random *fake);

/* ---- Called by the macros above ---- */

void vf_detail_random_script(const char *site, vf_fake_random *fake, int64_t value);
void vf_detail_random_script_bytes(const char *site, vf_fake_random *fake, const void *bytes,
                                   size_t size);

/* The redirect passes what fork gave through this, so that each child draws other numbers. */
int vf_detail_random_follow_fork(int child);

VF_DETAIL_END_C

#endif
