/* Running programs from a test. Tests start in the repository's root. */
#ifndef VFAKE_TESTS_SHELL_H
#define VFAKE_TESTS_SHELL_H

#include <vfake/resource.h>

/* The path of tests/FOLDER/specimens/NAME.c, built. */
#define SPECIMEN(folder, name) BUILD_DIR "/tests/" folder "/specimens/" name

/* The compiler under test, with the flags that users' files must stay silent under. */
#define USER_CC TEST_CC " -std=c11 " USER_WARNINGS " -Werror " TEST_CFLAGS " -Iinclude"
#define USER_LIBS BUILD_DIR "/libvfake-test.a " BUILD_DIR "/libvfake.a -pthread -lm"

typedef struct {
    int status;         /* the exit status, or 128 plus the signal */
    const char *output; /* stdout and stderr, until the test ends */
} shell_result;

shell_result shell(const char *format, ...) VF_DETAIL_PRINTF(1, 2);

/* A folder that is removed when the test ends. The same one for the whole test. */
const char *scratch_folder(void);

/* Writes a file there, and returns its path. */
const char *scratch_file(const char *name, const char *contents);

/* The whole file; the test fails if it can't be read. */
const char *read_text(const char *path);

/* Fails unless the source is rejected, with `message` in the output, and its first error names the
 * line that holds the word HERE, directly or as the place where a macro was used. Returns the
 * output. */
const char *assert_does_not_compile(const char *source, const char *message);

/* Compares with the file, after masking addresses and BUILD_DIR. With UPDATE_GOLDEN=1 in the
 * environment, it rewrites the file and then fails. */
void assert_golden(const char *actual, const char *path);

#endif
