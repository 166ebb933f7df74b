/* Shrinking a failing case by editing its choices. */
#ifndef VFAKE_DATA_SHRINK_H
#define VFAKE_DATA_SHRINK_H

#include "data/draw.h"

typedef VF_ARRAY(vf_choice) vf_choices;

typedef enum vf_trial { VF_TRIAL_PASSED, VF_TRIAL_FAILED, VF_TRIAL_NOT_RUN } vf_trial;

/* Runs the test on those choices, which leaves the ones that it really drew on the tape. After
 * VF_TRIAL_NOT_RUN it is not called again. */
typedef vf_trial (*vf_try_case)(const vf_choices *candidate, void *context);

/* Replaces `best` with the shortest, then lowest, failing case that it can find. */
void vf_shrink(vf_choices *best, const vf_tape *tape, vf_try_case try_case, void *context);

/* Replaces `choices` with those. */
void vf_choices_set(vf_choices *choices, const vf_choice *items, size_t count);

#endif
