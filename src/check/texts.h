/* Text as a macro's argument: how long it is, and whether it can still be read. */
#ifndef VFAKE_CHECK_TEXTS_H
#define VFAKE_CHECK_TEXTS_H

#include <vfake/check/text.h>

/* A copy with each NUL shown as \0, which lasts until the test ends. */
const char *vf_keep_showing_nuls(const char *bytes, size_t size);

/* Notes that VF_CALL has given this thread a char pointer whose text the mock did not copy. */
void vf_note_unkept_text(const char *parameter, const char *text);

/* Gives the reason if an assertion that is spelled so has either text straight from such a VF_CALL.
 */
void vf_refuse_unkept_text(vf_text *problem, const char *assertion, const char *a, const char *b);

#endif
