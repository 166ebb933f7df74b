/* Statuses, the per-thread error sentence, and panics. */
#include <vfake/resource.h>

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/platform.h"

static VF_THREAD_LOCAL char last_error[1024];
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

VF_DETAIL_PRINTF(1, 0) static void set_last_error(const char *format, va_list arguments) {
    char sentence[sizeof last_error]; /* an argument may be last_error itself */
    vf_vsnprintf(sentence, sizeof sentence, format, arguments);
    memcpy(last_error, sentence, strlen(sentence) + 1);
}

vf_status vf_error(vf_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_last_error(format, arguments);
    va_end(arguments);
    return status;
}

vf_panic_handler vf_set_panic_handler(vf_panic_handler handler) {
    return atomic_exchange(&panic_handler, handler);
}

void vf_panic(vf_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_last_error(format, arguments);
    va_end(arguments);

    char sentence[sizeof last_error]; /* the handler may cause errors of its own */
    memcpy(sentence, last_error, sizeof sentence);
    const vf_panic_handler handler = atomic_load(&panic_handler);
    if (handler) handler(status, last_error);
    fprintf(stderr, "vfake panic: %s: %s\n", vf_status_name(status), sentence);
    abort();
}
