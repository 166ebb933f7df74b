#include "mock/state.h"

#include <errno.h>

vf_link vf_test_mocks = {&vf_test_mocks, &vf_test_mocks};
vf_link vf_outside_mocks = {&vf_outside_mocks, &vf_outside_mocks};

VF_THREAD_LOCAL bool vf_is_in_engine;
VF_THREAD_LOCAL void *vf_current_context;

void *vf_stub_context(void) { return vf_current_context; }

vf_mock *vf_next_mock(const vf_mock *after) {
    vf_link *next = after ? after->link.next : vf_outside_mocks.next;
    if (next == &vf_outside_mocks) next = vf_test_mocks.next;
    return next == &vf_test_mocks ? NULL : VF_CONTAINER(vf_mock, link, next);
}

int vf_engine_pause(void) {
    vf_blocks_pin();
    vf_engine_leave();
    return errno;
}

void vf_engine_resume(int saved_errno) {
    vf_engine_enter();
    vf_blocks_unpin();
    errno = saved_errno;
}
