#include "port/branch.h"

void vf_branch_prepare(void) {}

bool vf_branch_is_faithful(void) { return false; }

vf_branch_role vf_branch(int *status) {
    *status = 0;
    return VF_BRANCH_NOT_MADE;
}
