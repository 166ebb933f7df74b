/* What the command line asks for. */
#ifndef VFAKE_MUTATE_PLAN_H
#define VFAKE_MUTATE_PLAN_H

#include "mutate/folders.h"
#include "mutate/mutants.h"

typedef struct {
    const char *build, *test;
    size_t jobs;
    double timeout; /* seconds; 0 takes it from the first run */
    bool only_lists;
    path_buffer root;
    const char *root_alias; /* the root as the user's shell spells it, perhaps through a link */
    VF_ARRAY(const char *) excluded;
    VF_ARRAY(source_file) files; /* those that have mutants */
    mutant_list mutants;         /* at least one */
} run_plan;

/* Gives up on bad arguments, and exits after --help. */
void read_plan(run_plan *plan, int argc, char **argv);

#endif
