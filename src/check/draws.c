/* Showing the values that a failed test had generated. */
#include <string.h>

#include "check/scope.h"

/* How many of the following lines repeat this value, which runs from its tab to its line break. */
static size_t count_repeats(const char *value, size_t size, const char *end) {
    size_t repeats = 0;
    for (const char *at = value + size; (size_t)(end - at) >= size && memcmp(at, value, size) == 0;
         at += size)
        repeats++;
    return repeats;
}

void vf_add_draws(vf_text *lines, const vf_outcome *outcome, uint64_t seed) {
    if (outcome->draws_length == 0) return;
    vf_text_printf(lines, "values drawn, with seed %llu:", (unsigned long long)seed);
    const char *at = outcome->draws, *end = at + outcome->draws_length;
    for (const char *line_end; (line_end = memchr(at, '\n', (size_t)(end - at)));) {
        const char *value = memchr(at, '\t', (size_t)(line_end - at));
        if (!value) break;
        const size_t size = (size_t)(line_end - value) + 1,
                     repeats = count_repeats(value, size, end);
        if (value > at)
            vf_text_printf(lines, "\n    %.*s: ", (int)(value - at), at);
        else
            vf_text_add(lines, ", ");
        vf_text_add_bytes(lines, value + 1, size - 2);
        if (repeats > 1) vf_text_printf(lines, " (%zu times)", repeats + 1);
        at = line_end + 1 + (repeats > 1 ? repeats * size : 0);
    }
    vf_text_add(lines, outcome->draws_length == VF_DRAWS_SIZE ? "\n    and more\n" : "\n");
}
