/* What the assertions expand to. */
#ifndef VFAKE_DETAIL_ASSERT_H
#define VFAKE_DETAIL_ASSERT_H

#include <setjmp.h>
#include <stdio.h>

#include <vfake/detail/stop.h>
#include <vfake/detail/value.h>

/* check(headline, the first `arity` arguments); the rest, if any, are a note. A headline that ends
 * in a line break is complete. One that ends in a space tells the check to return on failure, so
 * that the note is evaluated only then. */
#define VF_DETAIL_ASSERT(arity, check, text, ...)                                    \
    VF_DETAIL_IF_NO_MORE(VF_DETAIL_AFTER_##arity(__VA_ARGS__, VF_DETAIL_NO_MORE, ~), \
                         VF_DETAIL_PLAIN, VF_DETAIL_NOTED)                           \
    (arity, check, text, __VA_ARGS__)
#define VF_DETAIL_PLAIN(arity, check, text, ...) \
    VF_DETAIL_STOP(check(VF_HERE ": " text " failed\n", __VA_ARGS__))
#define VF_DETAIL_NOTED(arity, check, text, ...)                                                   \
    VF_DETAIL_STOP(                                                                                \
        VF_DETAIL_APPLY(check, VF_HERE ": " text " failed: ", VF_DETAIL_TAKE_##arity(__VA_ARGS__)) \
            ? vf_detail_note(VF_DETAIL_DROP_##arity(__VA_ARGS__))                                  \
            : (vf_detail_stop)0)
#define VF_DETAIL_APPLY(f, ...) f(__VA_ARGS__)

#define VF_DETAIL_AFTER_1(a, next, ...) next
#define VF_DETAIL_AFTER_2(a, b, next, ...) next
#define VF_DETAIL_AFTER_3(a, b, c, next, ...) next
#define VF_DETAIL_AFTER_4(a, b, c, d, next, ...) next
#define VF_DETAIL_TAKE_1(a, ...) a
#define VF_DETAIL_TAKE_2(a, b, ...) a, b
#define VF_DETAIL_TAKE_3(a, b, c, ...) a, b, c
#define VF_DETAIL_TAKE_4(a, b, c, d, ...) a, b, c, d
#define VF_DETAIL_DROP_1(a, ...) __VA_ARGS__
#define VF_DETAIL_DROP_2(a, b, ...) __VA_ARGS__
#define VF_DETAIL_DROP_3(a, b, c, ...) __VA_ARGS__
#define VF_DETAIL_DROP_4(a, b, c, d, ...) __VA_ARGS__

vf_detail_stop vf_detail_note(const char *format, ...) VF_DETAIL_PRINTF(1, 2);

/* ---- Values ---- */

/* Each is the set of orders that it accepts. */
typedef enum vf_relation {
    VF_LESS = 1,
    VF_EQUAL = 2,
    VF_LESS_OR_EQUAL = 3,
    VF_GREATER = 4,
    VF_GREATER_OR_EQUAL = 6,
    VF_NOT_EQUAL = 13 /* 8 is unordered */
} vf_relation;

/* A flag beside the relation. Such a pointer may well hold text, and its address would differ from
 * any. */
enum { VF_DETAIL_HAS_BYTE_POINTER = 16 };
// clang-format off
#define VF_DETAIL_BYTE_POINTER(x)                                                                  \
    (VF_DETAIL_HAS_BYTE_POINTER * _Generic((__typeof__(x))0, unsigned char *: 1, signed char *: 1, \
                                           const unsigned char *: 1, const signed char *: 1, default: 0))
// clang-format on

#define VF_DETAIL_COMPARE(headline, relation, a, b)                                              \
    vf_detail_compare(headline, relation << 16 | VF_DETAIL_PASSED(a) << 8 | VF_DETAIL_PASSED(b), \
                      a, b)
#define VF_DETAIL_EQ(h, a, b) VF_DETAIL_COMPARE(h, VF_EQUAL, VF_DETAIL_WIDEN(a), VF_DETAIL_WIDEN(b))
#define VF_DETAIL_NE(h, a, b)                                                      \
    VF_DETAIL_COMPARE(h,                                                           \
                      (VF_NOT_EQUAL | VF_DETAIL_BYTE_POINTER(VF_DETAIL_WIDEN(a)) | \
                       VF_DETAIL_BYTE_POINTER(VF_DETAIL_WIDEN(b))),                \
                      VF_DETAIL_WIDEN(a), VF_DETAIL_WIDEN(b))
#define VF_DETAIL_LT(h, a, b) VF_DETAIL_COMPARE(h, VF_LESS, VF_DETAIL_WIDEN(a), VF_DETAIL_WIDEN(b))
#define VF_DETAIL_LE(h, a, b) \
    VF_DETAIL_COMPARE(h, VF_LESS_OR_EQUAL, VF_DETAIL_WIDEN(a), VF_DETAIL_WIDEN(b))
#define VF_DETAIL_GT(h, a, b) \
    VF_DETAIL_COMPARE(h, VF_GREATER, VF_DETAIL_WIDEN(a), VF_DETAIL_WIDEN(b))
#define VF_DETAIL_GE(h, a, b) \
    VF_DETAIL_COMPARE(h, VF_GREATER_OR_EQUAL, VF_DETAIL_WIDEN(a), VF_DETAIL_WIDEN(b))
#ifdef __clang_analyzer__ /* so that it learns the condition */
#define VF_DETAIL_TRUE(h, condition) ((condition) ? (vf_detail_stop)0 : vf_detail_leave)
#else
#define VF_DETAIL_TRUE(h, condition) vf_detail_true(h, (condition) ? true : false)
#endif
#define VF_DETAIL_NEAR(h, a, b, tolerance) \
    vf_detail_near(h, (long double)(a), (long double)(b), (long double)(tolerance))
#define VF_DETAIL_OK(h, status) vf_detail_status(h, status, VF_OK)

vf_detail_stop vf_detail_true(const char *headline, bool condition);
vf_detail_stop vf_detail_compare(const char *headline, int relation_and_tags, ...);
vf_detail_stop vf_detail_near(const char *headline, long double actual, long double expected,
                              long double tolerance);
vf_detail_stop vf_detail_status(const char *headline, vf_status actual, vf_status expected);

/* ---- Text and bytes ---- */

vf_detail_stop vf_detail_contains(const char *headline, const char *text, const char *part);
vf_detail_stop vf_detail_lacks(const char *headline, const char *text, const char *part);
vf_detail_stop vf_detail_starts_with(const char *headline, const char *text, const char *start);
vf_detail_stop vf_detail_bytes(const char *headline, const void *actual, size_t actual_size,
                               const void *expected, size_t expected_size);

/* ---- Arrays ---- */

typedef struct vf_items {
    union {
        const volatile void *given;
        const void *first;
    };
    size_t count;
    vf_shape shape;
} vf_items;

#define VF_DETAIL_ITEMS(array, count) \
    (&(vf_items){{array}, (size_t)(count), VF_DETAIL_SHAPE(*(array))})
#define VF_DETAIL_ARRAY_EQ(h, a, n, b, m) \
    vf_detail_array_eq(h, VF_DETAIL_ITEMS(a, n), VF_DETAIL_ITEMS(b, m))
#define VF_DETAIL_SAME_ITEMS(h, a, n, b, m) \
    vf_detail_same_items(h, VF_DETAIL_ITEMS(a, n), VF_DETAIL_ITEMS(b, m))
#define VF_DETAIL_ARRAY_EMPTY(h, a, n) vf_detail_array_empty(h, VF_DETAIL_ITEMS(a, n))
#define VF_DETAIL_ARRAY_HAS(h, wanted, a, n, item) \
    vf_detail_array_has(h, wanted, VF_DETAIL_ITEMS(a, n), VF_DETAIL_PASSED(item), item)
#define VF_DETAIL_ARRAY_CONTAINS(h, a, n, item) \
    VF_DETAIL_ARRAY_HAS(h, true, a, n, VF_DETAIL_WIDEN(item))
#define VF_DETAIL_ARRAY_LACKS(h, a, n, item) \
    VF_DETAIL_ARRAY_HAS(h, false, a, n, VF_DETAIL_WIDEN(item))

vf_detail_stop vf_detail_array_eq(const char *headline, const vf_items *actual,
                                  const vf_items *expected);
vf_detail_stop vf_detail_same_items(const char *headline, const vf_items *actual,
                                    const vf_items *expected);
vf_detail_stop vf_detail_array_empty(const char *headline, const vf_items *actual);
vf_detail_stop vf_detail_array_has(const char *headline, bool wanted, const vf_items *actual,
                                   int passed, ...);

/* ---- Resources ---- */

#define VF_DETAIL_SAME(h, a, b) vf_detail_same(h, VF_AS_RESOURCE(a), VF_AS_RESOURCE(b))
#define VF_DETAIL_HANDLE(h, resource, handle)                                                \
    vf_detail_handle(h, VF_AS_RESOURCE(resource), VF_DETAIL_PASSED(VF_DETAIL_WIDEN(handle)), \
                     VF_DETAIL_WIDEN(handle))
#define VF_DETAIL_DISPOSED(h, resource) vf_detail_disposed(h, VF_AS_RESOURCE(resource))
#define VF_DETAIL_PROVIDER(h, resource, provider) \
    vf_detail_provided_by(h, VF_AS_RESOURCE(resource), (__typeof__((resource).impl)){provider})

vf_detail_stop vf_detail_same(const char *headline, vf_resource actual, vf_resource expected);
vf_detail_stop vf_detail_handle(const char *headline, vf_resource actual, int passed, ...);
vf_detail_stop vf_detail_disposed(const char *headline, vf_resource actual);
vf_detail_stop vf_detail_provided_by(const char *headline, vf_resource actual, const void *impl);

/* ---- Statements ---- */

/* gcc warns of every local that lives across a setjmp, at the local's own line, though only those
 * that the panicking expression changes are at risk. No narrower pragma reaches that line. */
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wclobbered"
#endif

typedef enum vf_death { VF_DEATH_BY_SIGNAL, VF_DEATH_BY_EXIT } vf_death;

#define VF_DETAIL_PANICKED(h, status, expression) vf_detail_panicked(h, status)
#define VF_DETAIL_DIED(h, signal, message, statement) \
    vf_detail_died(h, VF_DEATH_BY_SIGNAL, signal, message)
#define VF_DETAIL_EXITED(h, status, message, statement) \
    vf_detail_died(h, VF_DEATH_BY_EXIT, status, message)
#define VF_DETAIL_PRINTED(h, stream, text, statement) vf_detail_printed(h, text)
#define VF_DETAIL_IN_CHILD(statement) \
    if (vf_detail_death_fork()) {     \
        statement;                    \
        vf_detail_death_survived();   \
    }

jmp_buf *vf_detail_expect_panic(void);
vf_detail_stop vf_detail_panicked(const char *headline, vf_status expected);
bool vf_detail_death_fork(void);
VF_DETAIL_NORETURN void vf_detail_death_survived(void);
vf_detail_stop vf_detail_died(const char *headline, vf_death death, int code, const char *message);
void vf_detail_capture_begin(FILE *stream);
const char *vf_detail_capture_end(void);
vf_detail_stop vf_detail_printed(const char *headline, const char *expected);

#endif
