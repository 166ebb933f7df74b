/* Statuses, the per-thread error sentence, and panics. */
#include <stdarg.h>
#include <stdlib.h>

#include "core/core.h"

static VF_THREAD_LOCAL char last_error[SENTENCE_SIZE];
static VF_THREAD_LOCAL unsigned char last_status;
static _Atomic(vf_panic_handler) panic_handler;

const char *vf_status_name(vf_status status) {
    switch (status) {
    case VF_OK: return "VF_OK";
    case VF_ERR_INVALID: return "VF_ERR_INVALID";
    case VF_ERR_FAKE: return "VF_ERR_FAKE";
    case VF_ERR_FOREIGN: return "VF_ERR_FOREIGN";
    case VF_ERR_DISPOSED: return "VF_ERR_DISPOSED";
    case VF_ERR_IN_USE: return "VF_ERR_IN_USE";
    case VF_ERR_UNIMPLEMENTED: return "VF_ERR_UNIMPLEMENTED";
    case VF_ERR_NO_MEMORY: return "VF_ERR_NO_MEMORY";
    case VF_ERR_NOT_FOUND: return "VF_ERR_NOT_FOUND";
    case VF_ERR_AMBIGUOUS: return "VF_ERR_AMBIGUOUS";
    }
    return "an unknown status";
}

const char *vf_last_error(void) { return last_error; }

const char *vf_detail_error_of(long long status) { return status == last_status ? last_error : ""; }

/* Writes the digits just before `end`, and returns the first. */
static const char *decimal_before(char *end, unsigned long number) {
    do *--end = (char)('0' + number % 10);
    while (number /= 10);
    return end;
}

static const char *hexadecimal_before(char *end, unsigned long long number) {
    do *--end = "0123456789abcdef"[number % 16];
    while (number /= 16);
    return end;
}

static void format_sentence(char *out, size_t size, const char *format, va_list arguments) {
    char digits[sizeof "18446744073709551615"], *const digits_end = &digits[sizeof digits - 1];
    *digits_end = '\0';
    for (; *format; format++) {
        const char *part = format;
        int most = *format == '%' ? SENTENCE_SIZE : 1;
        if (*format == '%' && format[1] == 'l' && format[2] == 'u') {
            part = decimal_before(digits_end, va_arg(arguments, unsigned long));
            format += 2;
        } else if (*format == '%' && format[1] == 'l') {
            part = hexadecimal_before(digits_end, va_arg(arguments, unsigned long long));
            format += 3;
        } else if (*format == '%') {
            if (format[1] == '.') most = va_arg(arguments, int);
            part = va_arg(arguments, const char *);
            while (*format != 's') format++;
        }
        for (; most > 0 && *part && size > 1; most--, size--) *out++ = *part++;
    }
    *out = '\0';
}

void vf_core_format(char *out, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    format_sentence(out, size, format, arguments);
    va_end(arguments);
}

vf_status vf_core_error(vf_status status, const char *format, ...) {
    char sentence[SENTENCE_SIZE]; /* An argument may be last_error itself. */
    va_list arguments;
    va_start(arguments, format);
    format_sentence(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    vf_core_format(last_error, sizeof last_error, "%s", sentence);
    last_status = (unsigned char)status;
    return status;
}

vf_panic_handler vf_set_panic_handler(vf_panic_handler handler) {
    return atomic_exchange(&panic_handler, handler);
}

void vf_core_panic(vf_status status) {
    /* The line is made first, because the handler may cause errors of its own. */
    char line[sizeof "vfake panic: VF_ERR_UNIMPLEMENTED: \n" + SENTENCE_SIZE];
    vf_core_format(line, sizeof line, "vfake panic: %s: %s\n", vf_status_name(status), last_error);
    const vf_panic_handler handler = atomic_load(&panic_handler);
    if (handler) handler(status, last_error);
    vf_write_error(line);
    abort();
}
