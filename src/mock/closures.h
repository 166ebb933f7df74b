/* The C++ callables that stubs hold. Destroying one runs the user's code. */
#ifndef VFAKE_MOCK_CLOSURES_H
#define VFAKE_MOCK_CLOSURES_H

#include <vfake/detail/mock_closure.h>

#include "mock/stub.h"

/* How many exist. While it is 0, none of these functions has anything to do. */
extern size_t vf_closure_count;

/* Makes a new stub a holder of its .does and its predicates. */
void vf_hold_closures(vf_stub *stub);

/* Holds the stub's .does for one call, and returns the context that its function must start with.
 */
static inline void *vf_lend_closure(const vf_stub *stub, vf_detail_forward *to) {
    stub->closure->holders++;
    to->closure = stub->closure;
    to->context = stub->context;
    return to;
}

/* The method's stubs stop holding and using theirs. Follow it with the next function. */
void vf_let_closures_go(vf_method *method);

/* These leave the engine meanwhile. The first destroys those that nothing holds. The others do both
 * steps while the mocks are whole, because a destructor may call one. */
void vf_destroy_unheld_closures(void);
void vf_end_closures_of(const vf_mock *mock);
void vf_end_closures_in(vf_link *mocks);

#endif
