/* support/shell.h on Windows. A test that needs a POSIX shell is skipped. */
#include <vfake/check/scope.h>

#include "support/shell.h"

static const char *skip_for_want_of_shell(void) {
    vf_skip("it needs a POSIX shell");
    return "";
}

shell_result shell(const char *format, ...) {
    (void)format;
    return (shell_result){.output = skip_for_want_of_shell()};
}

const char *scratch_folder(void) { return skip_for_want_of_shell(); }

const char *scratch_file(const char *name, const char *contents) {
    (void)name, (void)contents;
    return skip_for_want_of_shell();
}

const char *read_text(const char *path) {
    (void)path;
    return skip_for_want_of_shell();
}

const char *assert_does_not_compile(const char *source, const char *message) {
    (void)source, (void)message;
    return skip_for_want_of_shell();
}

void assert_golden(const char *actual, const char *path) {
    (void)actual, (void)path;
    skip_for_want_of_shell();
}
