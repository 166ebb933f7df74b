/* Reading values from memory, and writing numbers to it. */
#include "value/value.h"

#include <string.h>

vf_value vf_value_read(const vf_detail_type *type, const void *at) {
    vf_value value = {.kind = vf_kind_of(type)};
    switch (value.kind) {
    case VF_DETAIL_KIND_SIGNED: value.as_unsigned = vf_load_signed(at, type->size); break;
    case VF_DETAIL_KIND_UNSIGNED:
    case VF_DETAIL_KIND_BOOL: value.as_unsigned = vf_load_bits(at, type->size); break;
    case VF_DETAIL_KIND_REAL:
        value.real_size = (unsigned char)type->size;
        value.real = type->size == sizeof(float)    ? VF_LOAD(float, at)
                     : type->size == sizeof(double) ? VF_LOAD(double, at)
                                                    : VF_LOAD(long double, at);
        break;
    case VF_DETAIL_KIND_TEXT:
    case VF_DETAIL_KIND_POINTER: value.pointer = VF_LOAD(const void *, at); break;
    case VF_DETAIL_KIND_CHARS:
        return (vf_value){.kind = VF_DETAIL_KIND_TEXT, .text = at, .text_limit = type->size};
    case VF_DETAIL_KIND_RESOURCE: value.resource = VF_LOAD(vf_resource, at); break;
    case VF_DETAIL_KIND_OPAQUE: break;
    }
    return value;
}

vf_value vf_text_value(const char *text, vf_detail_extent extent) {
    const uint32_t size = extent / VF_DETAIL_ONE_CHAR;
    return (vf_value){.kind = VF_DETAIL_KIND_TEXT,
                      .origin = extent & VF_DETAIL_LITERAL       ? VF_TEXT_IN_LITERAL
                                : extent & VF_DETAIL_CONST_CHARS ? VF_TEXT_IN_CONSTANT
                                                                 : VF_TEXT_IN_BUFFER,
                      .text = text,
                      .text_limit = text && size != UINT32_MAX / VF_DETAIL_ONE_CHAR ? size : 0};
}

size_t vf_value_text_length(const vf_value *text) {
    if (text->is_bytes) return text->text_limit;
    return text->text_limit ? strnlen(text->text, text->text_limit) : strlen(text->text);
}

static bool is_char_array(const vf_value *value) {
    return value->kind == VF_DETAIL_KIND_TEXT && value->text_limit;
}

void vf_value_take_as_bytes(vf_value *text, size_t least) {
    if (text->is_bytes) return;
    text->is_bytes = true;
    if (text->origin == VF_TEXT_IN_LITERAL)
        text->text_limit--;
    else
        while (text->text_limit > least && !text->text[text->text_limit - 1]) text->text_limit--;
}

/* An array's last NUL is taken for the one that ends a literal. */
static bool extend_past_nul(vf_value *text) {
    vf_value bytes = *text;
    vf_value_take_as_bytes(&bytes, 0);
    if (bytes.text_limit <= vf_value_text_length(text)) return false;
    vf_value_take_as_bytes(text, text->text_limit - 1);
    return true;
}

bool vf_value_extend(vf_value *text) {
    return text->is_bytes ||
           (is_char_array(text) && text->origin != VF_TEXT_IN_BUFFER && extend_past_nul(text));
}

static bool is_plain_text(const unsigned char *text, size_t length) {
    for (size_t at = 0, size = 0; at < length; at += size) {
        size = vf_utf8_size(text + at, length - at);
        const bool is_layout = (text[at] >= '\t' && text[at] <= '\r') || text[at] == '\033';
        if (size == 0 || (text[at] < ' ' && !is_layout)) return false;
    }
    return length > 0;
}

bool vf_value_extend_if_binary(vf_value *text) {
    return is_char_array(text) && !is_plain_text(text->pointer, vf_value_text_length(text)) &&
           extend_past_nul(text);
}

bool vf_values_pair(vf_value *actual, vf_value *expected, vf_text *problem) {
    if (actual->kind != VF_DETAIL_KIND_TEXT || expected->kind != VF_DETAIL_KIND_TEXT ||
        !actual->text || !expected->text)
        return true;
    const bool is_swapped = actual->origin == VF_TEXT_IN_LITERAL && vf_value_extend(actual);
    vf_value *bytes = is_swapped ? actual : expected, *other = is_swapped ? expected : actual;
    if (!is_swapped && !vf_value_extend(expected) &&
        !(actual->text_limit == expected->text_limit && vf_value_extend_if_binary(expected)))
        return true;
    if (other->text_limit) {
        vf_value_take_as_bytes(other, bytes->text_limit);
        return true;
    }
    vf_value_print(problem, bytes);
    vf_text_add(problem,
                " goes on past a NUL, and a char pointer has no size: use "
                "VF_ASSERT_BYTES, or cast it to const char * for the text before the NUL\n");
    return false;
}

/* The volatile keeps -ffast-math from assuming that the number is finite. */
static uint64_t magnitude_bits(long double real) {
    const volatile double narrowed = (double)real;
    return VF_LOAD(uint64_t, &(double){narrowed}) << 1;
}

#define INFINITY_BITS (UINT64_C(0x7FF) << 53)

bool vf_real_is_nan(long double real) { return magnitude_bits(real) > INFINITY_BITS; }

bool vf_real_is_infinite(long double real) {
    if (magnitude_bits(real) != INFINITY_BITS) return false;
    const volatile long double whole = real, half = real / 2; /* A finite one may only be large. */
    return whole == half;
}

long double vf_value_as_real(const vf_value *number) {
    if (number->kind == VF_DETAIL_KIND_REAL) return number->real;
    return vf_value_is_negative(number) ? (long double)number->as_signed
                                        : (long double)number->as_unsigned;
}

bool vf_value_whole_part(long double real, vf_value *whole) {
    if (vf_real_is_nan(real) || real >= 0x1p64L || real < -0x1p63L) return false;
    *whole = real < 0 ? (vf_value){.kind = VF_DETAIL_KIND_SIGNED, .as_signed = (int64_t)real}
                      : (vf_value){.kind = VF_DETAIL_KIND_UNSIGNED, .as_unsigned = (uint64_t)real};
    return true;
}

#define STORE(type, at, number) memcpy(at, &(type){(type)(number)}, sizeof(type))

static bool write_real(long double real, const vf_detail_type *type, void *at) {
    if (type->size == sizeof(float))
        STORE(float, at, real);
    else if (type->size == sizeof(double))
        STORE(double, at, real);
    else
        STORE(long double, at, real);
    return vf_real_is_infinite(real) == vf_real_is_infinite(vf_value_read(type, at).real);
}

bool vf_value_write(const vf_value *number, const vf_detail_type *type, void *at) {
    if (!vf_kind_is_number(number->kind) || !vf_kind_is_number(vf_kind_of(type))) return false;
    if (type->kind == VF_DETAIL_KIND_REAL) return write_real(vf_value_as_real(number), type, at);

    vf_value whole = *number;
    if (number->kind == VF_DETAIL_KIND_REAL && !vf_value_whole_part(number->real, &whole))
        return false;
    const uint64_t bits =
        type->kind == VF_DETAIL_KIND_BOOL ? whole.as_unsigned != 0 : whole.as_unsigned;
    switch (type->size) {
    case 1: STORE(uint8_t, at, bits); break;
    case 2: STORE(uint16_t, at, bits); break;
    case 4: STORE(uint32_t, at, bits); break;
    default: STORE(uint64_t, at, bits);
    }
    const vf_value stored = vf_value_read(type, at);
    if (number->kind == VF_DETAIL_KIND_REAL && vf_value_as_real(&whole) != number->real)
        return false;
    return stored.as_unsigned == whole.as_unsigned &&
           vf_value_is_negative(&stored) == vf_value_is_negative(&whole);
}
