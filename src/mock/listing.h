/* Lists of calls, for a failure's details. */
#ifndef VFAKE_MOCK_LISTING_H
#define VFAKE_MOCK_LISTING_H

#include "mock/match/match.h"

/* Whether the call meets the conditions and is still in its history once they have been asked. */
static inline bool vf_call_matches(const vf_call *call, const vf_condition *conditions) {
    return vf_conditions_hold(conditions, call) &&
           vf_history_find(call->method, call->index, call->order);
}

/* The method's calls, and how each stands with the conditions. With `is_at_end`, it leaves out the
 * conditions that can't be asked once the test's body has returned. */
void vf_list_history(vf_text *out, vf_method *method, const vf_condition *conditions,
                     bool is_at_end);

/* The one call that misses the fewest conditions, at the test's end. The method has had a call. */
void vf_list_nearest_call(vf_text *out, vf_method *method, const vf_condition *conditions);

/* The last few calls of all mocks whose order is below `before`, under a heading, if there are any.
 */
void vf_list_latest_calls(vf_text *out, const char *heading, uint64_t before);

#endif
