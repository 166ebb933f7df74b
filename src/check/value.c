#include "check/value.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static vf_value real(long double number, size_t size) {
    return (vf_value){.kind = VF_KIND_REAL, .real_size = (unsigned char)size, .real = number};
}

vf_value vf_value_take(int passed, va_list *arguments) {
    switch (passed) {
    case VF_PASSED_SIGNED:
        return (vf_value){.kind = VF_KIND_SIGNED, .as_signed = va_arg(*arguments, long long)};
    case VF_PASSED_UNSIGNED:
        return (vf_value){.kind = VF_KIND_UNSIGNED,
                          .as_unsigned = va_arg(*arguments, unsigned long long)};
    case VF_PASSED_FLOAT: return real(va_arg(*arguments, double), sizeof(float));
    case VF_PASSED_DOUBLE: return real(va_arg(*arguments, double), sizeof(double));
    case VF_PASSED_LONG_DOUBLE: return real(va_arg(*arguments, long double), sizeof(long double));
    case VF_PASSED_TEXT:
        return (vf_value){.kind = VF_KIND_TEXT, .text = va_arg(*arguments, const char *)};
    case VF_PASSED_POINTER:
        return (vf_value){.kind = VF_KIND_POINTER, .pointer = va_arg(*arguments, void *)};
    default: return (vf_value){.kind = VF_KIND_OPAQUE};
    }
}

#define LOAD(type, at) (*(type *)memcpy(&(type){0}, at, sizeof(type)))

static uint64_t load_unsigned(const void *at, size_t size) {
    switch (size) {
    case 1: return LOAD(uint8_t, at);
    case 2: return LOAD(uint16_t, at);
    case 4: return LOAD(uint32_t, at);
    default: return LOAD(uint64_t, at);
    }
}

vf_value vf_value_load(vf_shape shape, const void *at) {
    vf_value value = {.kind = shape.kind};
    switch (shape.kind) {
    case VF_KIND_SIGNED: {
        const uint64_t sign = UINT64_C(1) << (shape.size * 8 - 1);
        value.as_unsigned = (load_unsigned(at, shape.size) ^ sign) - sign;
        break;
    }
    case VF_KIND_UNSIGNED:
    case VF_KIND_BOOL: value.as_unsigned = load_unsigned(at, shape.size); break;
    case VF_KIND_REAL:
        if (shape.size == sizeof(float)) return real(LOAD(float, at), shape.size);
        return real(shape.size == sizeof(double) ? LOAD(double, at) : LOAD(long double, at),
                    shape.size);
    case VF_KIND_TEXT:
    case VF_KIND_POINTER: value.pointer = LOAD(const void *, at); break;
    case VF_KIND_RESOURCE: value.resource = LOAD(vf_resource, at); break;
    case VF_KIND_OPAQUE: break;
    }
    return value;
}

#define ORDER(a, b) ((a) < (b) ? VF_ORDER_LESS : (a) > (b) ? VF_ORDER_GREATER : VF_ORDER_EQUAL)

static vf_order reversed(vf_order order) {
    return order == VF_ORDER_LESS      ? VF_ORDER_GREATER
           : order == VF_ORDER_GREATER ? VF_ORDER_LESS
                                       : order;
}

static bool is_integer(const vf_value *value) {
    return value->kind == VF_KIND_SIGNED || value->kind == VF_KIND_UNSIGNED ||
           value->kind == VF_KIND_BOOL;
}

static bool is_address(const vf_value *value) {
    return value->kind == VF_KIND_TEXT || value->kind == VF_KIND_POINTER;
}

static bool is_negative(const vf_value *integer) {
    return integer->kind == VF_KIND_SIGNED && integer->as_signed < 0;
}

static vf_order order_integers(const vf_value *a, const vf_value *b) {
    if (is_negative(a) != is_negative(b)) return is_negative(a) ? VF_ORDER_LESS : VF_ORDER_GREATER;
    return ORDER(a->as_unsigned, b->as_unsigned);
}

/* long double can't hold every 64-bit integer everywhere, so the real is split instead. */
static vf_order order_real_and_integer(long double number, const vf_value *integer) {
    if (isnan(number)) return VF_UNORDERED;
    if (number >= 0x1p64L) return VF_ORDER_GREATER;
    if (number < -0x1p63L) return VF_ORDER_LESS;
    const vf_value whole =
        number < 0 ? (vf_value){.kind = VF_KIND_SIGNED, .as_signed = (int64_t)number}
                   : (vf_value){.kind = VF_KIND_UNSIGNED, .as_unsigned = (uint64_t)number};
    const vf_order order = order_integers(&whole, integer);
    return order == VF_ORDER_EQUAL ? ORDER(number, truncl(number)) : order;
}

static vf_order order_addresses(const vf_value *a, const vf_value *b) {
    if (!a->pointer || !b->pointer) return a->pointer == b->pointer ? VF_ORDER_EQUAL : VF_UNORDERED;
    if (a->kind != VF_KIND_TEXT || b->kind != VF_KIND_TEXT)
        return ORDER((uintptr_t)a->pointer, (uintptr_t)b->pointer);
    const int difference = strcmp(a->text, b->text);
    return ORDER(difference, 0);
}

/* Tried both ways round. */
static vf_order order_mixed(const vf_value *a, const vf_value *b) {
    if (!is_integer(b)) return VF_INCOMPARABLE;
    if (a->kind == VF_KIND_REAL) return order_real_and_integer(a->real, b);
    if (is_address(a) && b->as_unsigned == 0) return a->pointer ? VF_UNORDERED : VF_ORDER_EQUAL;
    return VF_INCOMPARABLE;
}

vf_order vf_value_compare(const vf_value *a, const vf_value *b) {
    if (is_integer(a) && is_integer(b)) return order_integers(a, b);
    if (is_address(a) && is_address(b)) return order_addresses(a, b);
    if (a->kind == VF_KIND_REAL && b->kind == VF_KIND_REAL)
        return isunordered(a->real, b->real) ? VF_UNORDERED : ORDER(a->real, b->real);
    if (a->kind == VF_KIND_RESOURCE && b->kind == VF_KIND_RESOURCE)
        return a->resource.handle == b->resource.handle && a->resource.impl == b->resource.impl
                   ? VF_ORDER_EQUAL
                   : VF_UNORDERED;
    return is_integer(a) ? reversed(order_mixed(b, a)) : order_mixed(a, b);
}

#define STORE(type, at, number) memcpy(at, &(type){(type)(number)}, sizeof(type))

static bool store_real(long double number, size_t size, void *at) {
    if (size == sizeof(float))
        STORE(float, at, number);
    else if (size == sizeof(double))
        STORE(double, at, number);
    else
        STORE(long double, at, number);
    return !isfinite(number) || isfinite(vf_value_load((vf_shape){VF_KIND_REAL, size}, at).real);
}

bool vf_value_store(const vf_value *number, vf_shape shape, void *at) {
    if (!vf_kind_is_number(number->kind) || !vf_kind_is_number(shape.kind)) return false;
    const bool is_real = number->kind == VF_KIND_REAL;
    if (shape.kind == VF_KIND_REAL)
        return store_real(is_real               ? number->real
                          : is_negative(number) ? (long double)number->as_signed
                                                : (long double)number->as_unsigned,
                          shape.size, at);

    if (is_real && !(number->real >= -0x1p63L && number->real < 0x1p64L)) return false;
    uint64_t bits = number->as_unsigned;
    if (is_real) bits = number->real < 0 ? (uint64_t)(int64_t)number->real : (uint64_t)number->real;
    if (shape.kind == VF_KIND_BOOL) bits = bits != 0;
    switch (shape.size) {
    case 1: STORE(uint8_t, at, bits); break;
    case 2: STORE(uint16_t, at, bits); break;
    case 4: STORE(uint32_t, at, bits); break;
    default: STORE(uint64_t, at, bits);
    }
    const vf_value stored = vf_value_load(shape, at);
    return vf_value_compare(&stored, number) == VF_ORDER_EQUAL;
}

bool vf_is_near(long double actual, long double expected, long double tolerance) {
    if (isinf(actual) || isinf(expected)) return actual == expected && tolerance >= 0;
    return fabsl(actual - expected) <= tolerance;
}

static bool reads_back(const char *digits, const vf_value *value) {
    if (value->real_size == sizeof(float)) return strtof(digits, NULL) == (float)value->real;
    if (value->real_size == sizeof(double)) return strtod(digits, NULL) == (double)value->real;
    return strtold(digits, NULL) == value->real;
}

/* With the fewest digits that still tell it from its neighbours. */
static void print_real(vf_text *out, const vf_value *value) {
    const size_t start = out->count;
    for (int digits = FLT_DIG; digits <= DECIMAL_DIG; digits++) {
        vf_text_truncate(out, start);
        vf_text_printf(out, "%.*Lg", digits, value->real);
        if (reads_back(out->items + start, value)) break;
    }
}

void vf_value_print(vf_text *out, const vf_value *value) {
    if (is_address(value) && !value->pointer) {
        vf_text_add(out, "NULL");
        return;
    }
    switch (value->kind) {
    case VF_KIND_SIGNED: vf_text_printf(out, "%lld", (long long)value->as_signed); break;
    case VF_KIND_UNSIGNED:
        vf_text_printf(out, "%llu", (unsigned long long)value->as_unsigned);
        break;
    case VF_KIND_BOOL: vf_text_add(out, value->as_unsigned ? "true" : "false"); break;
    case VF_KIND_REAL: print_real(out, value); break;
    case VF_KIND_TEXT: vf_text_add_quoted(out, value->text, strlen(value->text)); break;
    case VF_KIND_POINTER: vf_text_printf(out, "%p", value->pointer); break;
    case VF_KIND_RESOURCE: vf_text_add(out, vf_resource_description(value->resource).text); break;
    case VF_KIND_OPAQUE: vf_text_add(out, "{...}"); break;
    }
}

const char *vf_kind_words(vf_kind kind) {
    switch (kind) {
    case VF_KIND_TEXT: return "text";
    case VF_KIND_POINTER: return "a pointer";
    case VF_KIND_RESOURCE: return "a resource";
    case VF_KIND_OPAQUE: return "a struct or another type that vfake can't compare";
    default: return "a number";
    }
}

const char *vf_relation_words(vf_relation relation) {
    switch (relation) {
    case VF_LESS: return "less than ";
    case VF_LESS_OR_EQUAL: return "at most ";
    case VF_GREATER: return "greater than ";
    case VF_GREATER_OR_EQUAL: return "at least ";
    case VF_NOT_EQUAL: return "anything but ";
    default: return "";
    }
}
