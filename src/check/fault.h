/* Fault points, as a runner sees them. */
#ifndef VFAKE_CHECK_FAULT_INTERNAL_H
#define VFAKE_CHECK_FAULT_INTERNAL_H

#include <vfake/check/fault.h>

/* What answers vf_fault and vf_faulted during one run. Both are called under the lock. */
typedef struct vf_fault_source {
    bool (*fires_at)(const char *label);
    bool (*has_fired)(void);
} vf_fault_source;

/* Points that are not paused go to the source, until this is called with NULL. */
void vf_faults_follow(const vf_fault_source *source);

/* Whether the test has called vf_faults_allow_fork, and its function agrees now. Hold the lock. */
bool vf_faults_may_fork(void);

#endif
