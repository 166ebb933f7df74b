/* Mentions of the project's absolute path, which would lead a command out of its copy. */
#ifndef VFAKE_MUTATE_ORIGIN_H
#define VFAKE_MUTATE_ORIGIN_H

#include "mutate/plan.h"

/* Each gives up if it finds such a mention. */
void check_commands(const run_plan *plan);
void check_if_build_file(const run_plan *plan, const char *path, const char *shown_as);

/* Points variables such as PATH and LD_LIBRARY_PATH at the copy. */
void redirect_environment(const run_plan *plan, const char *copy);

#endif
