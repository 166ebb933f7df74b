/* Finding the members that a test names, which may be unusable. */
#ifndef VFAKE_MOCK_MEMBERS_H
#define VFAKE_MOCK_MEMBERS_H

#include "assert/assert.h"
#include "mock/methods.h"

/* The member's method, or NULL with the reason. */
vf_method *vf_method_named(vf_detail_mocked *member, vf_text *problem);

/* Stores the first of the members and returns their number, or 0 with the reason. */
size_t vf_members_named(vf_detail_members members, vf_detail_mocked **first, vf_text *problem);

/* Leaves the engine, and then fails as an assertion does if there is a problem. */
#define VF_ENGINE_VERDICT(site, problem) (vf_engine_leave(), (void)VF_VERDICT(site, problem))

#endif
