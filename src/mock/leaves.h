/* Calls that leave the statement of a VF_ASSERT_LEAVES. Call these outside the engine. */
#ifndef VFAKE_MOCK_LEAVES_H
#define VFAKE_MOCK_LEAVES_H

#include <vfake/mock.h>

/* Whether this thread is inside such a statement. */
bool vf_can_leave(void);

/* Jumps out of it, or else fails the test and ends it. `stub` is the site of the stub that has
 * .leaves, or NULL for a function that never returns. */
VF_DETAIL_NORETURN void vf_leave_call(const vf_detail_mocked *member, const vf_detail_site *stub);

#endif
