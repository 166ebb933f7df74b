/* Which stub answers, when some have .fault, .times or .after, or there are many. */
#include <vfake/check/fault.h>

#include "mock/index.h"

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
static vf_stub *first_queued(vf_stub_lists *lists, vf_call_view call) {
    while (lists->queue && !lists->queue->uses_left) lists->queue = lists->queue->next;
    vf_stub *stub = lists->queue;
    for (vf_stub *before = NULL; stub && !stub_can_answer(stub, call); stub = stub->next) {
        if (before && !stub->uses_left && stub->next)
            before->next = stub->next;
        else
            before = stub;
    }
    return stub;
}

static vf_stub *take_queued_stub(vf_stub_lists *const *lists, size_t count, vf_call_view call) {
    vf_stub *oldest = NULL;
    do {
        oldest = NULL;
        for (size_t i = 0; i < count; i++) {
            vf_stub *stub = first_queued(lists[i], call);
            if (stub && (!oldest || stub->number < oldest->number)) oldest = stub;
        }
    } while (oldest && !oldest->uses_left);
    if (oldest) oldest->uses_left--;
    return oldest;
}

static const vf_stub *newest_standing(vf_stub_lists *const *lists, size_t count,
                                      vf_call_view call) {
    const vf_stub *newest = NULL;
    for (size_t i = 0; i < count; i++) {
        const vf_stub *stub = vf_stub_choose_standing(lists[i]->standing, call);
        if (stub && (!newest || stub->number > newest->number)) newest = stub;
    }
    return newest;
}

static void let_call_go_by(vf_stub_lists *lists, vf_call_view call) {
    for (vf_stub *stub = lists->waiting; stub; stub = stub->next_waiting)
        if (stub->calls_to_skip && vf_stub_matches(stub, call) && stub->calls_to_skip)
            stub->calls_to_skip--;
    while (lists->waiting && !lists->waiting->calls_to_skip)
        lists->waiting = lists->waiting->next_waiting;
}

const vf_stub *vf_stub_choose_special(vf_method *method, const char *fields, size_t index) {
    const vf_call_view call = {method->signature, fields, false};
    vf_special_stubs *special = method->special;
    vf_stub_lists *lists[1 + VF_MOST_KEY_SHAPES];
    lists[0] = &special->unfiled;
    const size_t count = 1 + (special->index ? vf_index_find(special->index, call, lists + 1) : 0);

    const vf_stub *stub = take_fault_stub(special, call);
    if (!stub) {
        stub = take_queued_stub(lists, count, call);
        if (stub && stub->uses_left == 0) special->owed--;
        if (stub && index < method->member->count) vf_history_check(method, index);
    }
    if (!stub) stub = newest_standing(lists, count, call);
    for (size_t i = 0; i < count; i++) let_call_go_by(lists[i], call);
    return stub;
}
