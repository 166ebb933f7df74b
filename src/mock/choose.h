/* Which stub answers a call, in the order of the table in docs/mocks.md. It is inline because every
 * call comes this way.
 *
 * A predicate runs with the lock dropped, so another call may use a stub up while it is being
 * asked. */
#ifndef VFAKE_MOCK_CHOOSE_H
#define VFAKE_MOCK_CHOOSE_H

#include "mock/index.h"

vf_stub *vf_choose_prohibition(const vf_call *call);
vf_stub *vf_choose_fault(const vf_call *call);

/* After a fault, the error path may skip expected calls. This moves on to the one that it makes. */
vf_stub *vf_choose_later_expectation(const vf_call *call);

/* An expectation that was written after this standing stub, and for which the call is doubled or
 * early. NULL if there is none. */
const vf_stub *vf_overriding_expectation(const vf_stub *standing, const vf_call *call);

/* Counts the call for each stub in the lists whose .after has yet to go by. */
void vf_let_call_pass(vf_stub_lists *lists, const vf_call *call);

__attribute__((always_inline)) static inline bool vf_stub_can_answer(const vf_stub *stub,
                                                                     const vf_call *call) {
    return vf_countdown_is_due(&stub->countdown) && vf_conditions_hold(stub->conditions, call);
}

/* Stubs that are used up are dropped on the way, but the queue's end only once it is its head too.
 */
__attribute__((always_inline)) static inline vf_stub *vf_best_stub_in(vf_stub_lists *lists,
                                                                      const vf_call *call) {
    while (lists->queue && !lists->queue->countdown.left) lists->queue = lists->queue->next;
    for (vf_stub *stub = lists->queue, *before = NULL; stub; stub = stub->next) {
        if (vf_stub_can_answer(stub, call)) return stub;
        if (before && !stub->countdown.left && stub->next)
            before->next = stub->next;
        else
            before = stub;
    }
    vf_stub *stub = lists->standing;
    while (stub && !vf_stub_can_answer(stub, call)) stub = stub->next;
    return stub;
}

__attribute__((always_inline)) static inline vf_stub *vf_choose_expectation(const vf_call *call) {
    vf_stub *next = vf_next_expectation();
    return next && next->method == call->method && vf_stub_can_answer(next, call) ? next : NULL;
}

/* Spends one use of the stub that answers, and stores the result that it gives. NULL if there is
 * none. */
__attribute__((always_inline)) static inline vf_stub *vf_choose_stub(const vf_call *call,
                                                                     const char **result) {
    struct vf_method_stubs *stubs = &call->method->stubs;
    vf_stub_lists *filed[VF_MOST_KEY_SHAPES];
    const size_t filed_count = stubs->index ? vf_index_find(call, filed) : 0;
    vf_stub *stub = NULL;
    do {
        stub = stubs->has_prohibition ? vf_choose_prohibition(call) : NULL;
        if (!stub && stubs->faults) stub = vf_choose_fault(call);
        if (!stub && stubs->has_expectation) stub = vf_choose_expectation(call);
        if (stub) continue;
        stub = vf_best_stub_in(&stubs->lists, call);
        for (size_t i = 0; i < filed_count; i++) {
            vf_stub *rival = vf_best_stub_in(filed[i], call);
            if (rival && (!stub || rival->rank < stub->rank)) stub = rival;
        }
        if (!stubs->has_expectation) continue;
        if (stub && stub->role == VF_STUB_STANDING && vf_overriding_expectation(stub, call))
            stub = NULL;
        if (!stub) stub = vf_choose_later_expectation(call);
    } while (stub && !stub->countdown.left);

    if (stub) {
        *result = stub->result;
        vf_stub_undergo(stub, VF_STUB_IS_USED);
    }
    if (stubs->lists.waiting) vf_let_call_pass(&stubs->lists, call);
    for (size_t i = 0; i < filed_count; i++)
        if (filed[i]->waiting) vf_let_call_pass(filed[i], call);
    return stub;
}

#endif
