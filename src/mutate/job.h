/* A job is a process that tries mutants in its own copy of the project. */
#ifndef VFAKE_MUTATE_JOB_H
#define VFAKE_MUTATE_JOB_H

#include <stdatomic.h>
#include <sys/types.h>

#include "mutate/plan.h"

typedef enum { UNTRIED, KILLED, TIMED_OUT, NOT_BUILT, SURVIVED, VERDICT_COUNT } verdict;

/* Both structs are in memory that the main process shares with the jobs. */
typedef struct {
    pid_t pid; /* This is 0 once the job has ended. */
    path_buffer folder;
    _Alignas(8) _Atomic int64_t deadline; /* The running command is ended then. 0 means never. */
    uint64_t usual_usage; /* This is the most that a command without a deadline used. */
} job_state;

typedef struct {
    atomic_size_t jobs_built, jobs_passed, next_file, files_checked, next_mutant;
    _Atomic verdict verdicts[];
} run_state;

/* Exits 0 when no mutant is left, or 2. Removes the job's folder either way. */
_Noreturn void run_job(const run_plan *plan, run_state *run, job_state *job);

/* The main process calls this often. It ends the job's command if that takes far more memory, or
 * writes far more, than the unchanged code did. */
void limit_usage(job_state *job);

#endif
