/* What the command line asks for, and the mutants that follow from it. */
#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "port/port.h"
#include "tools/mutate/mutate.h"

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
    "  --coverage FILE    gcov's output; mutants on lines that never run are not built\n"
    "  --sample N         takes N of the mutants, at random\n"
    "  --seed N           picks another sample (default: 0)\n"
    "  --list             prints the mutants, and runs nothing\n"
    "\n"
    "Exits 0 if the tests caught every mutant, 1 if they missed any, 2 if the run was not "
    "completed.\n";

static double positive(const char *option, const char *text) {
    char *end;
    const double value = strtod(text, &end);
    if (*end || !(value > 0)) give_up("%s needs a number above 0, not \"%s\"", option, text);
    return value;
}

static uint64_t whole_number(const char *option, const char *text, uint64_t least, uint64_t most) {
    char *end;
    errno = 0;
    const unsigned long long value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno || value < least || value > most)
        give_up("%s needs a whole number from %llu to %llu, not \"%s\"", option,
                (unsigned long long)least, (unsigned long long)most, text);
    return value;
}

static const char *tidy_glob(char *glob) {
    for (size_t end = strlen(glob); end > 1 && glob[end - 1] == '/';) glob[--end] = '\0';
    if (*glob == '/') give_up("--exclude needs a path from the project's root, not %s", glob);
    return strncmp(glob, "./", 2) == 0 ? glob + 2 : glob;
}

/* Returns the index of the first argument that is no option. */
static int read_options(run_plan *plan, int argc, char **argv) {
    static const struct option options[] = {{"build", required_argument, NULL, 'b'},
                                            {"test", required_argument, NULL, 't'},
                                            {"jobs", required_argument, NULL, 'j'},
                                            {"timeout", required_argument, NULL, 's'},
                                            {"exclude", required_argument, NULL, 'x'},
                                            {"list", no_argument, NULL, 'l'},
                                            {"coverage", required_argument, NULL, 'c'},
                                            {"sample", required_argument, NULL, 'n'},
                                            {"seed", required_argument, NULL, 'r'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    plan->jobs = vf_core_count();
    bool has_seed = false;
    for (int option; (option = getopt_long(argc, argv, "hj:", options, NULL)) != -1;) {
        switch (option) {
        case 'b': plan->build = optarg; break;
        case 't': plan->test = optarg; break;
        case 'j': plan->jobs = (size_t)whole_number("--jobs", optarg, 1, MOST_JOBS); break;
        case 'c': VF_PUSH(plan->coverage_files, optarg); break;
        case 'n': plan->sample_size = (size_t)whole_number("--sample", optarg, 1, INT_MAX); break;
        case 'r':
            plan->seed = whole_number("--seed", optarg, 0, UINT64_MAX);
            has_seed = true;
            break;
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
    if (has_seed && !plan->sample_size) give_up("--seed needs --sample");
    return optind;
}

/* ---- The files, and their mutants ---- */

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
