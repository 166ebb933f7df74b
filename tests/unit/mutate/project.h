/* A little project for the tool to work on. Its folder is "my project" in the scratch folder, and
 * its TMPDIR is "tmp" beside that. */
#ifndef VFAKE_TESTS_MUTATE_PROJECT_H
#define VFAKE_TESTS_MUTATE_PROJECT_H

#include <vfake/test.h>

#include "support/shell.h"

#define WITH_MAKE "--build 'make -s' --test ./check "

/* What the sample gives, whenever every mutant is built and tested as it should be. */
#define SAMPLE_REPORT(file)            \
    file ":2: survived: >= became >\n" \
         "  - return age >= 18;\n"     \
         "  + return age > 18;\n"      \
         "1 killed, 0 timed out, 0 not built, 1 survived: 50% caught\n"

/* Takes no compiler: it "builds" by copying the file, and fails at an #error. */
#define QUICK_BUILD(file) "--build '! grep -q \"#error\" " file " && cp " file " built' "

void project_file(const char *name, const char *contents);

/* src/age.c with two mutants, check.c and a Makefile. */
void sample_project(void);

/* Runs commands in the project, with the tool's path in $mutate and the scratch folder's in
 * $scratch. */
shell_result in_project(const char *commands);
void prepare(const char *commands);

/* Runs the tool, and fails if that changes the project or leaves a temporary file. */
shell_result mutate(const char *arguments);

/* Every name, mode, size and time of change in the project. */
const char *project_state(void);

void assert_refused(const char *arguments, const char *message);

#endif
