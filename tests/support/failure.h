/* Watching code fail without failing the test that watches. */
#ifndef VFAKE_TESTS_FAILURE_H
#define VFAKE_TESTS_FAILURE_H

/* Runs the function as if it were a test's body, and returns its report, or NULL if it passed. What
 * it defers runs when the real test ends. */
const char *failure_of(void (*body)(void));

#endif
