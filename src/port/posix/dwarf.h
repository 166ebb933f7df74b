/* Reading the DWARF tables that describe code: those for unwinding and those for line numbers. */
#ifndef VFAKE_PORT_POSIX_DWARF_H
#define VFAKE_PORT_POSIX_DWARF_H

#include <stddef.h>
#include <string.h>

#include "port/code.h"

/* Bytes that are yet to be read. Reading past their end gives zeroes. */
typedef struct vf_reader {
    const unsigned char *at, *end;
} vf_reader;

static inline bool vf_read_is_done(const vf_reader *reader) { return reader->at == reader->end; }

/* Takes the next bytes, or as many as there are. */
static inline vf_reader vf_read_part(vf_reader *reader, uint64_t size) {
    const unsigned char *start = reader->at;
    reader->at = size < (uint64_t)(reader->end - start) ? start + size : reader->end;
    return (vf_reader){start, reader->at};
}

static inline uint64_t vf_read_fixed(vf_reader *reader, uint64_t size) {
    const vf_reader part = vf_read_part(reader, size);
    const size_t count = (size_t)(part.end - part.at);
    uint64_t number = 0;
    for (size_t i = 0; i < count; i++)
        number = number << 8 | part.at[__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? i : count - 1 - i];
    return number;
}

/* LEB128 has seven bits in each byte, the lowest first. A negative number is sign-extended. */
static inline uint64_t vf_read_leb(vf_reader *reader, bool is_signed) {
    uint64_t number = 0, byte = 0x80;
    unsigned shift = 0;
    for (; byte & 0x80 && shift < 64; shift += 7) {
        byte = vf_read_fixed(reader, 1);
        number |= (byte & 0x7F) << shift;
    }
    return is_signed && byte & 0x40 && shift < 64 ? number | UINT64_MAX << shift : number;
}

static inline const char *vf_read_text(vf_reader *reader) {
    const unsigned char *start = reader->at;
    while (reader->at < reader->end)
        if (*reader->at++ == '\0') return (const char *)start;
    return "";
}

/* How to find the caller of x86 code, in words. The frame's base is `base_offset` above the stack
 * pointer or the frame pointer. The return address lies just below the base, and the caller's frame
 * pointer `saved_at` below it, unless that is 0. A `base_offset` of 0 means that there is no way.
 */
typedef struct vf_unwind_rule {
    uint64_t base_offset, saved_at;
    bool uses_frame_pointer;
} vf_unwind_rule;

/* `index` is the loaded .eh_frame_hdr of the program or library that holds the address. */
vf_unwind_rule vf_unwind_rule_at(const unsigned char *index, uintptr_t address);

typedef struct vf_line_sections {
    vf_reader lines, line_texts; /* These are .debug_line and .debug_line_str. */
} vf_line_sections;

/* Fills in the place's source and line, if the sections have them. */
void vf_line_find(vf_line_sections sections, uintptr_t offset, vf_code_place *place);

/* A program or a library, as it is loaded. */
typedef struct vf_module {
    const char *path; /* It is NULL if no module holds the address. */
    uintptr_t base;
    const unsigned char *unwind_index;
    unsigned long long unloads; /* This counts the libraries that the process has unloaded. */
} vf_module;

vf_module vf_module_at(uintptr_t address);

#endif
