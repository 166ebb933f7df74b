/* Text that grows. A zeroed vf_text is empty. It may hold NUL bytes, and has one after its end.
 * Its user locks. C only. */
#ifndef VFAKE_CHECK_TEXT_H
#define VFAKE_CHECK_TEXT_H

#include <stdarg.h>

#include <vfake/check/containers.h>
#include <vfake/resource.h>

typedef VF_ARRAY(char) vf_text;

static inline const char *vf_text_chars(const vf_text *text) {
    return text->count ? text->items : "";
}

void vf_text_add(vf_text *text, const char *chars);
void vf_text_add_bytes(vf_text *text, const void *bytes, size_t size);
void vf_text_printf(vf_text *text, const char *format, ...) VF_DETAIL_PRINTF(2, 3);

/* If the arguments can't be formatted, it adds the format itself and returns false. */
bool vf_text_vprintf(vf_text *text, const char *format, va_list arguments) VF_DETAIL_PRINTF(2, 0);

/* The bytes as they would stand in a C string literal, without its quotes. UTF-8 is kept. */
void vf_text_add_escaped(vf_text *text, const void *bytes, size_t size);

/* The same in quotes, cut short with its full size when it is long. */
void vf_text_add_quoted(vf_text *text, const void *bytes, size_t size);

/* The bytes line by line, each line after `prefix` and ended by a line break. */
void vf_text_add_lines(vf_text *text, const char *prefix, const char *bytes, size_t size);

/* Keeps the first `count` bytes. */
void vf_text_truncate(vf_text *text, size_t count);
void vf_text_free(vf_text *text);

/* The size of the well-formed UTF-8 character at `bytes`, or 0. `size` is at least 1. */
size_t vf_utf8_size(const unsigned char *bytes, size_t size);

#endif
