/* Failing the test for a call that is running. */
#ifndef VFAKE_MOCK_WRONG_CALL_H
#define VFAKE_MOCK_WRONG_CALL_H

#include "mock/stub.h"

typedef enum vf_wrong {
    VF_CALL_UNSTUBBED,
    VF_CALL_IN_EXCESS, /* Its member has a .times stub. */
    VF_CALL_UNEXPECTED,
    VF_CALL_FORBIDDEN,
    VF_CALL_UNIMPLEMENTED,
    VF_CALL_ON_DISPOSED
} vf_wrong;

/* It doesn't jump. `stub` is the one that forbids the call, or else NULL. */
void vf_report_wrong_call(const vf_call *call, vf_wrong wrong, const vf_stub *stub);

#endif
