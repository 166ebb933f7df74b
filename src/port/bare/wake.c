#include "../../../fakes/wake.h"

#include <vfake/resource.h>

void vf_wait_for_wake(const bool *flag) {
    if (!*flag)
        vf_panic(VF_ERR_INVALID, "a fake would wait for ever: there is no other thread to wake it");
}

void vf_wake(bool *flag) { *flag = true; }
