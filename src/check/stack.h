/* A stack in a form that another process can describe, after the one that captured it has ended. */
#ifndef VFAKE_CHECK_STACK_INTERNAL_H
#define VFAKE_CHECK_STACK_INTERNAL_H

#include <vfake/check/stack.h>
#include <vfake/check/text.h>

#include "core/platform.h"

/* Each frame is an offset in hex, a space, a path and a NUL. An empty frame ends them. */
typedef struct vf_located_stack {
    char frames[VF_BARE_METAL ? 8 : 2048];
} vf_located_stack;

void vf_stack_locate(const vf_stack *stack, vf_located_stack *located);

/* Adds the lines of vf_stack_text. */
void vf_stack_describe(vf_text *out, const vf_located_stack *located);

#endif
