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

void vf_explain_incomparable(vf_text *details, vf_kind a, vf_kind b);

/* Both texts around their first difference, marked, with its line and column. */
void vf_explain_texts(vf_text *details, const char *actual, const char *expected);

/* Both in hex around their first difference, marked. */
void vf_explain_bytes(vf_text *details, const void *actual, size_t actual_size,
                      const void *expected, size_t expected_size);

#endif
