/* Assertions. C only.
 *
 * Each is a statement that evaluates its arguments once, from left to right, and works in any
 * function. A failure prints `file:line:`, the expression and the values, and ends the test;
 * deferred calls still run. On another thread it fails the test and returns.
 *
 * A char array is never read past its size. An expected literal or const array that goes on past a
 * NUL is bytes, which only a char array can be compared with. A wide literal fails. A count or a
 * size is an integer of at most 64 bits.
 *
 * After its own arguments, each takes an optional printf-style note, whose format is a string
 * literal. It is evaluated only on failure:
 *
 *     VF_ASSERT_EQ(total, 3, "after %d rounds", rounds);
 *
 * Put an argument with a bare comma, such as a compound literal, in parentheses. */
#ifndef VFAKE_CHECK_ASSERT_H
#define VFAKE_CHECK_ASSERT_H

#include <vfake/check/scope.h>
#include <vfake/check/types.h>

#ifdef __cplusplus
#include <vfake/detail/c_only.h>
#else
#include <vfake/detail/statements.h>
#endif

// clang-format off

/* ---- Values ---- */

/* (condition). A char pointer with a note that has no arguments of its own doesn't compile, since
 * VF_ASSERT(name, "ada") may be meant as a comparison. Nor does a function or an array, which is
 * always true. An assignment fails unless it has parentheses of its own, or gives a pointer the result
 * of a call. */
#define VF_ASSERT(...) VF_DETAIL_ASSERTION(1, VF_DETAIL_TRUTH_CHECK_FOR(__VA_ARGS__), "VF_ASSERT(" #__VA_ARGS__ ")", __VA_ARGS__)

/* (actual, expected). Numbers compare exactly, by value, whatever their types: -1 is not UINT64_MAX.
 * NaN is unequal to everything. char pointers compare as text, NULL equalling only NULL; other
 * pointers by address. Values that can't be compared fail, for NE too. NE also fails if the expected
 * value, converted to the actual's type, equals the actual (a constant counts as the expected one in
 * either place); if it is NaN; if an array meets NULL, a pointer meets '\0', or a literal meets a
 * pointer that is not text; or if a pointer to bytes or wide characters may be a literal's.
 *
 * These don't compile: structs, complex numbers, integers of more than 64 bits, two arrays that are
 * not both text, and the order of two char pointers unless one is a literal or both are arrays. */
#define VF_ASSERT_EQ(...) VF_DETAIL_ASSERTION(2, VF_DETAIL_CHECK_EQ, "VF_ASSERT_EQ(" #__VA_ARGS__ ")", __VA_ARGS__)
#define VF_ASSERT_NE(...) VF_DETAIL_ASSERTION(2, VF_DETAIL_CHECK_NE, "VF_ASSERT_NE(" #__VA_ARGS__ ")", __VA_ARGS__)
#define VF_ASSERT_LT(...) VF_DETAIL_ASSERTION(2, VF_DETAIL_CHECK_LT, "VF_ASSERT_LT(" #__VA_ARGS__ ")", __VA_ARGS__)
#define VF_ASSERT_LE(...) VF_DETAIL_ASSERTION(2, VF_DETAIL_CHECK_LE, "VF_ASSERT_LE(" #__VA_ARGS__ ")", __VA_ARGS__)
#define VF_ASSERT_GT(...) VF_DETAIL_ASSERTION(2, VF_DETAIL_CHECK_GT, "VF_ASSERT_GT(" #__VA_ARGS__ ")", __VA_ARGS__)
#define VF_ASSERT_GE(...) VF_DETAIL_ASSERTION(2, VF_DETAIL_CHECK_GE, "VF_ASSERT_GE(" #__VA_ARGS__ ")", __VA_ARGS__)

/* (type, actual, expected), for a type that VF_STRUCT or VF_ENUM has described. Either value may be a
 * compound literal or a braced list, with no parentheses round it. It takes no note. A constant that
 * is too large for its member doesn't compile. */
#define VF_ASSERT_EQ_AS(type, ...) VF_DETAIL_EQ_AS("VF_ASSERT_EQ_AS(" #type ", " #__VA_ARGS__ ")", type, __VA_ARGS__)

/* (actual, expected, tolerance). Integers are not rounded. NaN is near nothing, and an infinity only
 * itself. */
#define VF_ASSERT_NEAR(...) VF_DETAIL_ASSERTION(3, VF_DETAIL_CHECK_NEAR, "VF_ASSERT_NEAR(" #__VA_ARGS__ ")", __VA_ARGS__)

/* (status) and (status, expected). A failure names a vf_status, with vf_last_error(), or a negative
 * errno. A bool doesn't compile, and a comparison fails. */
#define VF_ASSERT_OK(...) VF_DETAIL_ASSERTION(1, VF_DETAIL_CHECK_OK, "VF_ASSERT_OK(" #__VA_ARGS__ ")", __VA_ARGS__)
#define VF_ASSERT_STATUS(...) VF_DETAIL_ASSERTION(2, VF_DETAIL_CHECK_STATUS, "VF_ASSERT_STATUS(" #__VA_ARGS__ ")", __VA_ARGS__)

/* ---- Text and bytes ---- */

/* (text, part). NULL on either side fails. Bytes of uint8_t don't compile. */
#define VF_ASSERT_CONTAINS(...) VF_DETAIL_ASSERTION(2, VF_DETAIL_CHECK_CONTAINS, "VF_ASSERT_CONTAINS(" #__VA_ARGS__ ")", __VA_ARGS__)
#define VF_ASSERT_LACKS(...) VF_DETAIL_ASSERTION(2, VF_DETAIL_CHECK_LACKS, "VF_ASSERT_LACKS(" #__VA_ARGS__ ")", __VA_ARGS__)
#define VF_ASSERT_STARTS_WITH(...) VF_DETAIL_ASSERTION(2, VF_DETAIL_CHECK_STARTS_WITH, "VF_ASSERT_STARTS_WITH(" #__VA_ARGS__ ")", __VA_ARGS__)

/* (actual, actual size, expected, expected size) */
#define VF_ASSERT_BYTES(...) VF_DETAIL_ASSERTION(4, VF_DETAIL_CHECK_BYTES, "VF_ASSERT_BYTES(" #__VA_ARGS__ ")", __VA_ARGS__)

/* ---- Arrays of numbers, texts, pointers or vf_resource; items compare as in VF_ASSERT_EQ ---- */

/* (actual, count, expected, count) */
#define VF_ASSERT_ARRAY_EQ(...) VF_DETAIL_ASSERTION(4, VF_DETAIL_CHECK_ARRAY_EQ, "VF_ASSERT_ARRAY_EQ(" #__VA_ARGS__ ")", __VA_ARGS__)

/* (actual, count, expected, count, tolerance): each pair of numbers as in VF_ASSERT_NEAR. */
#define VF_ASSERT_ARRAY_NEAR(...) VF_DETAIL_ASSERTION(5, VF_DETAIL_CHECK_ARRAY_NEAR, "VF_ASSERT_ARRAY_NEAR(" #__VA_ARGS__ ")", __VA_ARGS__)

/* (actual, count, expected, count): the same items, as often, in any order. */
#define VF_ASSERT_SAME_ITEMS(...) VF_DETAIL_ASSERTION(4, VF_DETAIL_CHECK_SAME_ITEMS, "VF_ASSERT_SAME_ITEMS(" #__VA_ARGS__ ")", __VA_ARGS__)

/* (actual, count) */
#define VF_ASSERT_ARRAY_EMPTY(...) VF_DETAIL_ASSERTION(2, VF_DETAIL_CHECK_ARRAY_EMPTY, "VF_ASSERT_ARRAY_EMPTY(" #__VA_ARGS__ ")", __VA_ARGS__)

/* (actual, count, item). LACKS also fails for an item that is there once converted, as NE does. */
#define VF_ASSERT_ARRAY_CONTAINS(...) VF_DETAIL_ASSERTION(3, VF_DETAIL_CHECK_ARRAY_CONTAINS, "VF_ASSERT_ARRAY_CONTAINS(" #__VA_ARGS__ ")", __VA_ARGS__)
#define VF_ASSERT_ARRAY_LACKS(...) VF_DETAIL_ASSERTION(3, VF_DETAIL_CHECK_ARRAY_LACKS, "VF_ASSERT_ARRAY_LACKS(" #__VA_ARGS__ ")", __VA_ARGS__)

/* Stands for the two arguments `array, count`: VF_ASSERT_ARRAY_EQ(got, n, VF_ITEMS(int, 1, 2, 3)). */
#define VF_ITEMS(type, ...) ((type[]){__VA_ARGS__}), (sizeof((type[]){__VA_ARGS__}) / sizeof(type))

/* ---- Resources, typed or erased ---- */

/* (actual, expected): the same handle and provider instance. A zeroed resource fails. */
#define VF_ASSERT_SAME(...) VF_DETAIL_ASSERTION(2, VF_DETAIL_CHECK_SAME, "VF_ASSERT_SAME(" #__VA_ARGS__ ")", __VA_ARGS__)

/* (resource, handle): it is live and has that handle, given as a number or a pointer. */
#define VF_ASSERT_HANDLE(...) VF_DETAIL_ASSERTION(2, VF_DETAIL_CHECK_HANDLE, "VF_ASSERT_HANDLE(" #__VA_ARGS__ ")", __VA_ARGS__)

/* (resource, &fake->impl) */
#define VF_ASSERT_PROVIDER(...) VF_DETAIL_ASSERTION(2, VF_DETAIL_CHECK_PROVIDER, "VF_ASSERT_PROVIDER(" #__VA_ARGS__ ")", __VA_ARGS__)

/* (resource): its provider's is_disposed says so. */
#define VF_ASSERT_DISPOSED(...) VF_DETAIL_ASSERTION(1, VF_DETAIL_CHECK_DISPOSED, "VF_ASSERT_DISPOSED(" #__VA_ARGS__ ")", __VA_ARGS__)

/* ---- Statements. Each fails if its statement leaves it in a way that it does not ask for: by a
 * return, a jump or the end of the process. ---- */

/* (status, expression): it panics on this thread with that status; vf_last_error() then has the
 * message. A local that the expression changes before it panics must be volatile to be read after.
 * Signals that it left blocked are unblocked. */
#define VF_ASSERT_PANICS(...) VF_DETAIL_PANICS(VF_DETAIL_COUNTER, "VF_ASSERT_PANICS(" #__VA_ARGS__ ")", __VA_ARGS__)

/* (signal, message, statement) and (exit status, message, statement). The statement runs in a forked
 * child, which must end that way with `message` somewhere in its stdout or stderr; "" matches any. A
 * panic there aborts. A failed assertion there fails the test, and so does a sanitizer's report,
 * unless `message` is part of its summary. A status from -255 to -1 means what it does to exit. */
#define VF_ASSERT_DIES(...) VF_DETAIL_ENDS_PROCESS(VF_DETAIL_COUNTER, "VF_ASSERT_DIES(" #__VA_ARGS__ ")", VF_DETAIL_BY_SIGNAL, __VA_ARGS__)
#define VF_ASSERT_EXITS(...) VF_DETAIL_ENDS_PROCESS(VF_DETAIL_COUNTER, "VF_ASSERT_EXITS(" #__VA_ARGS__ ")", VF_DETAIL_BY_EXIT, __VA_ARGS__)

/* (stdout or stderr, text, statement): the statement prints exactly that, by stdio or by descriptor.
 * It may stand round a death assertion. It fails if the stream is reopened, other than to append. */
#define VF_ASSERT_PRINTS(...) VF_DETAIL_PRINTS(VF_DETAIL_COUNTER, "VF_ASSERT_PRINTS(" #__VA_ARGS__ ")", __VA_ARGS__)

/* const char *VF_PRINTED(stdout or stderr, expression): what it printed, for any assertion on text,
 * with a NUL byte shown as \0. The text lasts until the test ends. Capture on one thread at a time. */
#define VF_PRINTED(stream, ...) ((void)vf_detail_capture_begin(stream), (void)(__VA_ARGS__), vf_detail_capture_end(VF_HERE, NULL))

// clang-format on

#endif
