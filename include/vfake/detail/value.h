/* How typed values reach the library: as a small tag worked out by the compiler, and the value. */
#ifndef VFAKE_DETAIL_VALUE_H
#define VFAKE_DETAIL_VALUE_H

#include <vfake/detail/type.h>

typedef vf_detail_kind vf_kind;
#define VF_KIND_OPAQUE VF_DETAIL_KIND_OPAQUE
#define VF_KIND_SIGNED VF_DETAIL_KIND_SIGNED
#define VF_KIND_UNSIGNED VF_DETAIL_KIND_UNSIGNED
#define VF_KIND_REAL VF_DETAIL_KIND_REAL
#define VF_KIND_TEXT VF_DETAIL_KIND_TEXT
#define VF_KIND_POINTER VF_DETAIL_KIND_POINTER
#define VF_KIND_BOOL VF_DETAIL_KIND_BOOL
#define VF_KIND_RESOURCE VF_DETAIL_KIND_RESOURCE

/* ---- A value passed through `...` ---- */

/* Widens every integer to 64 bits and decays arrays; pointers and reals keep their type. */
#define VF_DETAIL_WIDEN(x) (1 ? (x) : 0LL)

/* The library knows these by number too. */
typedef enum vf_passed {
    VF_PASSED_SIGNED = 1,
    VF_PASSED_UNSIGNED,
    VF_PASSED_FLOAT,
    VF_PASSED_DOUBLE,
    VF_PASSED_LONG_DOUBLE,
    VF_PASSED_TEXT,
    VF_PASSED_OTHER = 8, /* plus the compiler's class of the type */
    VF_PASSED_POINTER = VF_PASSED_OTHER + 5
} vf_passed;

/* The vf_passed of a widened value, which is not evaluated. Numbers compile faster than names. */
// clang-format off
#define VF_DETAIL_PASSED(x)                                                                        \
    _Generic((__typeof__(x))0, long long: 1, unsigned long long: 2, float: 3, double: 4,           \
             long double: 5, char *: 6, const char *: 6, default: (8 + __builtin_classify_type(x)))
// clang-format on

/* ---- A value in memory ---- */

typedef struct vf_shape {
    vf_kind kind;
    size_t size;
} vf_shape;

/* The vf_kind of an expression, which is not evaluated and is not an array. */
// clang-format off
#define VF_DETAIL_KIND(x)                                                                          \
    _Generic(*(__typeof__(x) *)0,                                                                  \
             signed char: VF_KIND_SIGNED, short: VF_KIND_SIGNED, int: VF_KIND_SIGNED,              \
             long: VF_KIND_SIGNED, long long: VF_KIND_SIGNED,                                      \
             unsigned char: VF_KIND_UNSIGNED, unsigned short: VF_KIND_UNSIGNED,                    \
             unsigned: VF_KIND_UNSIGNED, unsigned long: VF_KIND_UNSIGNED,                          \
             unsigned long long: VF_KIND_UNSIGNED,                                                 \
             char: (char)-1 < 1 ? VF_KIND_SIGNED : VF_KIND_UNSIGNED, _Bool: VF_KIND_BOOL,          \
             float: VF_KIND_REAL, double: VF_KIND_REAL, long double: VF_KIND_REAL,                 \
             char *: VF_KIND_TEXT, const char *: VF_KIND_TEXT, vf_resource: VF_KIND_RESOURCE,      \
             default: __builtin_classify_type(*(__typeof__(x) *)0) == 5 ? VF_KIND_POINTER          \
                                                                        : VF_KIND_OPAQUE)
// clang-format on

#define VF_DETAIL_IS_ARRAY(x) \
    (!__builtin_types_compatible_p(__typeof__(x), __typeof__((void)0, (x))))

#define VF_DETAIL_SHAPE(x) \
    ((vf_shape){VF_DETAIL_IS_ARRAY(x) ? VF_KIND_OPAQUE : VF_DETAIL_KIND(x), sizeof(__typeof__(x))})

#endif
