/* The rule for make or Ninja that says what the outputs were made from. */
#include "mockgen/outputs.h"

static vf_text targets, prerequisites, empty_rules;

static void add_escaped(vf_text *out, const char *path) {
    for (; *path; path++) {
        if (*path == '$') vf_text_add(out, "$");
        if (strchr(" \t#:", *path)) vf_text_add(out, "\\");
        vf_text_add_bytes(out, path, 1);
    }
}

void add_target(const char *path) {
    if (targets.count) vf_text_add(&targets, " ");
    add_escaped(&targets, path);
}

/* The empty rule lets make go on when the file has been deleted. */
void add_prerequisite(const char *path) {
    vf_text_add(&prerequisites, " \\\n  ");
    add_escaped(&prerequisites, path);
    add_escaped(&empty_rules, path);
    vf_text_add(&empty_rules, ":\n");
}

void add_depfile(const char *path) {
    vf_text rule = {0};
    vf_text_printf(&rule, "%s:%s\n%s", vf_text_chars(&targets), vf_text_chars(&prerequisites),
                   vf_text_chars(&empty_rules));
    add_output(path, rule);
}
