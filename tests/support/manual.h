/* Compiling the manual's snippets.
 *
 * A snippet that starts with #include begins a new program; any other continues the one before. A
 * comment on the line before the fence changes what is expected:
 *
 *     <!-- fails: TEXT -->     with this snippet, the build or the run fails and prints TEXT; later
 *                              snippets continue without it
 *     <!-- ecosystem -->       it needs other files or packages, so a test of its own in
 *                              tests/ecosystem compiles it */
#ifndef VFAKE_TESTS_MANUAL_H
#define VFAKE_TESTS_MANUAL_H

#include "support/shell.h"

/* Hands each program that is fenced as `language` to the function, and checks its result. Each page
 * is a section of the calling test. */
void check_snippets(const char *language, shell_result (*build_and_run)(const char *source));

#endif
