/* What the runner needs from the platform. */
#ifndef VFAKE_RUNNER_SYSTEM_H
#define VFAKE_RUNNER_SYSTEM_H

#include <stdio.h>

#include "runner/jobs.h"

uint64_t vf_core_count(void);

/* Zeroed memory that tests' processes can write. */
void *vf_runner_shared(size_t size);
void vf_runner_shared_free(void *memory, size_t size);

/* The width of the terminal, or 0 if the stream is not one that can redraw a line. */
unsigned vf_terminal_width(FILE *stream);

/* Returns a stream to the real stdout, and sends what tests print there to stderr. */
FILE *vf_divert_stdout(void);

/* A headline that another process recorded, if this one can read it; else NULL. */
const char *vf_readable_headline(const char *headline);

/* Catches Ctrl-C and crashes from here on. */
void vf_signals_begin(void);
void vf_signals_end(void);

/* Shared with tests' processes. */
const atomic_bool *vf_interrupt_flag(void);

/* Whether this process should start nothing more: after Ctrl-C, or when its parent is gone. */
bool vf_interrupted(void);

/* Ends a process that the test forked, should it come back to the runner. */
void vf_end_if_forked(bool failed);

/* Names the run that this process is carrying out, or NULL. With --no-fork, a crash, a hang or an
 * exit during it ends the program with a report. */
void vf_signals_watch(vf_run *run);

/* After a run in this process: adds a leak to its outcome. At a child's exit, LeakSanitizer looks
 * for itself, and this only clears the stack of stale pointers that would hide one. */
void vf_sanitizers_check_leaks(bool at_exit);

/* The default mode, which bare metal lacks. */
void vf_run_in_child(vf_run *run, vf_result *result);
size_t vf_workers_run(const vf_jobs *jobs);

/* In a worker: sends a result to its parent. */
void vf_worker_send(vf_result *result);

#endif
