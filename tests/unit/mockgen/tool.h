/* Running vfake-mock in the scratch folder. */
#ifndef VFAKE_TESTS_MOCKGEN_TOOL_H
#define VFAKE_TESTS_MOCKGEN_TOOL_H

#include <vfake/test.h>

#include "support/shell.h"

/* Runs commands in the scratch folder, with the tool's path in $mock and the compiler in $CC. */
shell_result in_scratch(const char *format, ...) VF_DETAIL_PRINTF(1, 2);

/* Saves the text as hal.h, and runs the tool on it with `--out out` and the options. */
shell_result run_on(const char *header, const char *options);

/* The same, but the tool must succeed. Returns out/mock_hal.h with its wrapped lines joined. */
const char *mocks_of(const char *header, const char *options);

/* Fails unless the tool exited with status 2, printed the message and wrote nothing. */
void assert_refused(shell_result result, const char *message);

/* These draw from one sequence, which is the same in every run. */
size_t below(size_t bound);
#define ANY(items) items[below(sizeof items / sizeof *items)]

#endif
