/* A user's shell: it starts in the scratch folder, which is also $HOME, and has nothing left over
 * from the make that started the tests. $REPOSITORY is the checkout. */
#ifndef VFAKE_TESTS_USER_H
#define VFAKE_TESTS_USER_H

#include "support/shell.h"

#define PAGE "docs/installing.md"
#define SUBJECTS "\"$REPOSITORY\"/tests/ecosystem/install/subjects"

/* Runs make in the checkout, on what has been built there already. */
#define MAKE_HERE "make -s -C \"$REPOSITORY\" -o all BUILD=" BUILD_DIR

/* The script stops at its first failed command. Each returns the output. */
const char *succeeds(const char *script);
const char *fails(const char *script);

#endif
