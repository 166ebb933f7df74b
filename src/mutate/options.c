#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mutate/plan.h"
#include "port/port.h"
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

int read_options(run_plan *plan, int argc, char **argv) {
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
