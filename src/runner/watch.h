/* Where a run is carried out, and how one that crashes, hangs or exits still gets its report. */
#ifndef VFAKE_RUNNER_WATCH_H
#define VFAKE_RUNNER_WATCH_H

#include "runner/jobs.h"

/* ---- watch.c ---- */

/* Catches interrupts and crashes between these calls. */
void vf_watch_begin(void);
void vf_watch_end(void);

/* Names the run that this process is carrying out. Call it again when the deadline moves.
 * With --no-fork, a crash, a hang or an exit during the run ends the program with a report. */
void vf_watch_run(vf_run *run);

/* Fails the test and ends the process, if one that the test forked comes back to the runner. */
void vf_end_if_forked(bool failed);

void vf_run_in_this_process(vf_run *run, vf_result *result);

/* Why a run with --no-fork cannot go on, or NULL. */
extern const char *vf_why_run_is_spoiled;

/* ---- isolate.c ---- */

void vf_run_in_child(vf_run *run, vf_result *result);

/* Carries out the run that `request` points to, in the process that was started for it. */
VF_DETAIL_NORETURN void vf_run_as_child(void *request);

/* ---- workers.c ---- */

size_t vf_workers_run(const vf_jobs *jobs);

/* In a worker, sends a result to its parent. */
void vf_worker_send(vf_result *result);

#endif
