/* Looking at the calls that came. Include <vfake/mock.h>.
 *
 * `matchers...` are none or more of `.parameter = matcher`. The VF_ASSERT forms are statements that
 * fail as other assertions do, and show the calls that did happen. */
#ifndef VFAKE_MOCK_CHECKS_H
#define VFAKE_MOCK_CHECKS_H

#include <vfake/detail/mock_front_end.h>

// clang-format off
VF_DETAIL_BEGIN_PASTED_COMMAS

/* A copy of one call's fields, counted from 0. If there is no such call, it fails like an assertion. */
#define VF_CALL(member, index) VF_DETAIL_CALL("VF_CALL(" #member ", " #index ")", member, VF_DETAIL_CALL_AT_INDEX, index)
#define VF_LAST_CALL(member) VF_DETAIL_CALL("VF_LAST_CALL(" #member ")", member, VF_DETAIL_LAST_CALL, 0)

/* What that call returned, whoever answered it. It fails if the call has not returned. Text in the
 * result is not kept, so an assertion that would read it fails. */
#define VF_RETURNED(member, index) \
    (VF_DETAIL_CALL("VF_RETURNED(" #member ", " #index ")", member, VF_DETAIL_RETURNED_CALL, index).vf_result)

/* (member, n, matchers...): exactly n calls match. */
#define VF_ASSERT_CALLED(...) VF_DETAIL_CALLED("VF_ASSERT_CALLED(" #__VA_ARGS__ ")", VF_DETAIL_OUTLINE(VF_DETAIL_SPELL_AFTER_2, , ##__VA_ARGS__), __VA_ARGS__, )

/* size_t VF_CALL_COUNT(member, matchers...): how many match. It is a check, so it accounts for them. */
#define VF_CALL_COUNT(...) \
    VF_DETAIL_CALL_COUNT("VF_CALL_COUNT(" #__VA_ARGS__ ")", VF_DETAIL_CALLS(VF_DETAIL_OUTLINE(VF_DETAIL_SPELL_AFTER_1, , ##__VA_ARGS__), __VA_ARGS__, ))

/* (member, n, seconds, matchers...): waits until at least n match. A call counts as soon as it begins:
 * its .does may still be running. */
#define VF_ASSERT_CALLED_WITHIN(...) VF_DETAIL_CALLED_WITHIN("VF_ASSERT_CALLED_WITHIN(" #__VA_ARGS__ ")", VF_DETAIL_OUTLINE(VF_DETAIL_SPELL_AFTER_3, , ##__VA_ARGS__), __VA_ARGS__, )

/* VF_ASSERT_IN_ORDER(VF_CALLS(member, matchers...), VF_CALLS(...), ...), across any mocks. The calls
 * that the steps choose came in just that order, one or more for each step. Other calls don't matter. */
#define VF_ASSERT_IN_ORDER(...) VF_DETAIL_IN_ORDER("VF_ASSERT_IN_ORDER(" #__VA_ARGS__ ")", __VA_ARGS__)
#define VF_CALLS(...) VF_DETAIL_CALLS(VF_DETAIL_OUTLINE(VF_DETAIL_SPELL_AFTER_1, , ##__VA_ARGS__), __VA_ARGS__, )

/* (mock), (member), or () for every mock that is not freed: each call was answered by an expectation or
 * a .times stub, or was matched by one of the four checks above. */
#define VF_ASSERT_NO_OTHER_CALLS(...)                                                              \
    VF_DETAIL_IF_EMPTY(__VA_ARGS__, VF_DETAIL_ON_EVERY_MOCK, VF_DETAIL_ON_MEMBERS)                 \
    ("VF_ASSERT_NO_OTHER_CALLS(" #__VA_ARGS__ ")", vf_detail_assert_no_other_calls, __VA_ARGS__)

/* (statement): a call on this thread leaves it, by a stub's .leaves or a function that never returns.
 * In C the jump is a longjmp, so a local that the statement changes must be volatile to be read after. In
 * C++ it is an exception. Signals that it left blocked are unblocked. A note may follow. */
#define VF_ASSERT_LEAVES(...) VF_DETAIL_LEAVES("VF_ASSERT_LEAVES(" #__VA_ARGS__ ")", __VA_ARGS__)

VF_DETAIL_END_PASTED_COMMAS
// clang-format on

/* A loop that is stuck on a mock ends its test, which fails with the last calls. That happens
 * 10,000 calls after the test has failed, or else when the histories of all mocks hold 256 MiB, or
 * 256 KiB on bare metal. This sets that limit, until the test ends. */
VF_DETAIL_BEGIN_C
void vf_limit_history(size_t bytes);
VF_DETAIL_END_C

#endif
