/* Saying how a mock answers. Include <vfake/mock.h>. */
#ifndef VFAKE_MOCK_STUBS_H
#define VFAKE_MOCK_STUBS_H

#include <vfake/detail/mock_front_end.h>

// clang-format off
VF_DETAIL_BEGIN_PASTED_COMMAS

/* VF_STUB(member, options...), a statement. The options:
 *
 *   .when.path = matcher   which calls it answers; a parameter left out matches anything
 *   .returns = value       the default is zeroes. What a returned pointer points at is not copied
 *   .does = function       of the member's own type, in place of .returns. It runs with no lock held.
 *                          In C++ it is any callable, whose copy is destroyed when the stub goes
 *   .context = pointer     for vf_stub_context
 *   .forwards = true       in place of .returns: on to the real function or the spied provider
 *   .leaves = true         the call doesn't return, but ends the VF_ASSERT_LEAVES that it is in, after
 *                          any .does. Outside one, it fails the test and ends it. The test also fails
 *                          if the stub never answers
 *   .sets_errno = number   set as the stub answers, before .does runs
 *   .times = n             answers n calls, and fails the test if it gets fewer. It counts as an
 *                          assertion. With a constant 0, it forbids the calls it matches.
 *                          If a variable comes to 0, an expectation or a stub with an answer just answers
 *                          none. Outside sizeof, offsetof and alignof, a name that is no macro and has a
 *                          small letter counts as a variable, even if it is an enumerator
 *   .after = n             lets the next n matching calls go by first, whoever answers them. The test
 *                          fails if the stub then never answers
 *   .fault = true          a fault point, labelled "camera.save" or "gpio_read": it answers only when
 *                          a sweep injects its fault, and .times is then only a limit. A sweep fails
 *                          if it never reaches the point
 *   VF_RETURNS_EACH, VF_SETS, VF_SETS_FIELD, VF_SETS_ITEMS, VF_WRITES, VF_FILLS
 *
 * A compound literal ends with the statement, so a stub that would keep its address fails the test.
 *
 * Prohibitions are asked first; then fault points; then the next expectation; then stubs with .times, in
 * the order written; then the others, newest first. Those others don't answer a call that is doubled or
 * early for an expectation which was written after them. A call that none answers fails the test if it
 * must return a value, or if its member has a .times stub. Spies, wraps and lenient members are excused
 * from both.
 *
 * Once a sweep has injected a fault, no stub or expectation need be used up. */
#define VF_STUB(...) VF_DETAIL_STUB(stub, "VF_STUB(" #__VA_ARGS__ ")", VF_DETAIL_OUTLINE(VF_DETAIL_SPELL_AFTER_1, , ##__VA_ARGS__), __VA_ARGS__, )

/* VF_EXPECT(member, options...), a statement with VF_STUB's options but for .fault.
 *
 * The call must come once, or .times times, after those of all earlier expectations on any mock. It
 * counts as an assertion. From the first one on, the test is strict: any call that nothing answers
 * fails it, even one of `dispose`, and never reaches a wrapped function. Only a spy's or a lenient member
 * is excused, and only if it has had no expectation. */
#define VF_EXPECT(...) VF_DETAIL_STUB(expect, "VF_EXPECT(" #__VA_ARGS__ ")", VF_DETAIL_OUTLINE(VF_DETAIL_SPELL_AFTER_1, , ##__VA_ARGS__), __VA_ARGS__, )

/* VF_RETURNS_EACH(values...): one for each call, and the last one repeats. An expectation with no
 * .times expects a call for each. */
#define VF_RETURNS_EACH(...) VF_DETAIL_RETURNS_EACH(__VA_ARGS__)

/* Options that write through a pointer parameter, in the order written, unless the caller passed NULL.
 * A stub has at most 16, and copies what they write when it is made. If the parameter's mark shows that
 * the caller has too little room, the test fails and nothing is written.
 *
 * VF_SETS(parameter, value): *parameter = value, which may be a braced initialiser.
 * VF_SETS_FIELD(parameter, member, value): parameter->member = value.
 * VF_SETS_ITEMS(parameter, values...): the first items of an array.
 * VF_WRITES(parameter, data, size): those bytes.
 * VF_FILLS(parameter, size parameter, data, size): as many of the bytes as the caller has room for. The
 *     size parameter counts bytes, unless the pointer is marked VF_COUNTED. */
#define VF_SETS(parameter, ...) VF_DETAIL_SETS_WHOLE(parameter, __VA_ARGS__)
#define VF_SETS_FIELD(parameter, member, ...) VF_DETAIL_SETS_FIELD(parameter, member, __VA_ARGS__)
#define VF_SETS_ITEMS(parameter, ...) VF_DETAIL_SETS_ITEMS(parameter, __VA_ARGS__)
#define VF_WRITES(parameter, ...) VF_DETAIL_WRITES(parameter, __VA_ARGS__)
#define VF_FILLS(parameter, size_parameter, ...) VF_DETAIL_FILLS(parameter, size_parameter, __VA_ARGS__)

/* Inside a .does function, on its thread: its stub's .context. Elsewhere NULL. */
VF_DETAIL_BEGIN_C
void *vf_stub_context(void);
VF_DETAIL_END_C

/* Makes a member a spy: what no stub answers goes to `function`, which has the member's type. */
#define VF_SPY(member, function) VF_DETAIL_SPY("VF_SPY(" #member ", " #function ")", member, function)

/* VF_FAULT_ALL(mock, result): each method that returns the type of `result` becomes a fault point that
 * returns it. NULL stands for every pointer type. It fails if there is no such method. A sweep need not
 * reach them all. C gives an enumerator the type int, so cast it: (vf_status)VF_ERR_NO_MEMORY. */
#define VF_FAULT_ALL(mock, ...) VF_DETAIL_FAULT_ALL("VF_FAULT_ALL(" #mock ", " #__VA_ARGS__ ")", mock, #__VA_ARGS__, __VA_ARGS__)

/* These take a mock, for all its members, or one member. */

/* From now on, a call that no stub answers returns zeroes and doesn't fail. */
#define VF_LENIENT(mock) VF_DETAIL_ON_MEMBERS("VF_LENIENT(" #mock ")", vf_detail_lenient, mock)

/* Empties the history and frees its copies. The stubs stay. */
#define VF_FORGET_CALLS(mock) VF_DETAIL_ON_MEMBERS("VF_FORGET_CALLS(" #mock ")", vf_detail_forget_calls, mock)

/* Checks the stubs and expectations as the test's end would, and drops them. The history stays. */
#define VF_FORGET_STUBS(mock) VF_DETAIL_ON_MEMBERS("VF_FORGET_STUBS(" #mock ")", vf_detail_forget_stubs, mock)

VF_DETAIL_END_PASTED_COMMAS
// clang-format on

#endif
