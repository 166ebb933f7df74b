/* Numbered jobs that give results: the tests of a program, or the runs of a sweep. */
#ifndef VFAKE_RUNNER_JOBS_H
#define VFAKE_RUNNER_JOBS_H

#include "runner/run.h"

typedef struct vf_jobs {
    size_t count;
    void (*work)(size_t job, void *context); /* emits results, the last one with ends_job set */
    void (*receive)(const vf_result *result,
                    void *context);               /* in the jobs' order; progress at once */
    void (*tick)(size_t finished, void *context); /* now and then */
    void *context;
    bool stop_at_failure;
} vf_jobs;

/* On all cores, or with --no-fork in this process. Returns how many jobs were finished. */
size_t vf_jobs_run(const vf_jobs *jobs);

/* From inside `work`. It fills in the result's job. */
void vf_emit(vf_result *result);

/* Says how far a long job has got. Call it from `work`, or from a `tick` of the jobs that it runs.
 */
void vf_emit_progress(const char *format, ...) VF_DETAIL_PRINTF(1, 2);

/* With --no-fork: the result of a test that is about to end the program, from however deep in it.
 */
void vf_emit_fatal_result(vf_result *result);

#endif
