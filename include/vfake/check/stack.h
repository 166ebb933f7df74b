/* Who made a call, for a fake that reports a leak or a misuse later. C11 and C++17. Any thread may
 * call these. They leave errno alone. */
#ifndef VFAKE_CHECK_STACK_H
#define VFAKE_CHECK_STACK_H

#include <vfake/resource.h>

VF_DETAIL_BEGIN_C

/* A plain value that owns nothing. A zeroed one is empty. */
typedef struct vf_stack {
    uintptr_t return_addresses[32]; /* The innermost comes first, and a 0 ends them early. */
} vf_stack;

/* Records the calls that led here. It is cheap enough for every allocation, and needs neither frame
 * pointers nor debug information. On bare metal the stack is empty. It ends early in a program that
 * was linked without -Wl,--eh-frame-hdr, which only -static and musl-gcc leave out. */
void vf_stack_capture(vf_stack *stack);

/* Describes up to six callers, leaving out vfake's own functions and libc's inner ones. Each
 * has one indented line:
 *
 *     at parse_table (src/toml.c:212)
 *     at json_object_new (libjson-c.so.5+0x7a3c)
 *
 * The second form is for code without debug information. This reads the program's files, so call it
 * only to report a failure. The text may be empty, and lasts until the test ends. */
const char *vf_stack_text(const vf_stack *stack);

VF_DETAIL_END_C

#endif
