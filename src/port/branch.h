/* Branching: a copy of the running test goes on from where the test is, while the test waits. */
#ifndef VFAKE_PORT_BRANCH_H
#define VFAKE_PORT_BRANCH_H

#include <stdbool.h>

/* Notes the state of the process before a test's code has run in it. */
void vf_branch_prepare(void);

/* Whether a copy would be faithful, and could not disturb the original through the system. That
 * needs one thread, no child process and no descriptor that was opened since vf_branch_prepare. It
 * is always false where there is no fork. */
bool vf_branch_is_faithful(void);

typedef enum vf_branch_role { VF_IS_BRANCH, VF_BRANCH_ENDED, VF_BRANCH_NOT_MADE } vf_branch_role;

/* Returns at once in the copy, and in the original when the copy has ended. `status` is then 0 for
 * a clean exit, and otherwise tells one kind of end from another. Both leave errno alone. */
vf_branch_role vf_branch(int *status);

#endif
