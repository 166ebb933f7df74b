/* The lives of mocks and methods: each is checked and freed when its test ends. */
#ifndef VFAKE_MOCK_METHODS_H
#define VFAKE_MOCK_METHODS_H

#include "mock/state.h"

/* The members of a resource's mock that come before those of its type's signatures. */
extern const vf_detail_signature vf_base_signatures[VF_BASE_MEMBERS];

/* Starts the life of a mock whose `members` are set. */
void vf_mock_enlist(vf_mock *mock, const vf_detail_mock_type *type);

/* Checks its stubs, and frees it. */
void vf_mock_destroy(vf_mock *mock);

/* Checks the method's stubs and expectations, and drops them. */
void vf_method_drop_stubs(vf_method *method);

/* With no runner, a forked child leaves the mocks to its parent, unless it stubs or checks them
 * itself. Then it is a test, as each of Check's is, and its exit checks them. */
void vf_mocks_answer_here(void);

vf_method *vf_method_open(vf_detail_mocked *member);

static inline vf_method *vf_method_of(vf_detail_mocked *member) {
    vf_method *method = member->method;
    return method && method->serial == vf_scope_serial ? method : vf_method_open(member);
}

#endif
