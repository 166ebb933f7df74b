/* Making the calls inside a death test count in the test's own process. Call these only when
 * vf_death_depth() is above 0. They leave errno alone. */
#ifndef VFAKE_MOCK_DEATH_H
#define VFAKE_MOCK_DEATH_H

#include "mock/history.h"

/* For a call that has just been recorded. */
void vf_log_call(const vf_call *call);

/* For a recorded call whose flags or result have changed. */
void vf_log_answer(const vf_method *method, size_t index);

/* Adds a call to the history from its entry: its record, and then each copy's head and bytes. */
vf_call vf_add_logged_call(vf_method *method, const char *entry);

#endif
