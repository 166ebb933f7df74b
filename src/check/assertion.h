/* The frame of every assertion: begin, then one of vf_assertion_pass and vf_assertion_fail. */
#ifndef VFAKE_CHECK_ASSERTION_H
#define VFAKE_CHECK_ASSERTION_H

#include "check/scope.h"
#include "check/value.h"

static inline void vf_assertion_begin(const char *headline) {
    vf_own_enter();
    vf_outcome *outcome = vf_current.outcome;
    if (outcome) atomic_store_explicit(&outcome->last_check, headline, memory_order_relaxed);
}

static inline vf_detail_stop vf_assertion_pass(void) {
    vf_own_leave();
    return NULL;
}

/* Reports the headline with the details indented under it, and frees them. It may jump: hold no
 * lock. */
vf_detail_stop vf_assertion_fail(const char *headline, vf_text *details);

/* The same, with formatted details. */
vf_detail_stop vf_assertion_failf(const char *headline, const char *format, ...)
    VF_DETAIL_PRINTF(2, 3);

/* Lines for "actual:" and "expected:". Two texts that should be equal are shown where they part. */
void vf_explain_values(vf_text *details, const vf_value *actual, vf_relation relation,
                       const vf_value *expected);

/* Such a pair compares by address, so that it differs says little. */
static inline bool vf_are_text_and_pointer(const vf_value *a, const vf_value *b) {
    const bool are = (a->kind == VF_KIND_TEXT && b->kind == VF_KIND_POINTER) ||
                     (a->kind == VF_KIND_POINTER && b->kind == VF_KIND_TEXT);
    return are && a->pointer && b->pointer;
}

#define VF_TEXT_AND_POINTER                                                                      \
    "one is text and the other a pointer; cast both to char * for their text, or to void * for " \
    "their addresses"

void vf_explain_incomparable(vf_text *details, vf_kind a, vf_kind b);

/* Both texts around their first difference, marked, with its line and column. */
void vf_explain_texts(vf_text *details, const char *actual, const char *expected);

/* Both in hex around their first difference, marked. */
void vf_explain_bytes(vf_text *details, const void *actual, size_t actual_size,
                      const void *expected, size_t expected_size);

#endif
