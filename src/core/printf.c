/* The errors and panics that users raise, which take all of printf's formats. They are apart from
 * error.c so that a program that raises none does not link printf. */
#include "core/core.h"

VF_DETAIL_PRINTF(2, 0)
static void set_formatted_error(vf_status status, const char *format, va_list arguments) {
    char sentence[SENTENCE_SIZE];
    const int length = vf_vsnprintf(sentence, sizeof sentence, format, arguments);
    vf_core_error(status, "%s", length < 0 ? format : sentence);
}

vf_status vf_error(vf_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_formatted_error(status, format, arguments);
    va_end(arguments);
    return status;
}

void vf_panic(vf_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_formatted_error(status, format, arguments);
    va_end(arguments);
    vf_core_panic(status);
}
