#include "mutate/plan.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/problem.h"

/* Cuts ":FIRST-LAST" or ":LINE" off the argument, unless a file has that whole name. */
static line_range take_range(char *argument) {
    char *colon = strrchr(argument, ':'), *end;
    if (!colon || access(argument, F_OK) == 0) return (line_range){1, SIZE_MAX};
    line_range range;
    range.first = range.last = strtoul(colon + 1, &end, 10);
    if (*end == '-' && isdigit((unsigned char)end[1])) range.last = strtoul(end + 1, &end, 10);
    if (!isdigit((unsigned char)colon[1]) || *end || !range.first || range.first > range.last)
        give_up("%s is no file, and ends in no range of lines such as :10-20", argument);
    *colon = '\0';
    return range;
}

static source_file *file_named(run_plan *plan, const char *name) {
    path_buffer real;
    struct stat status;
    must(realpath(name, real.chars) && stat(real.chars, &status) == 0, "read", name);
    if (!S_ISREG(status.st_mode)) give_up("%s is not a regular file", name);
    const char *path = path_within(real.chars, plan->root.chars);
    if (!path)
        give_up("%s is outside the current folder, at %s; run from a folder that holds it", name,
                real.chars);
    for (size_t i = 0; i < plan->named_files.count; i++)
        if (strcmp(plan->named_files.items[i].path, path) == 0) return &plan->named_files.items[i];

    VF_PUSH(plan->named_files,
            (source_file){.name = name, .path = vf_heap_allocate(strlen(path) + 1)});
    source_file *file = &plan->named_files.items[plan->named_files.count - 1];
    memcpy(file->path, path, strlen(path) + 1);
    file->text = read_text_file(name);
    return file;
}

/* Keeps each mutant with the chance that leaves exactly the wanted number, and in their order. */
static void take_sample(mutant_list *all, size_t wanted, uint64_t seed) {
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++)
        if (vf_next_bits(&seed) % (all->count - i) < wanted - kept)
            all->items[kept++] = all->items[i];
    all->count = kept;
}

static bool never_runs(const mutant *change) {
    const source_file *file = change->file;
    return change->deciding_line < file->lines.count &&
           file->lines.items[change->deciding_line] == LINE_NEVER_RUNS;
}

static void choose_mutants(run_plan *plan) {
    mutant_list found = {0};
    for (size_t i = 0; i < plan->named_files.count; i++)
        find_mutants(&plan->named_files.items[i], &found);
    plan->found_count = found.count;
    if (!found.count) give_up("no mutants: those lines hold nothing to change");
    if (plan->sample_size) take_sample(&found, plan->sample_size, plan->seed);
    for (const mutant *change = found.items; change < found.items + found.count; change++) {
        if (never_runs(change)) {
            VF_PUSH(plan->never_run, *change);
            continue;
        }
        VF_PUSH(plan->mutants, *change);
        if (!plan->files.count || plan->files.items[plan->files.count - 1] != change->file)
            VF_PUSH(plan->files, change->file);
    }
    vf_heap_free(found.items);
}

static size_t count_lines(const vf_text *text) {
    size_t lines = 0;
    for (size_t i = 0; i < text->count; i++)
        lines += text->items[i] == '\n' || i + 1 == text->count;
    return lines;
}

static const char *root_as_the_shell_spells_it(const run_plan *plan) {
    const char *spelled = getenv("PWD");
    path_buffer real;
    const bool is_current = spelled && *spelled == '/' && realpath(spelled, real.chars) &&
                            strcmp(real.chars, plan->root.chars) == 0;
    return is_current ? spelled : plan->root.chars;
}

void read_plan(run_plan *plan, int argc, char **argv) {
    const int first_file = read_options(plan, argc, argv);
    must(realpath(".", plan->root.chars), "find", "the current folder");
    plan->root_alias = root_as_the_shell_spells_it(plan);
    for (int i = first_file; i < argc; i++) {
        const line_range range = take_range(argv[i]);
        source_file *file = file_named(plan, argv[i]);
        if (range.first > 1 && range.first > count_lines(&file->text))
            give_up("%s has no line %zu", argv[i], range.first);
        VF_PUSH(file->ranges, range);
    }
    read_coverage(plan);
    choose_mutants(plan);
    if (plan->jobs > plan->mutants.count) plan->jobs = plan->mutants.count;
}
