#ifndef VFAKE_MUTATE_REPORT_H
#define VFAKE_MUTATE_REPORT_H

#include "mutate/job.h"

void print_mutant(const mutant *change, const char *label);

/* Prints new survivors in order, and on a terminal the progress. */
void report_progress(const run_plan *plan, const run_state *run);

/* Takes the progress off the terminal, and prints the survivors that were still waiting. */
void end_progress(const run_plan *plan, const run_state *run);

/* Prints each stretch of lines whose mutants were not built because it never runs. */
void report_lines_never_run(const run_plan *plan);

/* Says how the mutants were chosen, if they are a sample. */
void report_sample(const run_plan *plan);

/* Prints both of those and the totals, and returns the exit status. */
int report_totals(const run_plan *plan, const run_state *run);

#endif
