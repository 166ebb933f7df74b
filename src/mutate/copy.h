#ifndef VFAKE_MUTATE_COPY_H
#define VFAKE_MUTATE_COPY_H

#include "mutate/plan.h"

/* Copies the project to the new folder `to`, so that no link there leads to a file or folder
 * outside it. Files keep their order in time, and are all older than any that is written later. */
void copy_project(const run_plan *plan, const char *to);

#endif
