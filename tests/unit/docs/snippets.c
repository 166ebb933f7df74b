/* Compiles every C snippet in the manual, and runs those that hold tests or a main. */
#include <vfake/test.h>

#include <string.h>

#include "support/manual.h"

#define REDIRECT_LIBRARY BUILD_DIR "/libvfake-redirect.a"

static const char *flags_for_wrap(const char *source) {
    const char *wrap = strstr(source, "VF_MOCK_WRAP(");
    if (!wrap) return "";
    const char *name = strstr(wrap, ", ") + 2;
    return vf_format("-fno-lto -U_FORTIFY_SOURCE -Wl,--wrap=%.*s", (int)strcspn(name, ",)"), name);
}

static shell_result build_and_run(const char *source) {
    const char *path = scratch_file("snippet.c", source);
    const bool is_program =
        strstr(source, "VF_TEST") || strstr(source, "VF_CONTRACT") || strstr(source, "int main(");
    const bool redirects = strstr(source, "<vfake/redirect.h>");
    if (!is_program || (redirects && shell("test -e " REDIRECT_LIBRARY).status != 0))
        return shell("LC_ALL=C " USER_CC " -Wno-unused-function -fsyntax-only %s", path);
    return shell("LC_ALL=C " USER_CC " -O0 -Wno-unused-function %s %s %s " USER_LIBS
                 " -o %s.run && cd %s && ./snippet.c.run",
                 flags_for_wrap(source), path, redirects ? REDIRECT_LIBRARY : "", path,
                 scratch_folder());
}

VF_TEST(compile_and_pass, .timeout = 300) { check_snippets("c", build_and_run); }
