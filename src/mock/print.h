/* Calls and their arguments in words. No pointer is followed unless it points at a copy. */
#ifndef VFAKE_MOCK_PRINT_H
#define VFAKE_MOCK_PRINT_H

#include "mock/history.h"

enum { VF_CALLS_SHOWN = 20 };

/* camera.save */
void vf_print_method(vf_text *out, const vf_method *method);

/* camera.save(self = #7, path = "a.cam") */
void vf_print_call(vf_text *out, const vf_call *call);

/* The same, and " -> 3" if it has returned a value. */
void vf_print_call_and_result(vf_text *out, const vf_call *call);

/* A parameter, or a part of one, whose offset counts from `base`. The text in a described struct is
 * read only if `reads_texts`. `source` is the translation unit of the mock. */
void vf_print_argument(vf_text *out, const vf_detail_parameter *parameter, const char *base,
                       const char *source, bool reads_texts);

/* Bytes that a marked pointer may point at, as text or as items. */
void vf_print_items(vf_text *out, const vf_detail_pointee *pointee, const char *copy, size_t size,
                    const char *source);

/* A resource of a pool or of a live mock by its type, and any other by its handle and provider. */
void vf_print_resource(vf_text *out, vf_resource resource);

#endif
