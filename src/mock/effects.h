/* What a call does to its arguments. */
#ifndef VFAKE_MOCK_EFFECTS_H
#define VFAKE_MOCK_EFFECTS_H

#include "mock/stub.h"

/* Writes the stub's outputs through the call's pointers. */
void vf_write_outputs(const vf_stub *stub, const vf_call *call);

/* Makes each of a spy's own resources among the arguments, but for `self`, its provider's. */
void vf_hand_resources_inward(const vf_call *call, char *fields);

#endif
