/* What the words in a parameter's or a member's name suggest about it. */
#ifndef VFAKE_MOCKGEN_HINTS_H
#define VFAKE_MOCKGEN_HINTS_H

#include "mockgen/names.h"

typedef enum {
    HINT_BYTE_COUNT = 1 << 0,
    HINT_ITEM_COUNT = 1 << 1,
    HINT_LIMIT = 1 << 2, /* The number may be a length, or only a bound on one. */
    HINT_ANY_LENGTH = HINT_BYTE_COUNT | HINT_ITEM_COUNT | HINT_LIMIT,
    HINT_NO_LENGTH = 1 << 3,
    HINT_END = 1 << 4,
    HINT_BUFFER = 1 << 5,
    HINT_CONTENT = 1 << 6,
    HINT_LABEL = 1 << 7,   /* The text is a path or the like. */
    HINT_ADDRESS = 1 << 8, /* The pointer may not be readable. */
    HINT_FILLER = 1 << 9,  /* The word says nothing, as a Hungarian prefix does. */
    HINT_UNKNOWN_WORD = 1 << 10,
    HINTS_ARE_KNOWN = 1 << 11
} hint;

/* Call this once after begin_names. */
void begin_hints(void);

/* Returns the hints of all the words in a name such as `max_len` or `pcTaskName`, or 0 for NULL. */
unsigned hints_of(name *subject);

#endif
