/* The frame of every assertion: begin, then one of vf_assertion_pass and vf_assertion_fail. */
#ifndef VFAKE_CHECK_ASSERTION_H
#define VFAKE_CHECK_ASSERTION_H

#include "check/difference.h"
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

#endif
