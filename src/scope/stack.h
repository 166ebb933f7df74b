/* A stack in a form that another process can describe, after the one that captured it has ended. */
#ifndef VFAKE_CHECK_STACK_INTERNAL_H
#define VFAKE_CHECK_STACK_INTERNAL_H

#include <vfake/check/stack.h>
#include <vfake/check/text.h>

/* Adds the stack's frames. Each is an offset in hex, a space, a path and a NUL. An empty frame ends
 * them, and the text's own NUL serves as that. */
void vf_stack_locate(vf_text *frames, const vf_stack *stack);

/* Adds the lines of vf_stack_text for such frames. */
void vf_stack_describe(vf_text *out, const char *frames);

#endif
