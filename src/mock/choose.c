/* Which stub answers, when some have .fault, .times or .after. */
#include <vfake/check/fault.h>

#include "mock/stub.h"

/* Another thread may use the stub up while its predicate runs. */
static inline bool stub_can_answer(const vf_stub *stub, vf_call_view call) {
    return !stub->calls_to_skip && stub->uses_left && vf_stub_matches(stub, call) &&
           stub->uses_left;
}

static vf_stub *take_fault_stub(const vf_special_stubs *special, vf_call_view call) {
    vf_stub *stub = special->faults;
    while (stub && !(stub_can_answer(stub, call) && vf_fault(stub->fault))) stub = stub->next;
    if (stub && stub->counted) stub->uses_left--;
    return stub;
}

/* Used-up stubs are dropped on the way, but the queue's end only once it is its head too. */
static vf_stub *take_queued_stub(vf_special_stubs *special, vf_call_view call) {
    vf_stub *stub = special->queue;
    for (vf_stub *before = NULL; stub && !stub_can_answer(stub, call); stub = stub->next) {
        if (before && !stub->uses_left && stub->next)
            before->next = stub->next;
        else
            before = stub;
    }
    if (stub) stub->uses_left--;
    while (special->queue && !special->queue->uses_left) special->queue = special->queue->next;
    return stub;
}

static void let_call_go_by(vf_special_stubs *special, vf_call_view call) {
    for (vf_stub *stub = special->waiting; stub; stub = stub->next_waiting)
        if (stub->calls_to_skip && vf_stub_matches(stub, call) && stub->calls_to_skip)
            stub->calls_to_skip--;
    while (special->waiting && !special->waiting->calls_to_skip)
        special->waiting = special->waiting->next_waiting;
}

const vf_stub *vf_stub_choose_special(vf_method *method, const char *fields, size_t index) {
    const vf_call_view call = {method->signature, fields, false};
    const vf_stub *stub = take_fault_stub(method->special, call);
    if (!stub) {
        stub = take_queued_stub(method->special, call);
        if (stub && index < method->member->count) vf_history_check(method, index);
    }
    if (!stub) stub = vf_stub_choose_standing(method, call);
    let_call_go_by(method->special, call);
    return stub;
}
