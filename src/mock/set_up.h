/* What is set up outside any test, in `main` or in a suite's set-up. It is put aside when a test or
 * a suite begins, and each test starts with fresh copies of those stubs and with no history. */
#ifndef VFAKE_MOCK_SET_UP_H
#define VFAKE_MOCK_SET_UP_H

#include "mock/state.h"

/* Puts aside what the method has been given since its set-up was last restored. */
void vf_set_up_keep(vf_method *method, bool is_suites);

/* Replaces the method's stubs with copies of those put aside. Only a test must use the copies up.
 */
void vf_set_up_restore(vf_method *method, bool is_for_test);

/* Drops the method's stubs, and what was put aside: all of it, or only the suite's. Follow it with
 * vf_destroy_unheld_closures. */
void vf_set_up_drop(vf_method *method, bool only_suites);

#endif
