/* Comparing and printing values of any type: the one place, for assertions and mocks alike. */
#ifndef VFAKE_CHECK_VALUE_H
#define VFAKE_CHECK_VALUE_H

#include <vfake/detail/assert.h>

#include "check/text.h"

typedef struct vf_value {
    vf_kind kind;
    unsigned char real_size; /* of a real's own type, so that it prints with no false digits */
    union {
        int64_t as_signed;
        uint64_t as_unsigned; /* bools too */
        long double real;
        const char *text;
        const void *pointer;
        vf_resource resource;
    };
} vf_value;

/* A vf_relation holds if it shares a bit with the order; none does with VF_INCOMPARABLE. */
typedef enum vf_order {
    VF_INCOMPARABLE = 0,
    VF_ORDER_LESS = VF_LESS,
    VF_ORDER_EQUAL = VF_EQUAL,
    VF_ORDER_GREATER = VF_GREATER,
    VF_UNORDERED = 8 /* unequal, but neither less nor greater */
} vf_order;

static inline bool vf_relation_holds(vf_relation relation, vf_order order) {
    return ((unsigned)relation & (unsigned)order) != 0;
}

/* "", "less than " and so on. */
const char *vf_relation_words(vf_relation relation);

/* Takes the next argument, which VF_DETAIL_WIDEN and VF_DETAIL_PASSED prepared. After one of an
 * opaque kind, take no more. */
vf_value vf_value_take(int passed, va_list *arguments);

/* Reads a value of that shape; it follows no pointer. */
vf_value vf_value_load(vf_shape shape, const void *at);

static inline bool vf_kind_is_number(vf_kind kind) {
    return kind == VF_KIND_SIGNED || kind == VF_KIND_UNSIGNED || kind == VF_KIND_BOOL ||
           kind == VF_KIND_REAL;
}

/* Writes a number in that shape. Returns false if it doesn't fit; a real may be rounded. */
bool vf_value_store(const vf_value *number, vf_shape shape, void *at);

/* Exact, across sign, width, and integer against real. Two texts are compared by their contents. A
 * pointer can be compared with a number only if that is 0. */
vf_order vf_value_compare(const vf_value *a, const vf_value *b);

bool vf_is_near(long double actual, long double expected, long double tolerance);

/* It reads a text's contents, and asks a resource's provider for its name. */
void vf_value_print(vf_text *out, const vf_value *value);

/* "a number", "text" and so on. */
const char *vf_kind_words(vf_kind kind);

#endif
