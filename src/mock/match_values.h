/* What vf_conditions_can_hold needs to know of the matchers of numbers and addresses. */
#ifndef VFAKE_MOCK_MATCH_VALUES_H
#define VFAKE_MOCK_MATCH_VALUES_H

#include "mock/condition.h"

enum { VF_MOST_BORDERS = 3 };

/* Stores the values at which the condition's own answer may change, and returns how many. */
size_t vf_borders_of(const vf_condition *condition, vf_value borders[VF_MOST_BORDERS]);

/* The value of the type that is nearest to the number. */
vf_value vf_clamped_to(const vf_detail_type *type, const vf_value *number);

#endif
