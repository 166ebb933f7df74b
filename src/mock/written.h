/* Which fields an initialiser names, read from its text. */
#ifndef VFAKE_MOCK_WRITTEN_H
#define VFAKE_MOCK_WRITTEN_H

#include <stdbool.h>
#include <stdint.h>

typedef struct vf_written {
    uint8_t matchers; /* how many */
    bool times, returns, sets_errno;
    bool unnamed; /* an item has no designator */
} vf_written;

/* The text is a string literal: a stub's options, or the inside of a `when`. */
vf_written vf_written_read(const char *text, bool is_when);

#endif
