/* As support/watch.h, but each function also gets its own twins, as a test does. */
#ifndef VFAKE_TESTS_TAPE_ALONE_H
#define VFAKE_TESTS_TAPE_ALONE_H

#include "support/watch.h"

static inline const vf_outcome *outcome_with_seed(uint64_t seed, void (*body)(void)) {
    vf_scope_serial++;
    return outcome_in((vf_scope){.seed = seed}, body);
}

static inline const vf_outcome *outcome_alone(void (*body)(void)) {
    return outcome_with_seed(0, body);
}

static inline void assert_passes_alone(void (*body)(void)) {
    vf_scope_serial++;
    assert_passes(body);
}

#endif
