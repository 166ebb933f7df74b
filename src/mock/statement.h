/* The memory of matchers. One that is made while a stub's or a check's arguments are evaluated
 * belongs to that *statement*, and goes once the engine has bound it. Any other lasts until the
 * test ends. vf_detail_begin_statement opens a statement on its thread, and they may nest. */
#ifndef VFAKE_MOCK_STATEMENT_H
#define VFAKE_MOCK_STATEMENT_H

#include "mock/state.h"

/* These three are for making a matcher, outside the engine. */

/* Zeroed, and aligned for any type. */
void *vf_matcher_memory(size_t size);

/* Each matcher that points at such memory, or at a closure, must pass through this. */
vf_matcher vf_matcher_with_memory(vf_matcher matcher);

/* Calls release(context) when the matchers that are being made go. */
void vf_when_matchers_go(void (*release)(void *context), void *context);

bool vf_matcher_has_gone(const vf_matcher *matcher);

/* It may drop the lock for a while. */
void vf_end_statement(void);

#endif
