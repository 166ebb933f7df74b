/* Stopping the process's other threads, so that their registers and stacks can be read. */
#ifndef VFAKE_REDIRECT_STOP_H
#define VFAKE_REDIRECT_STOP_H

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct vf_stopped_thread {
    pid_t id;
    atomic_int has_stopped;
    struct {
        long number;
        uintptr_t first_argument, return_address;
    } call; /* the system call that it was blocked in */

    /* The rest is zero for a thread that has ended, or that takes no signals. */
    uintptr_t descriptor; /* what pthread_self gives there */
    uintptr_t stack;      /* the lowest address of its stack that is in use */
    void *fake_stack;     /* where ASan keeps its local variables, or NULL */
    unsigned ledger_changes;
    uintptr_t registers[32];
} vf_stopped_thread;

typedef struct vf_stopped_threads {
    const vf_stopped_thread *items;
    size_t count;
} vf_stopped_threads;

/* Stops them at a moment when none is changing the ledger. A stopped thread may hold any lock, so
 * don't call malloc until they resume. The result lasts until then. */
vf_stopped_threads vf_stop_other_threads(void);
void vf_resume_other_threads(void);

#endif
