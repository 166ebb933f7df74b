#include "port/branch.h"

#include "port/platform.h"

#if !VF_DETAIL_HAS_FORK

void vf_branch_prepare(void) {}

bool vf_branch_is_faithful(void) { return false; }

vf_branch_role vf_branch(int *status) {
    *status = 0;
    return VF_BRANCH_NOT_MADE;
}
#endif
