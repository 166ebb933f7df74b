#ifndef VFAKE_PORT_BARE_CORE_FORMAT_H
#define VFAKE_PORT_BARE_CORE_FORMAT_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char *text;
    size_t size, length; /* The length counts what did not fit too. */
} format_output;

typedef struct {
    bool left, plus, space, alternate, zeroes;
    int width, precision; /* A negative precision is none. */
    char kind;
} format_spec;

static inline void vf_format_put(format_output *out, char c) {
    if (out->length < out->size) out->text[out->length] = c;
    out->length++;
}

/* Writes the magnitude, with no padding, and returns whether it is finite. */
bool vf_format_real(format_output *out, const format_spec *spec, double value);

#endif
