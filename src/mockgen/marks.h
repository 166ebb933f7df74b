/* Which pointers a mock may read. C's types don't say, so this goes by types and names together.
 * In doubt it leaves a pointer alone, because a wrong mark reads past the caller's memory. */
#ifndef VFAKE_MOCKGEN_MARKS_H
#define VFAKE_MOCKGEN_MARKS_H

#include "mockgen/declarations.h"

/* Each mark but the first three takes the next parameter as its length. */
typedef enum { MARK_NONE, MARK_STRING, MARK_POINTEE, MARK_BYTES, MARK_COUNTED } mark;

/* `item` is in the list that begins at `siblings`: a function's parameters, or a struct's members.
 */
mark safe_mark(const declaration *item, const declaration *siblings);

/* Whether the type is `const char *`. */
bool is_text(const c_type *type);

#endif
