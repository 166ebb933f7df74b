/* Assertions. C only.
 *
 * Each is a statement that evaluates its arguments once, and works in any function. A failure
 * prints `file:line:`, the expression and the values, and ends the test; deferred calls still run.
 * On another thread it fails the test and returns.
 *
 * After its own arguments, each takes an optional printf-style note, evaluated only on failure:
 *
 *     VF_ASSERT_EQ(total, 3, "after %d rounds", rounds);
 *
 * Put an argument with a bare comma, such as a compound literal, in parentheses. */
#ifndef VFAKE_CHECK_ASSERT_H
#define VFAKE_CHECK_ASSERT_H

#include <vfake/check/scope.h>
#include <vfake/detail/assert.h>

// clang-format off

/* ---- Values ---- */

/* (condition) */
#define VF_ASSERT(...) VF_DETAIL_ASSERT(1, VF_DETAIL_TRUE, "VF_ASSERT(" #__VA_ARGS__ ")", __VA_ARGS__)

/* (actual, expected). Numbers compare exactly, by value, whatever their types: -1 is not UINT64_MAX.
 * NaN is unequal to everything. char pointers compare as text, NULL equalling only NULL; other
 * pointers by address. Values that can't be compared fail, for NE too. Structs don't compile. */
#define VF_ASSERT_EQ(...) VF_DETAIL_ASSERT(2, VF_DETAIL_EQ, "VF_ASSERT_EQ(" #__VA_ARGS__ ")", __VA_ARGS__)
#define VF_ASSERT_NE(...) VF_DETAIL_ASSERT(2, VF_DETAIL_NE, "VF_ASSERT_NE(" #__VA_ARGS__ ")", __VA_ARGS__)
#define VF_ASSERT_LT(...) VF_DETAIL_ASSERT(2, VF_DETAIL_LT, "VF_ASSERT_LT(" #__VA_ARGS__ ")", __VA_ARGS__)
#define VF_ASSERT_LE(...) VF_DETAIL_ASSERT(2, VF_DETAIL_LE, "VF_ASSERT_LE(" #__VA_ARGS__ ")", __VA_ARGS__)
#define VF_ASSERT_GT(...) VF_DETAIL_ASSERT(2, VF_DETAIL_GT, "VF_ASSERT_GT(" #__VA_ARGS__ ")", __VA_ARGS__)
#define VF_ASSERT_GE(...) VF_DETAIL_ASSERT(2, VF_DETAIL_GE, "VF_ASSERT_GE(" #__VA_ARGS__ ")", __VA_ARGS__)

/* (actual, expected, tolerance). NaN is near nothing, and an infinity only itself. */
#define VF_ASSERT_NEAR(...) VF_DETAIL_ASSERT(3, VF_DETAIL_NEAR, "VF_ASSERT_NEAR(" #__VA_ARGS__ ")", __VA_ARGS__)

/* (status) and (status, expected). A failure shows the statuses' names and vf_last_error(). */
#define VF_ASSERT_OK(...) VF_DETAIL_ASSERT(1, VF_DETAIL_OK, "VF_ASSERT_OK(" #__VA_ARGS__ ")", __VA_ARGS__)
#define VF_ASSERT_STATUS(...) VF_DETAIL_ASSERT(2, vf_detail_status, "VF_ASSERT_STATUS(" #__VA_ARGS__ ")", __VA_ARGS__)

/* ---- Text and bytes ---- */

/* (text, part). NULL on either side fails. */
#define VF_ASSERT_CONTAINS(...) VF_DETAIL_ASSERT(2, vf_detail_contains, "VF_ASSERT_CONTAINS(" #__VA_ARGS__ ")", __VA_ARGS__)
#define VF_ASSERT_LACKS(...) VF_DETAIL_ASSERT(2, vf_detail_lacks, "VF_ASSERT_LACKS(" #__VA_ARGS__ ")", __VA_ARGS__)
#define VF_ASSERT_STARTS_WITH(...) VF_DETAIL_ASSERT(2, vf_detail_starts_with, "VF_ASSERT_STARTS_WITH(" #__VA_ARGS__ ")", __VA_ARGS__)

/* (actual, actual size, expected, expected size) */
#define VF_ASSERT_BYTES(...) VF_DETAIL_ASSERT(4, vf_detail_bytes, "VF_ASSERT_BYTES(" #__VA_ARGS__ ")", __VA_ARGS__)

/* ---- Arrays of numbers, texts, pointers or vf_resource; items compare as in VF_ASSERT_EQ ---- */

/* (actual, count, expected, count) */
#define VF_ASSERT_ARRAY_EQ(...) VF_DETAIL_ASSERT(4, VF_DETAIL_ARRAY_EQ, "VF_ASSERT_ARRAY_EQ(" #__VA_ARGS__ ")", __VA_ARGS__)

/* (actual, count, expected, count): the same items, as often, in any order. */
#define VF_ASSERT_SAME_ITEMS(...) VF_DETAIL_ASSERT(4, VF_DETAIL_SAME_ITEMS, "VF_ASSERT_SAME_ITEMS(" #__VA_ARGS__ ")", __VA_ARGS__)

/* (actual, count) */
#define VF_ASSERT_ARRAY_EMPTY(...) VF_DETAIL_ASSERT(2, VF_DETAIL_ARRAY_EMPTY, "VF_ASSERT_ARRAY_EMPTY(" #__VA_ARGS__ ")", __VA_ARGS__)

/* (actual, count, item) */
#define VF_ASSERT_ARRAY_CONTAINS(...) VF_DETAIL_ASSERT(3, VF_DETAIL_ARRAY_CONTAINS, "VF_ASSERT_ARRAY_CONTAINS(" #__VA_ARGS__ ")", __VA_ARGS__)
#define VF_ASSERT_ARRAY_LACKS(...) VF_DETAIL_ASSERT(3, VF_DETAIL_ARRAY_LACKS, "VF_ASSERT_ARRAY_LACKS(" #__VA_ARGS__ ")", __VA_ARGS__)

/* Stands for the two arguments `array, count`: VF_ASSERT_ARRAY_EQ(got, n, VF_ITEMS(int, 1, 2, 3)). */
#define VF_ITEMS(type, ...) ((type[]){__VA_ARGS__}), (sizeof((type[]){__VA_ARGS__}) / sizeof(type))

/* ---- Resources, typed or erased ---- */

/* (actual, expected): the same handle and provider instance. A zeroed resource fails. */
#define VF_ASSERT_SAME(...) VF_DETAIL_ASSERT(2, VF_DETAIL_SAME, "VF_ASSERT_SAME(" #__VA_ARGS__ ")", __VA_ARGS__)

/* (resource, handle): it is live and has that handle, given as a number or a pointer. */
#define VF_ASSERT_HANDLE(...) VF_DETAIL_ASSERT(2, VF_DETAIL_HANDLE, "VF_ASSERT_HANDLE(" #__VA_ARGS__ ")", __VA_ARGS__)

/* (resource, &fake->impl) */
#define VF_ASSERT_PROVIDER(...) VF_DETAIL_ASSERT(2, VF_DETAIL_PROVIDER, "VF_ASSERT_PROVIDER(" #__VA_ARGS__ ")", __VA_ARGS__)

/* (resource): its provider's is_disposed says so. */
#define VF_ASSERT_DISPOSED(...) VF_DETAIL_ASSERT(1, VF_DETAIL_DISPOSED, "VF_ASSERT_DISPOSED(" #__VA_ARGS__ ")", __VA_ARGS__)

/* ---- Statements ---- */

/* (status, expression): it panics on this thread with that status; vf_last_error() then has the
 * message. A local that the expression changes before it panics must be volatile to be read after. */
#define VF_ASSERT_PANICS(...)                                                                      \
    do {                                                                                           \
        if (setjmp(*vf_detail_expect_panic()) == 0) (void)(VF_DETAIL_SECOND(__VA_ARGS__));         \
        VF_DETAIL_ASSERT(2, VF_DETAIL_PANICKED, "VF_ASSERT_PANICS(" #__VA_ARGS__ ")", __VA_ARGS__);\
    } while (0)

/* (signal, message, statement) and (exit status, message, statement). The statement runs in a forked
 * child, which must end that way with `message` somewhere in its stdout or stderr; "" matches any. A
 * panic there aborts. A failed assertion there fails the test, and so does a sanitizer's report,
 * unless `message` is part of its summary. */
#define VF_ASSERT_DIES(...)                                                                        \
    do {                                                                                           \
        VF_DETAIL_IN_CHILD(VF_DETAIL_THIRD(__VA_ARGS__))                                           \
        VF_DETAIL_ASSERT(3, VF_DETAIL_DIED, "VF_ASSERT_DIES(" #__VA_ARGS__ ")", __VA_ARGS__);      \
    } while (0)
#define VF_ASSERT_EXITS(...)                                                                       \
    do {                                                                                           \
        VF_DETAIL_IN_CHILD(VF_DETAIL_THIRD(__VA_ARGS__))                                           \
        VF_DETAIL_ASSERT(3, VF_DETAIL_EXITED, "VF_ASSERT_EXITS(" #__VA_ARGS__ ")", __VA_ARGS__);   \
    } while (0)

/* (stdout or stderr, text, statement): the statement prints exactly that, by stdio or by descriptor. */
#define VF_ASSERT_PRINTS(...)                                                                      \
    do {                                                                                           \
        vf_detail_capture_begin(VF_DETAIL_FIRST(__VA_ARGS__));                                     \
        VF_DETAIL_THIRD(__VA_ARGS__);                                                              \
        VF_DETAIL_ASSERT(3, VF_DETAIL_PRINTED, "VF_ASSERT_PRINTS(" #__VA_ARGS__ ")", __VA_ARGS__); \
    } while (0)

/* const char *VF_PRINTED(stdout or stderr, expression): what it printed, for any assertion on text,
 * with a NUL byte shown as \0. The text lasts until the test ends. Capture on one thread at a time. */
#define VF_PRINTED(stream, ...) (vf_detail_capture_begin(stream), (void)(__VA_ARGS__), vf_detail_capture_end())

// clang-format on

#endif
