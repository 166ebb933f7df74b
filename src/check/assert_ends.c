/* The assertions about how a statement ends, and what it prints. */
#include "check/assertion.h"

static vf_detail_stop conclude_end(const char *headline, vf_text *problem) {
    vf_assertion_begin(headline);
    return problem->count ? vf_assertion_fail(headline, problem) : vf_assertion_pass();
}

vf_detail_stop vf_detail_panicked(const char *headline, vf_status expected) {
    vf_text problem = {0};
    vf_panic_explain(expected, &problem);
    return conclude_end(headline, &problem);
}

#if VF_DETAIL_HAS_FORK
vf_detail_stop vf_detail_died(const char *headline, vf_death death, int code, const char *message) {
    vf_text problem = {0};
    vf_death_explain(death == VF_DEATH_BY_SIGNAL, code, message, &problem);
    return conclude_end(headline, &problem);
}
#endif

#if VF_DETAIL_HAS_OS
vf_detail_stop vf_detail_printed(const char *headline, const char *expected) {
    const char *printed = vf_detail_capture_end();
    return VF_DETAIL_EQ(headline, printed, expected);
}
#endif
