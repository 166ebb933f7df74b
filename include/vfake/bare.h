/* For firmware: what an RTOS and a fault handler can tell vfake. These exist on bare metal only. */
#ifndef VFAKE_BARE_H
#define VFAKE_BARE_H

#include <vfake/detail/macros.h>

VF_DETAIL_BEGIN_C

/* Define both, with a recursive mutex or a critical section that nests, and several tasks may use
 * resources, mocks and fakes. vfake may allocate memory between the two calls. Without them, vfake
 * takes no lock. */
void vf_rtos_lock(void);
void vf_rtos_unlock(void);

/* Call this from a fault handler or a watchdog. It fails the running test with `cause`, such as
 * "a hard fault", ends the report, and exits with status 2. It returns if no test is running. */
void vf_report_crash(const char *cause);

VF_DETAIL_END_C

#endif
