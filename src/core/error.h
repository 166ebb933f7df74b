/* The core's own sentences. They are formatted without printf, which would cost a small program
 * more flash than the rest of the core. A format may hold only %s, %.*s, %lu and %llx. */
#ifndef VFAKE_CORE_ERROR_H
#define VFAKE_CORE_ERROR_H

#include <vfake/resource.h>

enum { SENTENCE_SIZE = 1024 };

/* As snprintf. `size` is at least 1. */
void vf_core_format(char *out, size_t size, const char *format, ...) VF_DETAIL_PRINTF(3, 4);

/* As vf_error. */
vf_status vf_core_error(vf_status status, const char *format, ...) VF_DETAIL_PRINTF(2, 3);

/* Panics with this thread's latest sentence. */
VF_DETAIL_NORETURN void vf_core_panic(vf_status status);

#endif
