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
    vf_function does;
    void *context;
    size_t number; /* of stubs before it */
    size_t times, uses_left, calls_to_skip;
    int errno_value;
    bool counted, sets_errno;
    const vf_condition *end; /* of the conditions; the bytes of .returns follow */
    vf_condition conditions[];
};

static inline bool vf_stub_matches(const vf_stub *stub, vf_call_view call) {
    for (const vf_condition *condition = stub->conditions; condition < stub->end; condition++)
        if (!vf_condition_test(condition, call)) return false;
    return true;
}

/* For a method that has special stubs: the one that answers that call of its history, or NULL. */
const vf_stub *vf_stub_choose_special(vf_method *method, const char *fields, size_t index);

static inline const vf_stub *vf_stub_choose_standing(const vf_stub *stub, vf_call_view call) {
    while (stub && (stub->calls_to_skip || !vf_stub_matches(stub, call))) stub = stub->next;
    return stub;
}

/* Fails the test for the .times stubs that are not used up, and drops them. */
void vf_stubs_verify(vf_method *method);

#endif
