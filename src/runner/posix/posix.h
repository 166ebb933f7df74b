/* What the runner's POSIX files share. */
#ifndef VFAKE_RUNNER_POSIX_H
#define VFAKE_RUNNER_POSIX_H

#include "runner/system.h"

void vf_run_explain_signal(const vf_run *run, int signal, vf_text *cause);

/* In a worker: gives Ctrl-C and its kin back the handling that the program had. */
void vf_signals_release_interrupts(void);

void vf_sanitizers_on_death(void (*callback)(void));

/* In a worker's child, which has no business with the worker's pipe. */
void vf_worker_close_channel(void);

#endif
