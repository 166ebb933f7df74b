#include "mock/choose.h"

#include <vfake/check/fault.h>

#include "scope/scope.h"

enum { MOST_LISTS = 1 + VF_MOST_KEY_SHAPES };

/* Stores all the lists whose stubs could match the call, and says how many. */
static size_t lists_for_call(const vf_call *call, vf_stub_lists **lists) {
    struct vf_method_stubs *stubs = &call->method->stubs;
    lists[0] = &stubs->lists;
    return 1 + (stubs->index ? vf_index_find(call, lists + 1) : 0);
}

vf_stub *vf_choose_prohibition(const vf_call *call) {
    vf_stub_lists *lists[MOST_LISTS];
    for (size_t i = lists_for_call(call, lists); i-- > 0;)
        for (vf_stub *stub = lists[i]->forbidding; stub; stub = stub->next)
            if (vf_stub_can_answer(stub, call)) return stub;
    return NULL;
}

const vf_stub *vf_overriding_expectation(const vf_stub *standing, const vf_call *call) {
    vf_stub_lists *lists[MOST_LISTS];
    for (size_t i = lists_for_call(call, lists); i-- > 0;)
        for (const vf_stub *it = lists[i]->overriding; it && it->rank < standing->rank;
             it = it->next_overriding)
            if (!it->is_settled && !it->countdown.to_skip &&
                vf_conditions_hold(it->conditions, call))
                return it;
    return NULL;
}

vf_stub *vf_choose_fault(const vf_call *call) {
    for (vf_stub *stub = call->method->stubs.faults; stub; stub = stub->next) {
        if (!vf_stub_can_answer(stub, call) || !stub->countdown.left) continue;
        if (!stub->was_reached && !vf_faults_are_paused())
            vf_stub_undergo(stub, VF_STUB_IS_REACHED);
        if (vf_fault(stub->fault_label)) return stub;
    }
    return NULL;
}

vf_stub *vf_choose_later_expectation(const vf_call *call) {
    if (!vf_faulted()) return NULL;
    vf_stub *stub = vf_next_expectation();
    while (stub && !(stub->method == call->method && vf_stub_can_answer(stub, call)))
        stub = stub->next;
    if (stub) vf_expected.first = stub;
    return stub;
}

void vf_let_call_pass(vf_stub_lists *lists, const vf_call *call) {
    for (vf_stub *stub = lists->waiting; stub; stub = stub->next_waiting)
        if (stub->countdown.to_skip && vf_conditions_hold(stub->conditions, call))
            vf_stub_undergo(stub, VF_STUB_IS_PASSED);
    while (lists->waiting && !lists->waiting->countdown.to_skip)
        lists->waiting = lists->waiting->next_waiting;
}
