/* What the command line asks for, and the mutants that follow from it. */
#ifndef VFAKE_MUTATE_PLAN_H
#define VFAKE_MUTATE_PLAN_H

#include "mutate/folders.h"
#include "mutate/mutants.h"

typedef struct {
    const char *build, *test;
    size_t jobs;
    double timeout;     /* This is in seconds. 0 takes it from the unchanged code's run. */
    size_t sample_size; /* 0 takes every mutant. */
    uint64_t seed;
    bool only_lists;
    VF_ARRAY(const char *) excluded, coverage_files;

    path_buffer root;
    const char *root_alias; /* The user's shell spells the root so, perhaps through a link. */
    VF_ARRAY(source_file) named_files;
    size_t found_count;    /* There were this many mutants before sampling. */
    mutant_list never_run; /* These are on lines that the tests never run, and are not built. */
    mutant_list mutants;   /* These are to be tried. They are in order of file and line. */
    VF_ARRAY(const source_file *) files; /* Each of these has a mutant to try. */
} run_plan;

/* Gives up on bad arguments or if there are no mutants, and exits after --help. */
void read_plan(run_plan *plan, int argc, char **argv);

/* This is the first step of read_plan. It returns the index of the first argument that is no
 * option. */
int read_options(run_plan *plan, int argc, char **argv);

/* Fills in each named file's `lines` from the output of gcov. Gives up if that is out of date. */
void read_coverage(const run_plan *plan);

#endif
