/* Ending a test that is stuck in a loop of mock calls, and reporting calls that were lost. */
#ifndef VFAKE_MOCK_STUCK_H
#define VFAKE_MOCK_STUCK_H

#include "mock/history.h"

/* For a call that has passed vf_all_histories.checkpoint. If it returns true it has failed the
 * test, which the caller must end. */
bool vf_is_stuck(const vf_call *call);

/* For a signal handler's call that has interrupted the engine. It needs no lock. */
void vf_note_lost_call(const vf_detail_mocked *member);

/* Fails the test if such a call has come. */
void vf_report_lost_call(void);

#endif
