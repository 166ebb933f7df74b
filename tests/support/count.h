/* Counting the parts of a report. */
#ifndef VFAKE_TESTS_COUNT_H
#define VFAKE_TESTS_COUNT_H

#include <string.h>

/* How often the part stands in the text, overlaps included. */
static inline size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++) count++;
    return count;
}

#endif
