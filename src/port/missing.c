/* What stands in where a platform cannot fork, or cannot read the program's code. */
#include <vfake/check/stack.h>

#include "port/branch.h"
#include "port/code.h"
#include "port/platform.h"

#if !VF_DETAIL_HAS_FORK

void vf_branch_prepare(void) {}

bool vf_branch_is_faithful(void) { return false; }

vf_branch_role vf_branch(int *status) {
    *status = 0;
    return VF_BRANCH_NOT_MADE;
}
#endif

#if !VF_READS_CODE
void vf_stack_capture(vf_stack *stack) { *stack = (vf_stack){{0}}; }

const char *vf_code_locate(uintptr_t address, uintptr_t *offset) {
    *offset = address;
    return NULL;
}

bool vf_is_constant_memory(const void *address) {
    (void)address;
    return false;
}

bool vf_follows_direct_call(uintptr_t return_address) {
    (void)return_address;
    return false;
}

void vf_code_describe(const char *path, uintptr_t offset, vf_code_place *place) {
    (void)path, (void)offset, (void)place;
}

void vf_code_name(const char *path, uintptr_t offset, vf_code_place *place) {
    vf_code_describe(path, offset, place);
}
#endif

#if !VF_PLATFORM_POSIX
vf_any_function vf_libc_function_behind(vf_any_function mock, const char *name) {
    (void)mock, (void)name;
    return NULL;
}
#endif
