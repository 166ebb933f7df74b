#include "mutate/plan.h"

#include <ctype.h>
#include <getopt.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/problem.h"

enum { MOST_JOBS = 1024 };

static const char help[] =
    "usage: vfake-mutate --build COMMAND --test COMMAND [OPTION]... FILE[:FIRST-LAST]...\n"
    "Breaks the code in one small way at a time, in a copy of the current folder, and lists the\n"
    "changes that the tests miss. A comment that holds no-mutate exempts its line.\n"
    "\n"
    "  --build COMMAND    builds the code and the tests; must fail if they don't compile\n"
    "  --test COMMAND     runs the tests; both find the mutated file in $VFAKE_MUTATE_FILE\n"
    "  --jobs N           mutants at a time (default: one for each processor)\n"
    "  --timeout SECONDS  for one run of the tests (default: from the unchanged code's run)\n"
    "  --exclude GLOB     leaves a path out of the copies; may be repeated\n"
    "  --list             prints the mutants, and runs nothing\n"
    "\n"
    "Exits 0 if no mutant survived, 1 if any did, 2 if the run was not carried out.\n";

static double positive(const char *option, const char *text) {
    char *end;
    const double value = strtod(text, &end);
    if (*end || !(value > 0)) give_up("%s needs a number above 0, not \"%s\"", option, text);
    return value;
}

static size_t job_count(const char *text) {
    const double count = positive("--jobs", text);
    if (count > MOST_JOBS || count != (double)(size_t)count)
        give_up("--jobs needs a whole number up to %d, not \"%s\"", MOST_JOBS, text);
    return (size_t)count;
}

static const char *tidy_glob(char *glob) {
    for (size_t end = strlen(glob); end > 1 && glob[end - 1] == '/';) glob[--end] = '\0';
    if (*glob == '/') give_up("--exclude needs a path from the project's root, not %s", glob);
    return strncmp(glob, "./", 2) == 0 ? glob + 2 : glob;
}

static void read_options(run_plan *plan, int argc, char **argv) {
    static const struct option options[] = {
        {"build", required_argument, NULL, 'b'},   {"test", required_argument, NULL, 't'},
        {"jobs", required_argument, NULL, 'j'},    {"timeout", required_argument, NULL, 's'},
        {"exclude", required_argument, NULL, 'x'}, {"list", no_argument, NULL, 'l'},
        {"help", no_argument, NULL, 'h'},          {0}};
    for (int option; (option = getopt_long(argc, argv, "hj:", options, NULL)) != -1;) {
        switch (option) {
        case 'b': plan->build = optarg; break;
        case 't': plan->test = optarg; break;
        case 'j': plan->jobs = job_count(optarg); break;
        case 's': plan->timeout = positive("--timeout", optarg); break;
        case 'x': VF_PUSH(plan->excluded, tidy_glob(optarg)); break;
        case 'l': plan->only_lists = true; break;
        case 'h': fputs(help, stdout); exit(0);
        default: give_up("see --help");
        }
    }
    if (!plan->only_lists && !(plan->build && *plan->build && plan->test && *plan->test))
        give_up("both --build and --test need a command; see --help");
    if (optind == argc) give_up("name a file to mutate; see --help");
}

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
    for (size_t i = 0; i < plan->files.count; i++)
        if (strcmp(plan->files.items[i].path, path) == 0) return &plan->files.items[i];

    VF_PUSH(plan->files, (source_file){.name = name, .path = vf_heap_allocate(strlen(path) + 1)});
    source_file *file = &plan->files.items[plan->files.count - 1];
    memcpy(file->path, path, strlen(path) + 1);
    file->text = read_text_file(name);
    return file;
}

static void find_all_mutants(run_plan *plan) {
    size_t kept = 0;
    for (size_t i = 0; i < plan->files.count; i++) {
        const size_t count_before = plan->mutants.count;
        source_file *file = &plan->files.items[kept];
        *file = plan->files.items[i];
        find_mutants(file, &plan->mutants);
        if (plan->mutants.count > count_before) {
            kept++;
            continue;
        }
        vf_heap_free(file->path);
        vf_heap_free(file->ranges.items);
        vf_text_free(&file->text);
    }
    plan->files.count = kept;
    if (!kept) give_up("no mutants: those lines hold nothing to change");
}

static size_t count_lines(const vf_text *text) {
    size_t lines = 0;
    for (size_t i = 0; i < text->count; i++)
        lines += text->items[i] == '\n' || i + 1 == text->count;
    return lines;
}

void read_plan(run_plan *plan, int argc, char **argv) {
    cpu_set_t processors;
    plan->jobs = sched_getaffinity(0, sizeof processors, &processors) == 0
                     ? (size_t)CPU_COUNT(&processors)
                     : 1;
    read_options(plan, argc, argv);
    must(realpath(".", plan->root.chars), "find", "the current folder");
    plan->root_alias = get_current_dir_name();
    must(plan->root_alias, "find", "the current folder");
    for (int i = optind; i < argc; i++) {
        const line_range range = take_range(argv[i]);
        source_file *file = file_named(plan, argv[i]);
        if (range.first > 1 && range.first > count_lines(&file->text))
            give_up("%s has no line %zu", argv[i], range.first);
        VF_PUSH(file->ranges, range);
    }
    find_all_mutants(plan);
    if (plan->jobs > plan->mutants.count) plan->jobs = plan->mutants.count;
}
