/* Mocks, stubs and spies. C only. They work under any runner, or none.
 *
 * Any thread may call, stub and check a mock, until it is freed. A call never jumps out through the
 * code under test: it fails the test and returns zeroes. It leaves errno alone. A macro that is
 * misused, say with a matcher that can't fit its parameter, fails like an assertion.
 *
 * A *member* is one method of a mock (`mock->save`) or a function mock (`gpio_read_mock`):
 *
 *     size_t count;       the calls so far
 *     const ... *calls;   for each, a struct with a field for each parameter
 *
 * Read those two only while no call is running: a call may move the array. A pointer marked
 * VF_STRING, VF_BYTES(length parameter) or VF_POINTEE is recorded as the address of a copy, which
 * lasts as long as the mock. Any other is recorded as it is, and not read. */
#ifndef VFAKE_MOCK_H
#define VFAKE_MOCK_H

#include <vfake/check/scope.h>
#include <vfake/detail/mock_function.h>
#include <vfake/detail/mock_use.h>

// clang-format off

/* ---- Mocks of resources ---- */

/* VF_MOCK(camera, CAMERA_METHODS);
 *
 * At file scope, after VF_RESOURCE with the same list; a header may hold it. It declares the struct
 * `camera_mock`, with the vtable `impl` and a member for each method, `dispose` and `name`, and:
 *
 *   camera_mock *camera_mock_new(void)       Never NULL. Freed when the test ends.
 *   camera_mock *camera_spy_new(const camera_impl *inner)
 *       What no stub answers goes to `inner`, which must outlive the calls.
 *   void camera_mock_free(camera_mock *)     Checks its .times stubs and frees it now. Takes NULL.
 *       None of its calls may be running, on this thread or another.
 *
 * Unstubbed, `dispose` gives VF_OK and `name` gives "". Once `dispose` has given VF_OK, a call on
 * that handle fails the test. A call through a copy of `impl` panics with VF_ERR_INVALID. */
#define VF_MOCK(...) VF_DETAIL_MOCK(VF_DETAIL_FIRST(__VA_ARGS__), __VA_ARGS__)

/* ---- Mocks of functions ----
 *
 * Each takes (return type, name, (type, name)...) at file scope, and defines the member `name_mock`,
 * which is reset when a test ends. To share one, put the _DECLARE form in a header and the _DEFINE
 * form, with the same arguments, in one source file. */

/* Defines the function `name`. */
#define VF_MOCK_FUNCTION(...) VF_MOCK_FUNCTION_DECLARE(__VA_ARGS__); VF_MOCK_FUNCTION_DEFINE(__VA_ARGS__)
#define VF_MOCK_FUNCTION_DECLARE(...) VF_DETAIL_OPEN_FUNCTION(VF_DETAIL_FUNCTION_DECLARE, __VA_ARGS__)
#define VF_MOCK_FUNCTION_DEFINE(...) VF_DETAIL_OPEN_FUNCTION(VF_DETAIL_FUNCTION_DEFINE, __VA_ARGS__)

/* Defines `name`, which takes `const char *format, ...` after the listed parameters, at most 14. A
 * call is recorded, matched and given to .does with two more: `format` and the formatted `text`. */
#define VF_MOCK_PRINTF(...) VF_MOCK_PRINTF_DECLARE(__VA_ARGS__); VF_MOCK_PRINTF_DEFINE(__VA_ARGS__)
#define VF_MOCK_PRINTF_DECLARE(...) VF_DETAIL_OPEN_FUNCTION(VF_DETAIL_PRINTF_DECLARE, __VA_ARGS__)
#define VF_MOCK_PRINTF_DEFINE(...) VF_DETAIL_OPEN_FUNCTION(VF_DETAIL_PRINTF_DEFINE, __VA_ARGS__)

/* Defines `__wrap_name`, for linking with -Wl,--wrap=name. What no stub answers goes to the real
 * function, `__real_name`. So do, unrecorded, the test library's own calls and those outside a test. */
#define VF_MOCK_WRAP(...) VF_MOCK_WRAP_DECLARE(__VA_ARGS__); VF_MOCK_WRAP_DEFINE(__VA_ARGS__)
#define VF_MOCK_WRAP_DECLARE(...) VF_DETAIL_OPEN_FUNCTION(VF_DETAIL_WRAP_DECLARE, __VA_ARGS__)
#define VF_MOCK_WRAP_DEFINE(...) VF_DETAIL_OPEN_FUNCTION(VF_DETAIL_WRAP_DEFINE, __VA_ARGS__)

/* Makes a member a spy: what no stub answers goes to `function`, which has the member's type. */
#define VF_SPY(member, function) \
    VF_DETAIL_STOP(vf_detail_spy(VF_DETAIL_HEADLINE("VF_SPY", #member ", " #function), &(member).vf_detail, \
                                 (vf_function)(__typeof__((member).vf_stub->does)){function}))

/* ---- Stubs ---- */

/* VF_STUB(member, options...), a statement. The options:
 *
 *   .when.path = matcher   which calls it answers; a parameter left out matches anything
 *   .returns = value       the default is zeroes. What a returned pointer points at is not copied
 *   .does = function       of the member's own type, in place of .returns. It runs with no lock held
 *   .context = pointer     for vf_stub_context
 *   .sets_errno = number   set as the stub answers, before .does runs
 *   .times = n             answers n calls, and fails the test if it gets fewer, unless a fault has
 *                          been injected. It counts as an assertion. With 0 it never answers
 *   .after = n             lets the next n matching calls go by first, whoever answers them
 *   .fault = true          a fault point, labelled "camera.save" or "gpio_read": it answers only when
 *                          a sweep injects its fault, and .times is then only a limit
 *   VF_SETS, VF_SETS_ITEMS, VF_FILLS
 *
 * Fault points are asked first; then stubs with .times, in the order written; then the others, newest
 * first. A call that none answers fails the test if it must return a value. */
#define VF_STUB(...) VF_DETAIL_STUB(VF_DETAIL_HEADLINE("VF_STUB", #__VA_ARGS__), __VA_ARGS__, )

/* Options that write through a pointer parameter, unless the caller passed NULL. What they write is
 * copied when the stub is made.
 *
 * VF_SETS(parameter, value): *parameter = value, which may be a braced initialiser.
 * VF_SETS_ITEMS(parameter, values...): for an array that is known to have room for them all.
 * VF_FILLS(parameter, size parameter, data, size): as many of the bytes as the caller has room for. */
#define VF_SETS(parameter, ...) \
    VF_DETAIL_OUTPUT(parameter, -1, &(struct { VF_DETAIL_TARGET(parameter) value; }){__VA_ARGS__}, \
                     sizeof(VF_DETAIL_TARGET(parameter)))
#define VF_SETS_ITEMS(parameter, ...) \
    VF_DETAIL_OUTPUT(parameter, -1, (VF_DETAIL_TARGET(parameter)[]){__VA_ARGS__}, \
                     sizeof((VF_DETAIL_TARGET(parameter)[]){__VA_ARGS__}))
#define VF_FILLS(parameter, size_parameter, data, size) \
    VF_DETAIL_OUTPUT(parameter, VF_DETAIL_LENGTH(vf_stubbed_call, vf_stubbed_when, size_parameter), data, size)

/* Inside a .does function, on its thread: its stub's .context. Elsewhere NULL. */
void *vf_stub_context(void);

/* These take a mock, for all its members, or one member. */

/* From now on, a call that no stub answers returns zeroes and doesn't fail. */
#define VF_LENIENT(mock) \
    VF_DETAIL_STOP(vf_detail_lenient(VF_DETAIL_HEADLINE("VF_LENIENT", #mock), VF_DETAIL_MEMBERS(mock)))

/* Empties the history, and keeps the stubs. */
#define VF_FORGET_CALLS(mock) \
    VF_DETAIL_STOP(vf_detail_forget(VF_DETAIL_HEADLINE("VF_FORGET_CALLS", #mock), VF_DETAIL_MEMBERS(mock)))

/* ---- Matchers ----
 *
 * Values of type vf_matcher. A stub copies the text and bytes that they name. One that reads through
 * a pointer never matches NULL, but for VF_NE(text); once the call is over, it needs that parameter to
 * be marked. */

/* As VF_ASSERT_EQ and its kin: numbers by value, char pointers as text, other pointers by address. */
#define VF_EQ(value) VF_DETAIL_RELATION(VF_EQUAL, VF_DETAIL_WIDEN(value))
#define VF_NE(value) VF_DETAIL_RELATION(VF_NOT_EQUAL, VF_DETAIL_WIDEN(value))
#define VF_LT(value) VF_DETAIL_RELATION(VF_LESS, VF_DETAIL_WIDEN(value))
#define VF_LE(value) VF_DETAIL_RELATION(VF_LESS_OR_EQUAL, VF_DETAIL_WIDEN(value))
#define VF_GT(value) VF_DETAIL_RELATION(VF_GREATER, VF_DETAIL_WIDEN(value))
#define VF_GE(value) VF_DETAIL_RELATION(VF_GREATER_OR_EQUAL, VF_DETAIL_WIDEN(value))
#define VF_NEAR(value, tolerance) VF_DETAIL_MATCHER(VF_MATCH_NEAR, .as.near = {(double)(value), (double)(tolerance)})
#define VF_NULL VF_EQ((void *)0)
#define VF_NOT_NULL VF_NE((void *)0)
#define VF_ANYTHING VF_DETAIL_MATCHER(VF_MATCH_ANYTHING, )
#define VF_CONTAINS(part) VF_DETAIL_MATCHER(VF_MATCH_CONTAINS, .as.text = (part))

/* All of a marked pointer's bytes, or the first `size` of an unmarked one's. Not for structs. */
#define VF_BYTES_EQ(data, size) VF_DETAIL_MATCHER(VF_MATCH_BYTES, .as.bytes = {data, (size_t)(size)})

/* The same handle and provider instance. It fits `self` too. */
#define VF_SAME(value) VF_DETAIL_MATCHER(VF_MATCH_SAME, .as.resource = VF_AS_RESOURCE(value))

/* Applies a matcher to the number or pointer that a parameter marked VF_POINTEE points at. Not
 * for arrays. */
#define VF_POINTS_TO(matcher) (vf_detail_points_to(matcher))

/* VF_WHERE(predicate) or VF_WHERE(predicate, context), with
 *
 *     bool predicate(const void *argument, void *context);
 *
 * It gets a pointer argument as it is, and the address of any other. It runs with no lock held, and
 * may be asked about one call more than once. */
#define VF_WHERE(...) \
    VF_DETAIL_MATCHER(VF_MATCH_WHERE, .as.where = {VF_DETAIL_FIRST(__VA_ARGS__), VF_DETAIL_SECOND(__VA_ARGS__, NULL)})

/* ---- Checks ----
 *
 * `matchers...` are none or more of `.parameter = matcher`. The VF_ASSERT forms are statements that
 * fail as other assertions do, and show the calls that did happen. */

/* A copy of one call's fields, counted from 0. If there is no such call, it fails like an assertion. */
#define VF_CALL(member, index) VF_DETAIL_CALL(VF_DETAIL_HEADLINE("VF_CALL", #member ", " #index), member, (long long)(index), false)
#define VF_LAST_CALL(member) VF_DETAIL_CALL(VF_DETAIL_HEADLINE("VF_LAST_CALL", #member), member, 0, true)

/* (member, n, matchers...): exactly n calls match. */
#define VF_ASSERT_CALLED(...) VF_DETAIL_CALLED(VF_DETAIL_HEADLINE("VF_ASSERT_CALLED", #__VA_ARGS__), __VA_ARGS__, )

/* size_t VF_CALL_COUNT(member, matchers...): how many match. */
#define VF_CALL_COUNT(...) \
    (vf_detail_count(VF_DETAIL_HEADLINE("VF_CALL_COUNT", #__VA_ARGS__), VF_CALLS(__VA_ARGS__)))

/* (member, n, seconds, matchers...): waits until at least n match. A call counts as soon as it begins:
 * its .does may still be running. */
#define VF_ASSERT_CALLED_WITHIN(...) \
    VF_DETAIL_CALLED_WITHIN(VF_DETAIL_HEADLINE("VF_ASSERT_CALLED_WITHIN", #__VA_ARGS__), __VA_ARGS__, )

/* VF_ASSERT_IN_ORDER(VF_CALLS(member, matchers...), VF_CALLS(...), ...), across any mocks. The calls
 * that the steps choose came in just that order, one or more for each step. Other calls don't matter. */
#define VF_ASSERT_IN_ORDER(...) VF_DETAIL_IN_ORDER(VF_DETAIL_HEADLINE("VF_ASSERT_IN_ORDER", #__VA_ARGS__), __VA_ARGS__)
#define VF_CALLS(...) VF_DETAIL_CALLS(__VA_ARGS__, )

/* Every call of a mock, or of one member, was answered by a .times stub or matched by one of the four
 * checks above. */
#define VF_ASSERT_NO_OTHER_CALLS(mock) \
    VF_DETAIL_STOP(vf_detail_no_other_calls(VF_DETAIL_HEADLINE("VF_ASSERT_NO_OTHER_CALLS", #mock), VF_DETAIL_MEMBERS(mock)))

// clang-format on

#endif
