/* Stubs. Each lasts as long as its mock, so a list can be walked on after the lock was dropped. */
#ifndef VFAKE_MOCK_STUB_H
#define VFAKE_MOCK_STUB_H

#include "mock/match.h"

typedef struct vf_stub_output {
    const struct vf_stub_output *next;
    const vf_parameter *parameter;
    vf_output what;
} vf_stub_output;

struct vf_stub {
    vf_stub *next, *next_waiting, *older;
    const char *headline;
    const char *fault; /* its label */
    const vf_stub_output *outputs;
    const void *returns;
    vf_function does;
    void *context;
    size_t times, uses_left, calls_to_skip;
    int errno_value;
    bool counted, sets_errno;
    uint8_t condition_count;
    vf_condition conditions[];
};

static inline bool vf_stub_matches(const vf_stub *stub, vf_call_view call) {
    for (size_t i = 0; i < stub->condition_count; i++)
        if (!vf_condition_test(&stub->conditions[i], call)) return false;
    return true;
}

/* Fails the test for the .times stubs that are not used up, and drops them. */
void vf_stubs_verify(vf_method *method);

#endif
