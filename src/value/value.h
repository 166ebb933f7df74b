/* One value of a plain type: reading it from memory, comparing it and printing it. Assertions,
 * mocks and generated data all come here. */
#ifndef VFAKE_CHECK_VALUE_H
#define VFAKE_CHECK_VALUE_H

#include <vfake/check/text.h>
#include <vfake/detail/type.h>

/* How sure it is that a char array means what stands after its first NUL. */
typedef enum vf_text_origin {
    VF_TEXT_IN_BUFFER,   /* The rest may be stale, or never have been written. */
    VF_TEXT_IN_CONSTANT, /* The rest is meant, unless it is all zeroes. */
    VF_TEXT_IN_LITERAL
} vf_text_origin;

typedef struct vf_value {
    vf_detail_kind kind;     /* never CHARS, which is read as TEXT */
    unsigned char real_size; /* of a real's own type, so that it prints with no false digits */
    unsigned char origin;    /* a vf_text_origin, for text that has a limit */
    bool is_bytes;           /* The text has just `text_limit` bytes, NULs among them. */
    uint32_t text_limit;     /* the size of the char array that the text stands in, or 0 */
    union {
        int64_t as_signed;
        uint64_t as_unsigned; /* bools too */
        long double real;
        const char *text;
        const void *pointer;
        vf_resource resource;
    };
} vf_value;

static inline vf_detail_kind vf_kind_of(const vf_detail_type *type) {
    return type->kind < 8 || type->kind == VF_DETAIL_KIND_CHARS ? (vf_detail_kind)type->kind
                                                                : VF_DETAIL_KIND_OPAQUE;
}

static inline bool vf_kind_is_integer(vf_detail_kind kind) {
    return kind == VF_DETAIL_KIND_SIGNED || kind == VF_DETAIL_KIND_UNSIGNED ||
           kind == VF_DETAIL_KIND_BOOL;
}

static inline bool vf_kind_is_number(vf_detail_kind kind) {
    return vf_kind_is_integer(kind) || kind == VF_DETAIL_KIND_REAL;
}

static inline bool vf_kind_is_address(vf_detail_kind kind) {
    return kind == VF_DETAIL_KIND_TEXT || kind == VF_DETAIL_KIND_POINTER;
}

static inline bool vf_value_is_negative(const vf_value *integer) {
    return integer->kind == VF_DETAIL_KIND_SIGNED && integer->as_signed < 0;
}

/* ---- value.c: to and from memory ---- */

/* The bits of an integer of 1, 2, 4 or 8 bytes, with zeroes above them. */
static inline uint64_t vf_load_bits(const void *at, size_t size) {
#define VF_LOAD(type, at) (*(type *)__builtin_memcpy(&(type){0}, at, sizeof(type)))
    if (size == 4) return VF_LOAD(uint32_t, at);
    if (size == 8) return VF_LOAD(uint64_t, at);
    return size == 1 ? VF_LOAD(uint8_t, at) : VF_LOAD(uint16_t, at);
}

/* The same with its sign above them. */
static inline uint64_t vf_load_signed(const void *at, size_t size) {
    const uint64_t sign = UINT64_C(1) << (size * 8 - 1);
    return (vf_load_bits(at, size) ^ sign) - sign;
}

/* Reads one item of that type. It follows no pointer. */
vf_value vf_value_read(const vf_detail_type *type, const void *at);

vf_value vf_text_value(const char *text, vf_detail_extent extent);

/* As vf_value_read for a macro's argument, where a char pointer may have decayed from an array. */
static inline vf_value vf_operand_read(const vf_detail_type *type, const void *at) {
    return type->kind == VF_DETAIL_KIND_TEXT
               ? vf_text_value(VF_LOAD(const char *, at), type->array_size)
               : vf_value_read(type, at);
}

static inline bool vf_is_wide_literal(vf_detail_kind kind, vf_detail_extent extent) {
    return extent & VF_DETAIL_LITERAL &&
           (kind != VF_DETAIL_KIND_TEXT || extent < VF_DETAIL_ONE_CHAR);
}

#define VF_WIDE_LITERAL "a wide literal is no text here, and its address equals nothing"

/* Writes a number as that type. Returns false if it doesn't fit. A real may be rounded. */
bool vf_value_write(const vf_value *number, const vf_detail_type *type, void *at);

/* An integer may be rounded. */
long double vf_value_as_real(const vf_value *number);

/* Gives the integer that is the real without its fraction, or false if 64 bits hold none. */
bool vf_value_whole_part(long double real, vf_value *whole);

size_t vf_value_text_length(const vf_value *text);

/* Makes a literal or a constant into bytes if it goes on past a NUL. Returns whether it is bytes.
 */
bool vf_value_extend(vf_value *text);

/* The same for any char array, but only if what stands before the NUL is no plain text. */
bool vf_value_extend_if_binary(vf_value *text);

/* Makes a char array into bytes, less the zeroes at its end, but with at least `least` if it has.
 */
void vf_value_take_as_bytes(vf_value *text, size_t least);

/* Readies two values to be compared: both become bytes if the expected text goes on past a NUL, or
 * a literal does. Returns false, with the reason, if the other's size is then unknown. `problem`
 * may be NULL for two char arrays. */
bool vf_values_pair(vf_value *actual, vf_value *expected, vf_text *problem);

/* These hold under -ffast-math and valgrind, where isnan and isinf don't. */
bool vf_real_is_nan(long double real);
bool vf_real_is_infinite(long double real);

/* ---- compare.c ---- */

/* A mock's history sets this, since a pointer to one of its copies stands for another address. */
extern const void *(*_Atomic vf_address_finder)(const void *pointer);

/* The address that the pointer is compared and printed as. */
const void *vf_address_meant(const void *pointer);

/* A relation holds if it shares a bit with the order. None does with VF_INCOMPARABLE. */
typedef enum vf_order {
    VF_INCOMPARABLE = 0,
    VF_ORDER_LESS = VF_DETAIL_IS_LESS,
    VF_ORDER_EQUAL = VF_DETAIL_IS_EQUAL,
    VF_ORDER_GREATER = VF_DETAIL_IS_GREATER,
    VF_UNORDERED = 8 /* unequal, but neither less nor greater */
} vf_order;

static inline bool vf_relation_holds(vf_detail_relation relation, vf_order order) {
    return ((unsigned)relation & (unsigned)order) != 0;
}

/* The order is exact, across sign, width, and integer against real. Two texts are compared by their
 * contents. A pointer can be compared with a number only if that is 0. */
vf_order vf_value_compare(const vf_value *a, const vf_value *b);

vf_order vf_bytes_compare(const void *a, size_t a_size, const void *b, size_t b_size);

/* Whether `other` would equal `actual` once converted to the actual's type, which has that size. */
bool vf_value_converts_to(const vf_value *other, const vf_value *actual, size_t size);

/* How far apart two numbers are. It is exact between integers. */
vf_value vf_value_distance(const vf_value *a, const vf_value *b);

/* It is false for whatever is no number, and for a negative tolerance. */
bool vf_value_is_near(const vf_value *actual, const vf_value *expected, const vf_value *tolerance);

/* ---- print.c ---- */

/* It reads a text's contents, and asks a resource's provider for its name. */
void vf_value_print(vf_text *out, const vf_value *value);

/* The same for a failure, where an unsigned number from 10 up is given in hex as well. */
void vf_value_show(vf_text *out, const vf_value *value);

/* "a number", "text" and so on. */
const char *vf_kind_words(vf_detail_kind kind);

/* "", "less than " and so on. */
const char *vf_relation_words(vf_detail_relation relation);

#endif
