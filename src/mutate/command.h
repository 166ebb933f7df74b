/* Running the user's build and test commands in a job's copy of the project. */
#ifndef VFAKE_MUTATE_COMMAND_H
#define VFAKE_MUTATE_COMMAND_H

#include "mutate/job.h"
#include "port/process.h"

typedef struct {
    const run_plan *plan;
    job_state *job;
    path_buffer copy, temporary;
} workplace;

typedef struct {
    const workplace *place;
    const char *option, *text;
    int64_t usual_time, limit; /* A limit of 0 is none. */
    vf_child last_run;
} command;

/* `file` is the one that is being mutated, or NULL. */
bool succeeds(command *step, const source_file *file);

/* Runs the command on unchanged code and notes its time. Gives up if it fails, saying `when`. */
void must_succeed(command *step, const source_file *file, const char *when);

/* Exits if the main process has asked the job to stop, or has died. */
void stop_if_asked(void);

#endif
