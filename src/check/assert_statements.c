/* The assertions on how a statement ended. */
#include <vfake/detail/statements.h>

#include "check/verdict.h"

/* A code that no int holds becomes one that no status or signal has. */
static int narrowed_code(long long code) { return code == (int)code ? (int)code : INT_MIN; }

bool vf_detail_assert_panicked(const vf_detail_site *site, long long status) {
    vf_note_check(site->place);
    vf_text problem = {0};
    vf_panic_explain((vf_status)narrowed_code(status), &problem);
    return VF_VERDICT(site, &problem);
}

#if VF_DETAIL_HAS_FORK
bool vf_detail_assert_died(const vf_detail_site *site, vf_detail_death death, long long code,
                           const char *message) {
    vf_note_check(site->place);
    vf_text problem = {0};
    vf_death_explain(death == VF_DETAIL_BY_SIGNAL, narrowed_code(code), message, &problem);
    return VF_VERDICT(site, &problem);
}
#endif
