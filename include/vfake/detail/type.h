/* The one descriptor of a type. Assertions, matchers, call histories and builders all use it. */
#ifndef VFAKE_DETAIL_TYPE_H
#define VFAKE_DETAIL_TYPE_H

#include <vfake/resource.h>

VF_DETAIL_BEGIN_C

/* The kind says how a value is compared and printed. SIGNED and POINTER have the numbers that
 * __builtin_classify_type gives them. Its numbers from 8 to 31 all stand for OPAQUE. */
typedef enum VF_DETAIL_ENUM32 vf_detail_kind {
    VF_DETAIL_KIND_OPAQUE, /* a struct, a union or an exotic number: only its members compare */
    VF_DETAIL_KIND_SIGNED,
    VF_DETAIL_KIND_UNSIGNED,
    VF_DETAIL_KIND_REAL,
    VF_DETAIL_KIND_TEXT, /* char * or const char * */
    VF_DETAIL_KIND_POINTER,
    VF_DETAIL_KIND_BOOL,
    VF_DETAIL_KIND_RESOURCE,  /* vf_resource itself; a typed resource is OPAQUE */
    VF_DETAIL_KIND_CHARS = 32 /* text that stands in an array of char */
} vf_detail_kind;

/* The number that a union has among those. */
enum { VF_DETAIL_UNION_CLASS = 13 };

/* Its address stands for the translation unit, since two units may be compiled under one name. */
VF_DETAIL_UNUSED static char vf_detail_source[1];

typedef struct vf_detail_member vf_detail_member;

/* An array is described by its items, with its own size in `array_size`. */
typedef struct vf_detail_type {
    uint8_t kind;
    uint32_t size;
    uint32_t array_size; /* of the array that it is an item of, or that it decayed from; or 0 */
    const char *name;    /* as it was written, or NULL */
    const vf_detail_member *members; /* up to one with no name; NULL if it is not described */
} vf_detail_type;

/* A member of a struct, or an enumerator. The one that ends a list has the whole type's alignment.
 */
struct vf_detail_member { // NOLINT(*.Padding): macros fill it in this order
    const char *name;
    int64_t position; /* the member's offset, or the enumerator's value */
    uint32_t alignment;
    bool is_writable; /* It points at a function, or at something that is not const. */
    const vf_detail_type *described; /* the type that VF_STRUCT named for it, or NULL */
    vf_detail_type type;
    const struct vf_detail_marking *marking; /* or NULL */
};

/* An extent says what the compiler knows of the array that a pointer decayed from. It is the size
 * of a char array, times VF_DETAIL_ONE_CHAR, plus these flags. A wide literal has a size of 0. */
typedef uint32_t vf_detail_extent;
enum { VF_DETAIL_LITERAL = 1, VF_DETAIL_CONST_CHARS = 2, VF_DETAIL_ONE_CHAR = 4 };

/* The flag of a pointer to bytes or wide characters, or of a const array of them. */
enum { VF_DETAIL_MAY_HOLD_TEXT = VF_DETAIL_CONST_CHARS };

/* Each relation is the set of orders that it accepts. The bit 8 stands for "unordered". */
typedef enum VF_DETAIL_ENUM32 vf_detail_relation {
    VF_DETAIL_IS_LESS = 1,
    VF_DETAIL_IS_EQUAL = 2,
    VF_DETAIL_IS_AT_MOST = 3,
    VF_DETAIL_IS_GREATER = 4,
    VF_DETAIL_IS_AT_LEAST = 6,
    VF_DETAIL_IS_UNEQUAL = 13
} vf_detail_relation;

VF_DETAIL_END_C

// clang-format off
/* Under this option, gcc fills a local's members with a pattern and its padding with zeroes. Unlike
 * __builtin_clear_padding, the option takes a struct that has a flexible array. */
#define VF_DETAIL_PAINTS_LOCALS __attribute__((optimize("trivial-auto-var-init=pattern")))
#define VF_DETAIL_COPY_PAINTED(T, object) \
    T vf_painted; __asm__("" : : "r"(&vf_painted) : "memory"); __builtin_memcpy(object, &vf_painted, sizeof vf_painted)
// clang-format on

/* ---- What the compiler says about an expression. None of these evaluates it. ---- */

#ifdef __cplusplus
#include <vfake/detail/cpp/type.h>
#else
// clang-format off
#ifdef __CHAR_UNSIGNED__
#define VF_DETAIL_IF_CHAR_IS_UNSIGNED char: 2,
#else
#define VF_DETAIL_IF_CHAR_IS_UNSIGNED
#endif

#if __STDC_VERSION__ > 201710L && (__GNUC__ >= 13 || (defined(__clang__) && __clang_major__ >= 16))
#define VF_DETAIL_IF_NULLPTR __typeof__(nullptr): 5,
#else
#define VF_DETAIL_IF_NULLPTR
#endif

/* The kind of `x`, which is no array and has no side effect. Every assertion expands this twice,
 * and numbers compile faster than names. A 128-bit integer gets the bit 16, and so is OPAQUE. */
#define VF_DETAIL_KIND_OF(x)                                                                       \
    _Generic(x, uint8_t: 2, uint16_t: 2, unsigned: 2, unsigned long: 2,                            \
             unsigned long long: 2, float: 3, double: 3, long double: 3, char *: 4,                \
             const char *: 4, _Bool: 6, vf_resource: 7,                                            \
             VF_DETAIL_IF_CHAR_IS_UNSIGNED VF_DETAIL_IF_NULLPTR                                    \
             default: (__builtin_classify_type(x) & 31) | (sizeof(x) & 16))

/* The type of `x` with an array decayed and qualifiers dropped. It takes a bit-field too. */
#define VF_DETAIL_VALUE_TYPE_OF(x) __typeof__((void)0, (x))

/* A typedef of __typeof__(x) evaluates an `x` of variable length. One of this does not. */
#define VF_DETAIL_UNEVALUATED_TYPE_OF(x) __typeof__(*(1 ? (void *)0 : (__typeof__(x) *)1))

/* An lvalue of that type, for VF_DETAIL_KIND_OF. Here and below, clang 23 would warn of a null pointer. */
#define VF_DETAIL_SAMPLE_OF(x) (*(VF_DETAIL_VALUE_TYPE_OF(x) *)1)

#define VF_DETAIL_HAS_TYPE(x, type) __builtin_types_compatible_p(__typeof__(x), type)
#define VF_DETAIL_DECAYS(x) (!__builtin_types_compatible_p(__typeof__(x), __typeof__((void)0, (x))))

typedef char vf_detail_chars[];
typedef const char (*vf_detail_const_chars)[];

/* The size of `x`, which has that type, if it is a char array whose size can be known, or else 0 or
 * SIZE_MAX. Only sizeof tells a variable length from an unknown one, and it refuses the latter. gcc
 * takes both as a struct's last member, and clang can be asked for the object's size. */
#ifdef __clang__
#define VF_DETAIL_CHARS_IN(type, x)                                                                \
    __builtin_choose_expr(__builtin_types_compatible_p(type, vf_detail_no_chars),                  \
        __builtin_dynamic_object_size(__builtin_choose_expr(                                       \
            __builtin_types_compatible_p(type, vf_detail_chars), (x), ""), 0),                              \
        sizeof *__builtin_choose_expr(__builtin_types_compatible_p(type, vf_detail_chars) >                 \
            __builtin_types_compatible_p(type, vf_detail_no_chars), (type *)0, (vf_detail_no_chars *)0))
__extension__ typedef char vf_detail_no_chars[0];
#else
#define VF_DETAIL_CHARS_IN(type, x)                                                                \
    (sizeof(struct { char vf_first; __typeof__(*__builtin_choose_expr(                             \
        __builtin_types_compatible_p(type, vf_detail_chars), (type *)0, (vf_detail_chars *)0)) vf_rest; }) - 1)
#endif

/* The extent of `x`, which has that type before it decays. `is_plain` says that it does not decay. */
#define VF_DETAIL_EXTENT(type, is_plain, x)                                                        \
    (vf_detail_extent)(VF_DETAIL_CHARS_IN(type, x) << 2 | __builtin_types_compatible_p(type *, vf_detail_const_chars) << 1 | \
                       (!is_plain && __builtin_constant_p(x)))

/* Whether the type is an enum. Each enum is compatible with an integer type, and with no other enum. */
#define VF_DETAIL_IS_ENUM(type)                                                                    \
    _Generic(*(type *)0, unsigned: !__builtin_types_compatible_p(type, enum vf_detail_unsigned_word),\
             int: !__builtin_types_compatible_p(type, enum vf_detail_signed_word),                 \
             uint8_t: !__builtin_types_compatible_p(type, enum vf_detail_unsigned_byte),           \
             int8_t: !__builtin_types_compatible_p(type, enum vf_detail_signed_byte), default: 0)
enum vf_detail_unsigned_word { VF_DETAIL_UNSIGNED_WORD = INT32_MAX };
enum vf_detail_signed_word { VF_DETAIL_SIGNED_WORD = -INT32_MAX };
enum __attribute__((packed)) vf_detail_unsigned_byte { VF_DETAIL_UNSIGNED_BYTE };
enum __attribute__((packed)) vf_detail_signed_byte { VF_DETAIL_SIGNED_BYTE = -1 };

/* Whether `x` points at bytes or wide characters. C can't tell a wchar_t from its integer type.
 * It gives `if_writable` for those that are not const. */
#define VF_DETAIL_POINTS_AT_UNITS(x, if_writable)                                                  \
    _Generic(x, uint8_t *: if_writable, const uint8_t *: 1, int8_t *: if_writable, const int8_t *: 1, \
             __WCHAR_TYPE__ *: if_writable, const __WCHAR_TYPE__ *: 1, default: 0)

/* The first item of the lvalue `x` if it is an array, or else `x` itself. */
#define VF_DETAIL_ITEM_OF(x) (*__builtin_choose_expr(VF_DETAIL_DECAYS(x), (x), (__typeof__(x) *)1))

/* The first fields of the descriptor of the lvalue `x`, an array of up to two dimensions or none. */
#define VF_DETAIL_LAYOUT_OF(x) \
    VF_DETAIL_LAYOUT_OF_(x, VF_DETAIL_ITEM_OF(x), VF_DETAIL_ITEM_OF(VF_DETAIL_ITEM_OF(x)))
#define VF_DETAIL_LAYOUT_OF_(x, row, item) \
    .kind = VF_DETAIL_ITEM_KIND(x, row, item), .size = VF_DETAIL_ITEM_SIZE(x, row, item), .array_size = sizeof(__typeof__(x))
#define VF_DETAIL_ITEM_KIND(x, row, item)                                                          \
    VF_DETAIL_HAS_TYPE(x, vf_detail_chars) | VF_DETAIL_HAS_TYPE(row, vf_detail_chars) ? VF_DETAIL_KIND_CHARS \
    : VF_DETAIL_DECAYS(item) ? VF_DETAIL_KIND_OPAQUE : VF_DETAIL_KIND_OF(item)
#define VF_DETAIL_ITEM_SIZE(x, row, item) \
    sizeof(__typeof__(_Generic(row, char: x, default: _Generic(item, char: row, default: item))))

/* The same for any expression that is to be taken as one value. An array is OPAQUE, or CHARS. */
#define VF_DETAIL_WHOLE_OF(x)                                                                      \
    .kind = VF_DETAIL_HAS_TYPE(x, char[]) ? VF_DETAIL_KIND_CHARS                                   \
            : VF_DETAIL_DECAYS(x)         ? VF_DETAIL_KIND_OPAQUE                                  \
                                          : VF_DETAIL_KIND_OF(VF_DETAIL_SAMPLE_OF(x)),             \
    .size = sizeof(__typeof__(x))

/* 0, as a constant expression that doesn't compile unless the condition holds. */
#define VF_DETAIL_INSIST(condition, message) \
    (0 * sizeof(struct { _Static_assert(condition, message); char vf_unused; }))

/* The initialiser of the descriptor of a type that has those members. */
#define VF_DETAIL_DESCRIBED(T, name_, members_) {VF_DETAIL_WHOLE_OF(*(T *)0), .name = name_, .members = members_}
// clang-format on
#endif

#endif
