/* Running a scene as a test of its own, with its mocks checked at its end. */
#ifndef VFAKE_TESTS_MOCK_VERDICT_H
#define VFAKE_TESTS_MOCK_VERDICT_H

#include <vfake/mock.h>
#include <vfake/test.h>

#include "support/watch.h"

/* FAILS(name, part of the report, statements) and PASSES(name, statements) each define a test. */
#define FAILS(name, words, ...)                               \
    static void scene_##name(void) { __VA_ARGS__; }           \
    VF_TEST(name) {                                           \
        const vf_outcome *outcome = outcome_of(scene_##name); \
        VF_ASSERT(outcome->failed, "%s", outcome->report);    \
        VF_ASSERT_CONTAINS(outcome->report, words);           \
    }

#define PASSES(name, ...)                           \
    static void scene_##name(void) { __VA_ARGS__; } \
    VF_TEST(name) { assert_passes(scene_##name); }

#endif
