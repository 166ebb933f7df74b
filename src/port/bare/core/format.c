#include <stddef.h>
#include <string.h>

#include "port/platform.h"

_Static_assert(sizeof(size_t) == sizeof(long) && sizeof(ptrdiff_t) == sizeof(long),
               "z and t become l");

#pragma GCC diagnostic ignored "-Wformat-nonliteral" /* the caller's format was checked */

int vf_vsnprintf(char *out, size_t size, const char *format, va_list arguments) {
    char *older = __builtin_alloca(2 * strlen(format) + 1), *end = older;
    for (bool in_conversion = false; *format; format++) {
        if (in_conversion && strchr("ztj", *format)) {
            if (*format == 'j') *end++ = 'l';
            *end++ = 'l';
            continue;
        }
        *end++ = *format;
        in_conversion =
            in_conversion ? strchr("-+ #.*0123456789hlL", *format) != NULL : *format == '%';
    }
    *end = '\0';
    return vsnprintf(out, size, older, arguments);
}
