/* Compiles every C snippet in the manual, and runs those that hold tests or a main.
 *
 * A snippet that starts with #include begins a new program; any other continues the one before. A
 * comment on the line before the fence changes what is expected:
 *
 *     <!-- fails: TEXT -->     with this snippet, the build or the run fails and prints TEXT; later
 *                              snippets continue without it
 *     <!-- ecosystem -->       it needs other packages, so tests/ecosystem compiles it */
#include <vfake/test.h>

#include <glob.h>
#include <string.h>

#include "support/shell.h"

static shell_result build_and_run(const char *source) {
    const char *path = scratch_file("snippet.c", source);
    if (!strstr(source, "VF_TEST") && !strstr(source, "VF_CONTRACT") &&
        !strstr(source, "int main("))
        return shell("LC_ALL=C " USER_CC " -Wno-unused-function -fsyntax-only %s", path);
    return shell("LC_ALL=C " USER_CC " -O0 -Wno-unused-function %s " USER_LIBS
                 " -o %s.run && cd %s && ./snippet.c.run",
                 path, path, scratch_folder());
}

static void assert_passes(const char *source) {
    if (!*source) return;
    const shell_result result = build_and_run(source);
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
}

static void assert_fails(const char *source, const char *comment) {
    const char *text = comment + strlen("<!-- fails: ");
    const shell_result result = build_and_run(source);
    VF_ASSERT_NE(result.status, 0);
    VF_ASSERT_CONTAINS(result.output, vf_format("%.*s", (int)(strstr(text, " -->") - text), text),
                       "%s", result.output);
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static void check_snippets(const char *page) {
    const char *program = "", *previous = "";
    int number = 1;
    for (const char *line = read_text(page); strchr(line, '\n');
         previous = line, line = strchr(line, '\n') + 1, number++) {
        if (!starts_with(line, "```c\n") || starts_with(previous, "<!-- ecosystem")) continue;
        const char *code = line + strlen("```c\n"), *end = strstr(code, "\n```");
        VF_ASSERT(end, "%s:%d: the snippet never ends", page, number);
        const bool is_new = starts_with(code, "#include");
        const char *extended = vf_format("%s#line %d \"%s\"\n%.*s\n", is_new ? "" : program,
                                         number + 1, page, (int)(end - code), code);
        if (starts_with(previous, "<!-- fails: ")) {
            assert_fails(extended, previous);
            continue;
        }
        if (is_new) assert_passes(program);
        program = extended;
    }
    assert_passes(program);
}

static void free_pages(void *pages) { globfree(pages); }

VF_TEST(compile_and_pass, .timeout = 120) {
    glob_t *pages = VF_NEW(glob_t);
    VF_ASSERT_EQ(glob("README.md", 0, NULL, pages), 0);
    vf_defer(free_pages, pages);
    VF_ASSERT_EQ(glob("docs/*.md", GLOB_APPEND, NULL, pages), 0);
    for (size_t i = 0; i < pages->gl_pathc; i++) {
        if (!strstr(read_text(pages->gl_pathv[i]), "\n```c\n")) continue;
        VF_IT(pages->gl_pathv[i]) {
            check_snippets(pages->gl_pathv[i]);
        }
    }
}
