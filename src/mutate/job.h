/* A job is a process that tries mutants in its own copy of the project. */
#ifndef VFAKE_MUTATE_JOB_H
#define VFAKE_MUTATE_JOB_H

#include <stdatomic.h>
#include <sys/types.h>

#include "mutate/plan.h"

typedef enum { UNTRIED, KILLED, TIMED_OUT, NOT_BUILT, SURVIVED, VERDICT_COUNT } verdict;

/* These two live in shared memory. */
typedef struct {
    pid_t pid; /* 0 once it has ended */
    path_buffer folder;
    _Alignas(8) _Atomic int64_t deadline; /* of the running command; 0 while there is no limit */
    uint64_t usual_appetite;              /* the most that was seen while there was none */
} job_state;

typedef struct {
    atomic_size_t jobs_built, jobs_passed, next_file, files_checked, next_mutant;
    _Atomic verdict verdicts[];
} run_state;

/* Exits 0 when no mutant is left, or 2. Removes the job's folder either way. */
_Noreturn void run_job(const run_plan *plan, run_state *run, job_state *job);

/* Called often from outside the job: ends its command if that takes far more memory, or writes far
 * more, than the unchanged code did. */
void watch_appetite(job_state *job);

#endif
