/* vsnprintf for firmware. newlib-nano's has no 64-bit numbers, no reals and no z, t or j. A
 * conversion that this can't serve fails the whole format. */
#include <errno.h>
#include <stddef.h>

#include "port/bare/core/format.h"
#include "port/platform.h"

static void put_repeated(format_output *out, char c, int count) {
    while (count-- > 0) vf_format_put(out, c);
}

/* Writes `prefix`, then that many zeroes, then `size` bytes of text, padded to the width. */
static void put_field(format_output *out, const format_spec *spec, const char *prefix, int zeroes,
                      const char *text, size_t size) {
    const int padding = spec->width - (int)(strlen(prefix) + size) - (zeroes > 0 ? zeroes : 0);
    if (!spec->left && !spec->zeroes) put_repeated(out, ' ', padding);
    while (*prefix) vf_format_put(out, *prefix++);
    put_repeated(out, '0', zeroes);
    if (!spec->left && spec->zeroes) put_repeated(out, '0', padding);
    while (size--) vf_format_put(out, *text++);
    if (spec->left) put_repeated(out, ' ', padding);
}

static const char *sign_for(const format_spec *spec, bool is_negative) {
    return is_negative ? "-" : spec->plus ? "+" : spec->space ? " " : "";
}

/* `bits` is the size of the argument, which `value` holds in its low end. */
static void put_integer(format_output *out, format_spec *spec, uint64_t value, size_t bits) {
    const char kind = spec->kind;
    const bool is_signed = kind == 'd' || kind == 'i', is_hex = strchr("xXp", kind) != NULL;
    const bool is_negative = is_signed && value >> (bits - 1) & 1;
    value = (is_negative ? 0 - value : value) & UINT64_MAX >> (64 - bits);
    const char *prefix = is_signed ? sign_for(spec, is_negative) : "";
    if (kind == 'p' || (is_hex && spec->alternate && value)) prefix = kind == 'X' ? "0X" : "0x";

    const unsigned base = is_hex ? 16 : kind == 'o' ? 8 : 10;
    char digits[23], *const end = digits + sizeof digits, *first = end;
    for (; value; value /= base)
        *--first = (kind == 'X' ? "0123456789ABCDEF" : "0123456789abcdef")[value % base];
    if (kind == 'o' && spec->alternate) *--first = '0';
    if (spec->precision >= 0) spec->zeroes = false;
    const int least = spec->precision < 0 ? 1 : spec->precision;
    put_field(out, spec, prefix, least - (int)(end - first), first, (size_t)(end - first));
}

static void put_real(format_output *out, format_spec *spec, double value) {
    format_output measure = {0};
    if (!vf_format_real(&measure, spec, value)) spec->zeroes = false;
    format_spec lead = *spec;
    lead.width = spec->left ? 0 : spec->width - (int)measure.length;
    const size_t start = out->length;
    put_field(out, &lead, sign_for(spec, __builtin_signbit(value)), 0, "", 0);
    vf_format_real(out, spec, value);
    put_repeated(out, ' ', spec->width - (int)(out->length - start));
}

static int read_count(const char **format, va_list *arguments) {
    if (**format == '*') return ++*format, va_arg(*arguments, int);
    int count = 0;
    while (**format >= '0' && **format <= '9') count = count * 10 + *(*format)++ - '0';
    return count;
}

/* Reads what follows a %. `size` is then that of an integer argument. */
static format_spec read_spec(const char **format, va_list *arguments, size_t *size) {
    format_spec spec = {.precision = -1};
    for (; **format && strchr("-+ #0'", **format); ++*format) {
        spec.left |= **format == '-';
        spec.plus |= **format == '+';
        spec.space |= **format == ' ';
        spec.alternate |= **format == '#';
        spec.zeroes |= **format == '0';
    }
    spec.width = read_count(format, arguments);
    if (spec.width < 0) spec.left = true, spec.width = -spec.width;
    if (**format == '.') ++*format, spec.precision = read_count(format, arguments);
    *size = sizeof(int);
    for (char last = '\0'; **format && strchr("hljztLq", **format); last = *(*format)++) {
        if (**format == 'h')
            *size /= 2;
        else
            *size = strchr("jLq", **format) || last == 'l' ? sizeof(long long) : sizeof(long);
    }
    spec.kind = **format;
    if (spec.kind) ++*format;
    return spec;
}

static bool put_conversion(format_output *out, const char **format, va_list *arguments) {
    size_t size = 0;
    format_spec spec = read_spec(format, arguments, &size);
    const bool is_wide = (spec.kind == 'c' || spec.kind == 's') && (*format)[-2] == 'l';
    if (!spec.kind || is_wide || !strchr("%csefgEFGdiouxXp", spec.kind)) return false;
    if (spec.kind == '%') {
        vf_format_put(out, '%');
    } else if (spec.kind == 'c') {
        put_field(out, &spec, "", 0, &(char){(char)va_arg(*arguments, int)}, 1);
    } else if (spec.kind == 's') {
        const char *text = va_arg(*arguments, const char *);
        if (!text) text = "(null)";
        size_t length = 0;
        while (length < (size_t)spec.precision && text[length]) length++;
        put_field(out, &spec, "", 0, text, length);
    } else if (strchr("efgEFG", spec.kind)) {
        const bool is_long = size == sizeof(long long) && (*format)[-2] == 'L';
        put_real(out, &spec,
                 is_long ? (double)va_arg(*arguments, long double) : va_arg(*arguments, double));
    } else {
        if (spec.kind == 'p') size = sizeof(void *);
        const uint64_t value =
            size > sizeof(int) ? va_arg(*arguments, uint64_t) : va_arg(*arguments, unsigned);
        put_integer(out, &spec, value, 8 * size);
    }
    return true;
}

int vf_vsnprintf(char *out, size_t size, const char *format, va_list arguments) {
    format_output written = {.text = out, .size = size};
    va_list rest;
    va_copy(rest, arguments);
    bool is_served = true;
    while (*format && is_served) {
        if (*format++ == '%')
            is_served = put_conversion(&written, &format, &rest);
        else
            vf_format_put(&written, format[-1]);
    }
    va_end(rest);
    if (size) out[written.length < size ? written.length : size - 1] = '\0';
    if (is_served) return (int)written.length;
    errno = EINVAL;
    return -1;
}

int vf_snprintf(char *out, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = vf_vsnprintf(out, size, format, arguments);
    va_end(arguments);
    return length;
}
