/* Fault points, as a runner sees them. */
#ifndef VFAKE_CHECK_FAULT_INTERNAL_H
#define VFAKE_CHECK_FAULT_INTERNAL_H

#include <vfake/check/fault.h>

/* What answers vf_fault and vf_faulted during one run. The first two are called under the lock. */
typedef struct vf_fault_source {
    bool (*fires_at)(const char *label);
    bool (*has_fired)(void);
    bool (*surveys)(const char *label);
} vf_fault_source;

/* Points that are not paused go to the source, until this is called with NULL. */
void vf_faults_follow(const vf_fault_source *source);

/* Whether this is a sweep's clean run, and the sweep wants points with that label. It takes no
 * notice of pauses, and holds until the clean-up has ended. */
bool vf_sweep_surveys(const char *label);

bool vf_faults_are_paused(void);

/* Whether the test has called vf_faults_allow_fork, and its function agrees now. Hold the lock. */
bool vf_faults_may_fork(void);

#endif
