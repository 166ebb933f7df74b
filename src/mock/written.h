/* Which fields an initialiser names, read from its text. */
#ifndef VFAKE_MOCK_WRITTEN_H
#define VFAKE_MOCK_WRITTEN_H

#include <stdbool.h>
#include <stdint.h>

typedef struct vf_written {
    uint16_t matchers; /* how many */
    bool times, after, returns, sets_errno, outputs;
    bool unnamed; /* an item has no designator */
} vf_written;

/* The text is a stub's options, or the inside of a `when`. */
vf_written vf_written_parse(const char *text, bool is_when);

/* The same for a string literal, which is parsed once as a rule. */
static inline vf_written vf_written_read(const char *text, bool is_when) {
    enum { SLOTS = 64 };
    static struct {
        const char *text;
        vf_written written;
    } remembered[2][SLOTS];
    __typeof__(**remembered) *known = &remembered[is_when][(uintptr_t)text / 8 % SLOTS];
    if (known->text != text) {
        known->text = text;
        known->written = vf_written_parse(text, is_when);
    }
    return known->written;
}

#endif
