#include "support/manual.h"

#include <vfake/test.h>

#include <glob.h>
#include <string.h>

typedef shell_result builder(const char *source);

static void assert_passes(builder *build_and_run, const char *source) {
    if (!*source) return;
    const shell_result result = build_and_run(source);
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
}

static void assert_fails(builder *build_and_run, const char *source, const char *comment) {
    const char *text = comment + strlen("<!-- fails: ");
    const shell_result result = build_and_run(source);
    VF_ASSERT_NE(result.status, 0);
    VF_ASSERT_CONTAINS(result.output, vf_format("%.*s", (int)(strstr(text, " -->") - text), text),
                       "%s", result.output);
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static bool opens_snippet(const char *line, const char *previous, const char *fence) {
    return starts_with(line, fence) && !starts_with(previous, "<!-- ecosystem");
}

static bool has_snippets(const char *line, const char *fence) {
    for (const char *previous = ""; strchr(line, '\n');
         previous = line, line = strchr(line, '\n') + 1)
        if (opens_snippet(line, previous, fence)) return true;
    return false;
}

static void check_page(const char *page, const char *fence, builder *build_and_run) {
    const char *program = "", *previous = "";
    int number = 1;
    for (const char *line = read_text(page); strchr(line, '\n');
         previous = line, line = strchr(line, '\n') + 1, number++) {
        if (!opens_snippet(line, previous, fence)) continue;
        const char *code = line + strlen(fence), *end = strstr(code, "\n```");
        VF_ASSERT(end, "%s:%d: the snippet never ends", page, number);
        const bool is_new = starts_with(code, "#include");
        const char *extended = vf_format("%s#line %d \"%s\"\n%.*s\n", is_new ? "" : program,
                                         number + 1, page, (int)(end - code), code);
        if (starts_with(previous, "<!-- fails: ")) {
            assert_fails(build_and_run, extended, previous);
            continue;
        }
        if (is_new) assert_passes(build_and_run, program);
        program = extended;
    }
    assert_passes(build_and_run, program);
}

static void free_pages(void *pages) { globfree(pages); }

void check_snippets(const char *language, builder *build_and_run) {
    const char *fence = vf_format("```%s\n", language);
    glob_t *pages = VF_NEW(glob_t);
    VF_ASSERT_EQ(glob("README.md", 0, NULL, pages), 0);
    vf_defer(free_pages, pages);
    VF_ASSERT_EQ(glob("docs/*.md", GLOB_APPEND, NULL, pages), 0);
    for (size_t i = 0; i < pages->gl_pathc; i++) {
        if (!has_snippets(read_text(pages->gl_pathv[i]), fence)) continue;
        VF_IT(pages->gl_pathv[i]) {
            check_page(pages->gl_pathv[i], fence, build_and_run);
        }
    }
}
