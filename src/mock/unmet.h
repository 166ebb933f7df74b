/* What stubs and expectations still wait for when their mock or their test ends. */
#ifndef VFAKE_MOCK_UNMET_H
#define VFAKE_MOCK_UNMET_H

#include "mock/stub.h"

/* Fails the test if an expectation of that method, or for NULL of any, is unmet, and drops them. */
void vf_settle_expectations(const vf_method *method);

/* Fails the test for each stub that demanded more than it got, and retires those that have .times.
 */
void vf_settle_stubs(vf_method *method);

/* If the test has failed, adds the stubs that never answered to its report. */
void vf_mention_idle_stubs(vf_method *method);

#endif
