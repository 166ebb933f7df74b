/* A loop of short writes passes ever shorter *tails* of one buffer. Copying each would take
 * quadratic memory, so the record of such a call points into the earlier copy. */
#ifndef VFAKE_MOCK_TAILS_H
#define VFAKE_MOCK_TAILS_H

#include "mock/match/match.h"

/* The place in an earlier copy that has these bytes, or NULL. */
const char *vf_find_tail(vf_method *method, const vf_detail_parameter *parameter,
                         const char *address, size_t size);

/* Lets later calls of the method point into this new copy. */
void vf_offer_tails(vf_method *method, const char *copy, const char *address, size_t size);

/* For a block of the engine's that is about to be reused. */
void vf_forget_tails_in(const void *block, size_t size);

/* Whether a check's conditions can be judged. If not, it says why. */
bool vf_tails_allow_check(const vf_method *method, const vf_condition *conditions,
                          vf_text *problem);

#endif
