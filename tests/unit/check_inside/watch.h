/* Watching the check layer at work. rules.mk routes its heap and clock calls through watch.c. */
#ifndef VFAKE_TESTS_CHECK_INSIDE_WATCH_H
#define VFAKE_TESTS_CHECK_INSIDE_WATCH_H

#include <vfake/test.h>

#include "check/scope.h"

/* Runs the function as a test of its own, clean-up included, in a scope whose outcome this fills
 * in. The real test fails if the library leaks, or loses track of which calls are its own. */
const vf_outcome *outcome_in(vf_scope scope, void (*body)(void));
const vf_outcome *outcome_of(void (*body)(void));

/* The same on another thread, where one failed assertion doesn't stop the next. */
const char *report_on_thread(void (*body)(void));

/* Fails with the report, if the function does. */
void assert_passes(void (*body)(void));

extern bool heap_is_full;

/* While `stopped`, only naps and the test move the clock. outcome_in starts it again. */
extern struct watched_clock {
    bool stopped;
    int64_t step; /* added after each look */
    int64_t now, naps, first_nap, longest_nap;
} watched_clock;

#endif
