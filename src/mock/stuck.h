/* Ending a test that is stuck in a loop of mock calls. */
#ifndef VFAKE_MOCK_STUCK_H
#define VFAKE_MOCK_STUCK_H

#include "mock/history.h"

/* For a call that has passed vf_all_histories.checkpoint. If it returns true it has failed the
 * test, which the caller must end. */
bool vf_is_stuck(const vf_call *call);

#endif
