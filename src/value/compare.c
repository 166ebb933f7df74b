/* Comparing two values, whatever their types. */
#include <string.h>

#include "value/value.h"

#define ORDER(a, b) ((a) < (b) ? VF_ORDER_LESS : (a) > (b) ? VF_ORDER_GREATER : VF_ORDER_EQUAL)

static vf_order reversed_order(vf_order order) {
    return order == VF_ORDER_LESS      ? VF_ORDER_GREATER
           : order == VF_ORDER_GREATER ? VF_ORDER_LESS
                                       : order;
}

static vf_order order_integers(const vf_value *a, const vf_value *b) {
    if (vf_value_is_negative(a) != vf_value_is_negative(b))
        return vf_value_is_negative(a) ? VF_ORDER_LESS : VF_ORDER_GREATER;
    return ORDER(a->as_unsigned, b->as_unsigned);
}

/* long double can't hold every 64-bit integer everywhere, so the real is split instead. */
static vf_order order_real_and_integer(long double real, const vf_value *integer) {
    vf_value whole;
    if (!vf_value_whole_part(real, &whole))
        return vf_real_is_nan(real) ? VF_UNORDERED : ORDER(real, 0);
    const vf_order order = order_integers(&whole, integer);
    const long double truncated = vf_value_as_real(&whole);
    return order == VF_ORDER_EQUAL ? ORDER(real, truncated) : order;
}

vf_order vf_bytes_compare(const void *a, size_t a_size, const void *b, size_t b_size) {
    const size_t shared = a_size < b_size ? a_size : b_size;
    const int difference = shared ? memcmp(a, b, shared) : 0;
    return difference ? ORDER(difference, 0) : ORDER(a_size, b_size);
}

const void *(*_Atomic vf_address_finder)(const void *pointer);

const void *vf_address_meant(const void *pointer) {
    const void *(*const find)(const void *) = vf_address_finder;
    return find ? find(pointer) : pointer;
}

static vf_order order_pointers(const void *a, const void *b) {
    if (a == b) return VF_ORDER_EQUAL;
    const uintptr_t first = (uintptr_t)vf_address_meant(a), second = (uintptr_t)vf_address_meant(b);
    return ORDER(first, second);
}

static vf_order order_addresses(const vf_value *a, const vf_value *b) {
    if (!a->pointer || !b->pointer) return a->pointer == b->pointer ? VF_ORDER_EQUAL : VF_UNORDERED;
    if (a->kind != VF_DETAIL_KIND_TEXT || b->kind != VF_DETAIL_KIND_TEXT)
        return order_pointers(a->pointer, b->pointer);
    const size_t a_limit = a->text_limit, b_limit = b->text_limit;
    if (a_limit || b_limit || a->is_bytes)
        return vf_bytes_compare(a->text, vf_value_text_length(a), b->text, vf_value_text_length(b));
    const int difference = strcmp(a->text, b->text);
    return ORDER(difference, 0);
}

static vf_order order_against_integer(const vf_value *a, const vf_value *integer) {
    if (a->kind == VF_DETAIL_KIND_REAL) return order_real_and_integer(a->real, integer);
    if (!vf_kind_is_address(a->kind) || integer->as_unsigned != 0) return VF_INCOMPARABLE;
    return a->pointer ? VF_UNORDERED : VF_ORDER_EQUAL;
}

vf_order vf_value_compare(const vf_value *a, const vf_value *b) {
    if (vf_kind_is_integer(b->kind))
        return vf_kind_is_integer(a->kind) ? order_integers(a, b) : order_against_integer(a, b);
    if (vf_kind_is_integer(a->kind)) return reversed_order(order_against_integer(b, a));
    if (vf_kind_is_address(a->kind) && vf_kind_is_address(b->kind)) return order_addresses(a, b);
    if (a->kind != b->kind || a->kind == VF_DETAIL_KIND_OPAQUE) return VF_INCOMPARABLE;
    if (a->kind == VF_DETAIL_KIND_REAL)
        return vf_real_is_nan(a->real) || vf_real_is_nan(b->real) ? VF_UNORDERED
                                                                  : ORDER(a->real, b->real);
    return a->resource.handle == b->resource.handle && a->resource.impl == b->resource.impl
               ? VF_ORDER_EQUAL
               : VF_UNORDERED;
}

bool vf_value_converts_to(const vf_value *other, const vf_value *actual, size_t size) {
    if (!vf_kind_is_number(other->kind) || !vf_kind_is_number(actual->kind)) return false;
    if (actual->kind == VF_DETAIL_KIND_REAL) {
        const vf_detail_type type = {.kind = VF_DETAIL_KIND_REAL, .size = (uint32_t)size};
        long double room = 0;
        vf_value_write(other, &type, &room);
        const vf_value converted = vf_value_read(&type, &room);
        return vf_value_compare(&converted, actual) == VF_ORDER_EQUAL;
    }
    if (actual->kind == VF_DETAIL_KIND_BOOL) {
        const vf_value zero = {.kind = VF_DETAIL_KIND_UNSIGNED};
        return (vf_value_compare(other, &zero) != VF_ORDER_EQUAL) == (actual->as_unsigned != 0);
    }
    if (other->kind != VF_DETAIL_KIND_REAL)
        return (other->as_unsigned ^ actual->as_unsigned) << (64 - 8 * size) == 0;
    vf_value whole;
    return vf_value_whole_part(other->real, &whole) &&
           order_integers(&whole, actual) == VF_ORDER_EQUAL;
}

static bool as_exact_integer(const vf_value *number, vf_value *integer) {
    *integer = *number;
    return number->kind != VF_DETAIL_KIND_REAL || (vf_value_whole_part(number->real, integer) &&
                                                   vf_value_as_real(integer) == number->real);
}

vf_value vf_value_distance(const vf_value *a, const vf_value *b) {
    const bool is_swapped = vf_value_compare(a, b) == VF_ORDER_LESS;
    const vf_value *high = is_swapped ? b : a, *low = is_swapped ? a : b;
    vf_value top, bottom;
    if (as_exact_integer(high, &top) && as_exact_integer(low, &bottom)) {
        const uint64_t distance = top.as_unsigned - bottom.as_unsigned;
        const bool crosses_zero = vf_value_is_negative(&top) != vf_value_is_negative(&bottom);
        if (!crosses_zero || distance > top.as_unsigned)
            return (vf_value){.kind = VF_DETAIL_KIND_UNSIGNED, .as_unsigned = distance};
    }
    return (vf_value){.kind = VF_DETAIL_KIND_REAL,
                      .real_size = sizeof(long double),
                      .real = vf_value_as_real(high) - vf_value_as_real(low)};
}

static bool is_infinite_value(const vf_value *number) {
    return number->kind == VF_DETAIL_KIND_REAL && vf_real_is_infinite(number->real);
}

bool vf_value_is_near(const vf_value *actual, const vf_value *expected, const vf_value *tolerance) {
    if (!vf_kind_is_number(actual->kind) || !vf_kind_is_number(expected->kind) ||
        !vf_kind_is_number(tolerance->kind))
        return false;
    const vf_order order = vf_value_compare(actual, expected);
    vf_value distance = {.kind = VF_DETAIL_KIND_UNSIGNED};
    if (order != VF_ORDER_EQUAL) {
        if (order == VF_UNORDERED || is_infinite_value(actual) || is_infinite_value(expected))
            return false;
        distance = vf_value_distance(actual, expected);
    }
    return vf_relation_holds(VF_DETAIL_IS_AT_MOST, vf_value_compare(&distance, tolerance));
}
