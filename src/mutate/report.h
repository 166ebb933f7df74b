#ifndef VFAKE_MUTATE_REPORT_H
#define VFAKE_MUTATE_REPORT_H

#include "mutate/job.h"

void print_mutant(const mutant *change, const char *label);

/* Prints new survivors in order, and on a terminal the progress. */
void report_progress(const run_plan *plan, const run_state *run);

/* Takes the progress off the terminal, and prints the survivors that were still waiting. */
void end_progress(const run_plan *plan, const run_state *run);

/* Returns the exit status. */
int report_totals(const run_plan *plan, const run_state *run);

#endif
