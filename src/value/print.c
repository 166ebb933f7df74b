/* Values in words. */
#include <float.h>
#include <stdlib.h>

#include "value/value.h"

/* The volatile drops the excess precision that 32-bit x86 would keep. */
static bool reads_back(const char *digits, const vf_value *value) {
    volatile long double read = 0;
    if (value->real_size == sizeof(float))
        read = strtof(digits, NULL);
    else
        read = value->real_size == sizeof(double) ? strtod(digits, NULL) : strtold(digits, NULL);
    return read == value->real;
}

/* A real has the fewest digits that still tell it from its neighbours. */
static void print_real(vf_text *out, const vf_value *value) {
    if (vf_real_is_nan(value->real) || vf_real_is_infinite(value->real)) {
        vf_text_add(out, vf_real_is_nan(value->real) ? "nan" : value->real < 0 ? "-inf" : "inf");
        return;
    }
    const size_t start = out->count;
    for (int digits = FLT_DIG; digits <= DECIMAL_DIG; digits++) {
        vf_text_truncate(out, start);
        vf_text_printf(out, "%.*Lg", digits, value->real);
        if (reads_back(out->items + start, value)) break;
    }
}

void vf_value_print(vf_text *out, const vf_value *value) {
    if (vf_kind_is_address(value->kind) && !value->pointer) {
        vf_text_add(out, "NULL");
        return;
    }
    switch (value->kind) {
    case VF_DETAIL_KIND_SIGNED: vf_text_printf(out, "%lld", (long long)value->as_signed); break;
    case VF_DETAIL_KIND_UNSIGNED:
        vf_text_printf(out, "%llu", (unsigned long long)value->as_unsigned);
        break;
    case VF_DETAIL_KIND_BOOL: vf_text_add(out, value->as_unsigned ? "true" : "false"); break;
    case VF_DETAIL_KIND_REAL: print_real(out, value); break;
    case VF_DETAIL_KIND_TEXT:
        vf_text_add_quoted(out, value->text, vf_value_text_length(value));
        break;
    case VF_DETAIL_KIND_POINTER: vf_text_printf(out, "%p", vf_address_meant(value->pointer)); break;
    case VF_DETAIL_KIND_RESOURCE:
        vf_text_add(out, vf_resource_description(value->resource).text);
        break;
    default: vf_text_add(out, "{...}");
    }
}

void vf_value_show(vf_text *out, const vf_value *value) {
    vf_value_print(out, value);
    if (value->kind == VF_DETAIL_KIND_UNSIGNED && value->as_unsigned >= 10)
        vf_text_printf(out, " (0x%llx)", (unsigned long long)value->as_unsigned);
}

const char *vf_kind_words(vf_detail_kind kind) {
    switch (kind) {
    case VF_DETAIL_KIND_TEXT:
    case VF_DETAIL_KIND_CHARS: return "text";
    case VF_DETAIL_KIND_POINTER: return "a pointer";
    case VF_DETAIL_KIND_RESOURCE: return "a resource";
    case VF_DETAIL_KIND_OPAQUE: return "a struct or another type that vfake can't compare";
    default: return "a number";
    }
}

const char *vf_relation_words(vf_detail_relation relation) {
    switch (relation) {
    case VF_DETAIL_IS_LESS: return "less than ";
    case VF_DETAIL_IS_AT_MOST: return "at most ";
    case VF_DETAIL_IS_GREATER: return "greater than ";
    case VF_DETAIL_IS_AT_LEAST: return "at least ";
    case VF_DETAIL_IS_UNEQUAL: return "anything but ";
    default: return "";
    }
}
