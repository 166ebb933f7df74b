/* Counting a method's calls that meet some conditions, without reading the whole history each time.
 *
 * A test that checks after each of many calls either asks the same question again, or asks for
 * another exact value each time. So a long history remembers its answers to recent questions, and
 * files its calls under the values that the questions demand. */
#ifndef VFAKE_MOCK_TALLY_H
#define VFAKE_MOCK_TALLY_H

#include "mock/selection.h"

/* Marks the selected calls as checked, and returns how many there are. */
size_t vf_tally(const vf_selection *selection);

/* For conditions from vf_conditions_for_never, reports the first call that they can't judge. */
void vf_refuse_unjudged_calls(const vf_selection *doubting, vf_text *problem);

#endif
