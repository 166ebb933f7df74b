/* Calls from a signal handler that has interrupted the engine on its own thread. The engine can't
 * choose a stub then. A call that has a real function goes to it, and is *postponed*: it is
 * recorded as soon as the thread leaves the engine. Any other call is *lost*, which fails the test.
 * So is a postponed call that a stub should have answered. */
#ifndef VFAKE_MOCK_INTERRUPTED_H
#define VFAKE_MOCK_INTERRUPTED_H

#include "mock/history.h"

typedef struct vf_postponed_call vf_postponed_call;

/* ---- For the handler; these need no lock ---- */

void vf_note_lost_call(const vf_detail_mocked *member);

/* Copies the call, and what its marked pointers point at. NULL if it can't. */
vf_postponed_call *vf_postpone_call(vf_detail_mocked *member, const vf_detail_signature *signature,
                                    const char *fields);

void vf_postponed_call_returned(vf_postponed_call *call, const void *result);

/* ---- For the thread that it interrupted ---- */

/* Records this thread's postponed calls, oldest first. Each is lost unless `went_the_right_way`. */
void vf_record_postponed_calls(bool (*went_the_right_way)(const vf_call *call));

/* Fails the test if a call has been lost. */
void vf_report_lost_call(void);

#endif
