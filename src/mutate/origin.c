#include "mutate/origin.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "port/port.h"
#include "tools/problem.h"

extern char **environ;

static const char *const build_files[] = {
    "CMakeCache.txt", "CMakeLists.txt", "[Mm]akefile", "GNUmakefile", "config.status", "*.mk",
    "*.make",         "*.cmake",        "*.ninja",     "*.d",         "*.sh"};

/* Finds the path as a whole: /root is not found in /root-2, ../root or $(top)/root. */
static const char *find_path(const char *text, const char *path) {
    for (const char *at = text; (at = strstr(at, path)); at++) {
        const unsigned char next = (unsigned char)at[strlen(path)];
        const bool starts = at == text || strchr(" \t\n\"'=:;,(<>", at[-1]) ||
                            (at - text >= 2 && at[-2] == '-' && isalpha((unsigned char)at[-1]));
        if (starts && !isalnum(next) && next < 0x80 && !(next && strchr("._-+", next))) return at;
    }
    return NULL;
}

static bool names_root(const run_plan *plan, const char *text) {
    return find_path(text, plan->root.chars) || find_path(text, plan->root_alias);
}

void check_commands(const run_plan *plan) {
    if (names_root(plan, plan->build) || names_root(plan, plan->test))
        give_up("a command names %s, so it would work on the original and not on a copy.\n"
                "Use relative paths, or put $PWD in single quotes.",
                plan->root_alias);
}

void check_if_build_file(const run_plan *plan, const char *path, const char *shown_as) {
    for (size_t i = 0; i < sizeof build_files / sizeof *build_files; i++) {
        if (!vf_glob_matches(build_files[i], strrchr(path, '/') + 1)) continue;
        vf_text text = {0};
        must(read_file(path, &text), "read", path);
        const bool is_tied = names_root(plan, vf_text_chars(&text));
        vf_text_free(&text);
        if (is_tied)
            give_up("%s names %s, so a build in a copy could use or change the original.\n"
                    "If it is in a build folder, --exclude that folder, and have --build make it "
                    "anew.\n"
                    "Otherwise give it relative paths, or --exclude it.",
                    shown_as, plan->root_alias);
    }
}

static void redirect(const char *root, const char *copy) {
    for (size_t i = 0; environ[i]; i++) {
        const char *rest = environ[i];
        if (!find_path(rest, root)) continue;
        vf_text variable = {0};
        for (const char *at; (at = find_path(rest, root)); rest = at + strlen(root))
            vf_text_printf(&variable, "%.*s%s", (int)(at - rest), rest, copy);
        vf_text_add(&variable, rest);
        environ[i] = variable.items;
    }
}

void redirect_environment(const run_plan *plan, const char *copy) {
    redirect(plan->root.chars, copy);
    redirect(plan->root_alias, copy);
}
