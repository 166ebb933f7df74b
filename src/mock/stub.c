#include "mock/stub.h"

#include "scope/scope.h"

vf_expectations vf_expected;

void vf_drop_expectations(const vf_method *method) {
    vf_expected.last = NULL;
    for (vf_stub **at = &vf_expected.first; *at;) {
        if ((*at)->method == method) {
            *at = (*at)->next;
        } else {
            vf_expected.last = *at;
            at = &(*at)->next;
        }
    }
}

static void replay_stub_event(void *stub, const void *event, size_t size) {
    (void)size;
    vf_engine_enter();
    const vf_stub_event happened = *(const vf_stub_event *)event;
    if (happened != VF_STUB_IS_USED || ((const vf_stub *)stub)->countdown.left)
        vf_stub_undergo(stub, happened);
    vf_engine_leave();
}

static bool wants_calls(const vf_stub *stub) {
    if (stub->role == VF_STUB_STANDING) return (stub->after || stub->leaves) && !stub->uses;
    return (stub->role == VF_STUB_COUNTED || stub->role == VF_STUB_EXPECTED) &&
           stub->countdown.left;
}

void vf_owe_stub(vf_stub *stub) {
    if (wants_calls(stub))
        stub->debt = vf_death_owe(VF_UNMET_EXPECTATION, stub->site->place, stub->site->text,
                                  "was made inside a death test, which ended before it was met");
}

void vf_log_stub_event(vf_stub *stub, vf_stub_event event) {
    if (stub->debt && !wants_calls(stub)) stub->debt->is_paid = true;
    vf_death_log(stub->born, replay_stub_event, stub, &event, sizeof event);
}
