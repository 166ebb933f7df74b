#ifndef VFAKE_MOCK_PARAMETERS_H
#define VFAKE_MOCK_PARAMETERS_H

#include "mock/state.h"

/* Fills a new method's `copied_parameters`, `resource_parameters` and `structs` from its signature.
 */
void vf_study_parameters(vf_method *method);

/* The bytes that a running call's VF_BYTES or VF_COUNTED gives, or SIZE_MAX if no object has that
 * many. A product of mixed signs would need a function that libgcc lacks. */
static inline size_t vf_measured_size(const char *fields, size_t index,
                                      const vf_detail_pointee *pointee) {
    uint64_t size = 0;
    const bool wraps = __builtin_mul_overflow(VF_LOAD(const uint64_t *, fields)[index],
                                              (uint64_t)pointee->size, &size);
    return wraps || size > PTRDIFF_MAX ? SIZE_MAX : (size_t)size;
}

#endif
