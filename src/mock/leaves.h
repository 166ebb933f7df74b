/* Calls that leave the statement of a VF_ASSERT_LEAVES. */
#ifndef VFAKE_MOCK_LEAVES_H
#define VFAKE_MOCK_LEAVES_H

#include <vfake/mock.h>

/* Whether this thread is inside such a statement. */
bool vf_can_leave(void);

/* Whether a call that has met a stub with .leaves is to leave. It returns instead where it may come
 * from a C++ destructor, which must not throw. Outside a statement, it then fails the test. */
bool vf_stub_can_leave(const vf_detail_site *stub);

/* Jumps out of it, or else fails the test and ends it. `stub` is the site of the stub that has
 * .leaves, or NULL for a function that never returns. Call it outside the engine. */
VF_DETAIL_NORETURN void vf_leave_call(const vf_detail_mocked *member, const vf_detail_site *stub);

#endif
