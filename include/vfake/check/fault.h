/* Fault points: calls that a test with `.sweep = true` fails, one after another. C11 and C++17.
 * Any thread may call these, but a sweep needs the points to come in the same order on every run.
 */
#ifndef VFAKE_CHECK_FAULT_H
#define VFAKE_CHECK_FAULT_H

#include <vfake/resource.h>

VF_DETAIL_BEGIN_C

/* Marks a point in a fake, and says whether this call must fail:
 *
 *     if (vf_fault("disk.write")) return -EIO;
 *
 * Always false outside a sweep. The label is copied. It never jumps, so a lock may be held. */
bool vf_fault(const char *label);

/* Whether a fault has been injected in this run. */
bool vf_faulted(void);

/* Between these, points neither fire nor count, on any thread: for set-up and checking. They nest.
 * Clean-up is swept like the body, unless the test ends paused. */
void vf_faults_pause(void);
void vf_faults_resume(void);

/* For code that keeps all of a test's effects in memory, as vf_redirect does. Until the test ends,
 * a sweep may fork its clean run at each point where the process has one thread and `is_safe`
 * returns true. That spares it the work before the point. `is_safe` must promise that nothing
 * which the run does from there on reaches outside its process. It must not call vfake. */
void vf_faults_allow_fork(bool (*is_safe)(void));

VF_DETAIL_END_C

#endif
