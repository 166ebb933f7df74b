#include "mock/stub.h"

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

void vf_log_stub_event(vf_stub *stub, vf_stub_event event) {
    vf_death_log(stub->born, replay_stub_event, stub, &event, sizeof event);
}
