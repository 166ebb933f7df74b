#ifndef VFAKE_MOCK_PARAMETERS_H
#define VFAKE_MOCK_PARAMETERS_H

#include "mock/state.h"

/* Fills a new method's `copied_parameters`, `resource_parameters` and `structs` from its signature.
 */
void vf_study_parameters(vf_method *method);

#endif
