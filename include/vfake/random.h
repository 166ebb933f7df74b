/* Chance, as a resource: give a library a vf_random, and its tests repeat. C11 and C++17. */
#ifndef VFAKE_RANDOM_H
#define VFAKE_RANDOM_H

#include <vfake/detail/platform.h>
#include <vfake/resource.h>

VF_DETAIL_BEGIN_C

/* bytes    Fills the whole buffer.
 * between  Stores an integer from low to high, both included, each as likely as any other. -EINVAL
 *          if low is above high.
 *
 * Each gives 0 or a negative errno; a failed `between` leaves the result alone. Providers are safe
 * from several threads. */
#define VF_RANDOM_METHODS                                                   \
    (int, bytes, (void *, buffer, VF_OUT(VF_BYTES(size))), (size_t, size)), \
        (int, between, (int64_t, low), (int64_t, high), (int64_t *, result, VF_OUT(VF_POINTEE)))
VF_RESOURCE(vf_random, VF_RANDOM_METHODS);

/* The system's entropy, which is fit for keys. It needs no disposing. */
vf_random vf_system_random(void) VF_DETAIL_NEEDS_OS;

/* For providers: maps 64 random bits to low..high, where low <= high, without bias. False means
 * that these bits would bias the result, which is left alone: draw again. Fewer than half are
 * refused. */
bool vf_bits_to_range(uint64_t bits, int64_t low, int64_t high, int64_t *result);

VF_DETAIL_END_C

#endif
