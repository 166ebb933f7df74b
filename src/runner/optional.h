/* A weak reference takes nothing from an archive. So firmware holds the code for sweeps and
 * properties only if one of its tests asks for it, through vf_detail_link_sweeps or its twin. A
 * file that includes this calls these functions only for such a test. */
#ifndef VFAKE_RUNNER_OPTIONAL_H
#define VFAKE_RUNNER_OPTIONAL_H

#include "runner/run.h"

#if VF_SMALL_MEMORY
#pragma weak vf_points_follow
#pragma weak vf_property_drive
#pragma weak vf_property_explain_fatal_run
#pragma weak vf_property_run
#pragma weak vf_sweep_explain
#pragma weak vf_sweep_run
#endif

#endif
