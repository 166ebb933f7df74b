/* A user's shell: it starts in the scratch folder, which is also $HOME, and has nothing left over
 * from the make that started the tests. $REPOSITORY is the checkout. */
#ifndef VFAKE_TESTS_USER_H
#define VFAKE_TESTS_USER_H

#include "support/shell.h"

#define PAGE "docs/installing.md"
#define SUBJECTS "\"$REPOSITORY\"/tests/ecosystem/install/subjects"

/* Makes CMake and Meson build as the libraries under test were built. */
#define COMPILER "export CC='" TEST_CC "' CFLAGS='" TEST_CFLAGS "' CXXFLAGS='" TEST_CFLAGS "'\n"

/* Runs make in the checkout, on what has been built there already. */
#define MAKE_HERE \
    "make -s -C \"$REPOSITORY\" -o all CC='" TEST_CC "' CFLAGS='" TEST_CFLAGS "' BUILD=" BUILD_DIR

/* Configures the project that write_cmake_project wrote. */
#define CONFIGURE COMPILER "cmake -B 'the build' -DCMAKE_PREFIX_PATH=\"$HOME/moved here\""

/* The script stops at its first failed command. Each returns the output. */
const char *succeeds(const char *script);
const char *fails(const char *script);

/* Installs the libraries under test in ~/.local, and copies the subjects to the scratch folder. */
void install(void);

/* Writes a CMakeLists.txt, and moves any installed tree to "~/moved here". */
void write_cmake_project(const char *languages, const char *body);

/* Runs a program that was built from subjects/flags.c. */
void assert_verdicts_of_flags(const char *command);

bool cmake_is_older_than(const char *version);

int occurrences(const char *text, const char *part);

#endif
