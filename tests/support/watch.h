/* Running a function as a test of its own, to see what it leaves behind. */
#ifndef VFAKE_TESTS_WATCH_H
#define VFAKE_TESTS_WATCH_H

#include <vfake/test.h>

#include "scope/scope.h"

/* Runs the function as a test of its own, clean-up included, in a scope whose outcome this fills
 * in. In a program that uses meter.h, the real test fails if the library leaks, or loses track of
 * which calls are its own. */
const vf_outcome *outcome_in(vf_scope scope, void (*body)(void));
const vf_outcome *outcome_of(void (*body)(void));

/* The same on another thread, where one failed assertion doesn't stop the next. */
const char *report_on_thread(void (*body)(void));

/* Fails with the report, if the function does. */
void assert_passes(void (*body)(void));

#endif
