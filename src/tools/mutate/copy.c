/* Copying the project, so that nothing leads a command from the copy back to the original. */
#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "port/port.h"
#include "port/process.h"
#include "tools/mutate/mutate.h"

/* ---- Mentions of the project's absolute path ---- */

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

/* Gives up if the file is a build file that names the project's absolute path. */
static void check_if_build_file(const run_plan *plan, const char *path, const char *shown_as) {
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

/* ---- Files, folders and links ---- */

enum { MOST_LINKS = 40, SECONDS_BACK = 3 };

/* A copied tree is the project itself, or something outside it that one of its links leads to. */
typedef struct {
    path_buffer original, copy;
} copied_tree;

typedef struct {
    const run_plan *plan;
    time_t started;
    VF_ARRAY(copied_tree) trees;
} copier;

static void copy_entry(copier *job, const char *from, const char *to);

/* This works as realpath does, but the end of the path need not exist: a write would create it. */
static bool resolve(const char *path, path_buffer *out, int links_left) {
    if (realpath(path, out->chars)) return true;
    if (errno != ENOENT || !links_left) return false;
    path_buffer folder = {""}, target = {""};
    const char *name = strrchr(path, '/') + 1;
    memcpy(folder.chars, path, name - path > 1 ? (size_t)(name - path - 1) : 1);
    if (readlink(path, target.chars, sizeof target.chars - 1) > 0) {
        if (*target.chars != '/') target = join(folder.chars, target.chars);
        return resolve(target.chars, out, links_left - 1);
    }
    if (strcmp(name, "..") == 0 || !resolve(folder.chars, &target, links_left - 1)) return false;
    *out = join(target.chars, name);
    return true;
}

static void copy_tree(copier *job, const path_buffer *from, const char *to) {
    copied_tree tree = {.original = *from};
    memcpy(tree.copy.chars, to, strlen(to) + 1);
    VF_PUSH(job->trees, tree);
    copy_entry(job, from->chars, to);
}

static void copy_link(copier *job, const char *from, const char *to) {
    path_buffer target;
    if (!resolve(from, &target, MOST_LINKS)) return;
    for (size_t i = 0; i < job->trees.count; i++) {
        const copied_tree *tree = &job->trees.items[i];
        const char *rest = path_within(target.chars, tree->original.chars);
        if (!rest) continue;
        target = *rest ? join(tree->copy.chars, rest) : tree->copy;
        must(symlink(target.chars, to) == 0, "create", to);
        return;
    }
    struct stat status;
    const bool holds_project_or_copy =
        path_within(job->plan->root.chars, target.chars) || path_within(to, target.chars);
    if (holds_project_or_copy || stat(target.chars, &status) != 0) return;
    if (S_ISCHR(status.st_mode))
        must(symlink(target.chars, to) == 0, "create", to);
    else
        copy_tree(job, &target, to);
}

static bool is_excluded(const run_plan *plan, const char *path, const char *name) {
    for (size_t i = 0; i < plan->excluded.count; i++)
        if (fnmatch(plan->excluded.items[i], path, FNM_PATHNAME) == 0) return true;
    return strcmp(name, ".git") == 0;
}

static const char *from_root(const copier *job, const char *copy) {
    return path_within(copy, job->trees.items[0].copy.chars);
}

static void copy_folder(copier *job, const char *from, const char *to) {
    DIR *folder = opendir(from);
    must(folder, "read", from);
    must(mkdir(to, 0755) == 0, "create", to);
    for (const char *name; !vf_supervisor_must_stop() && (name = next_name(folder));) {
        const path_buffer inner_from = join(from, name), inner_to = join(to, name);
        if (!is_excluded(job->plan, from_root(job, inner_to.chars), name))
            copy_entry(job, inner_from.chars, inner_to.chars);
    }
    closedir(folder);
}

static void copy_entry(copier *job, const char *from, const char *to) {
    struct stat status;
    must(lstat(from, &status) == 0, "read", from);
    if (S_ISDIR(status.st_mode)) copy_folder(job, from, to);
    if (S_ISLNK(status.st_mode)) copy_link(job, from, to);
    if (S_ISFIFO(status.st_mode)) must(mkfifo(to, status.st_mode & 0777) == 0, "create", to);
    if (!S_ISREG(status.st_mode)) return;
    check_if_build_file(job->plan, from, from_root(job, to));
    if (status.st_mtim.tv_sec > job->started)
        status.st_mtim = (struct timespec){job->started + 1, 0};
    status.st_mtim.tv_sec -= SECONDS_BACK;
    copy_file(from, to, &status);
}

void copy_project(const run_plan *plan, const char *to) {
    copier job = {.plan = plan, .started = time(NULL)};
    copy_tree(&job, &plan->root, to);
    vf_heap_free(job.trees.items);
}
