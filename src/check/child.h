/* Running a child process: the one place, for isolated tests, death assertions and the mutation
 * tool. */
#ifndef VFAKE_CHECK_CHILD_H
#define VFAKE_CHECK_CHILD_H

#include <sys/types.h>

#include "check/text.h"

typedef enum vf_child_end {
    VF_CHILD_EXITED,
    VF_CHILD_SIGNALLED,
    VF_CHILD_TIMED_OUT,
    VF_CHILD_STOPPED
} vf_child_end;

typedef struct vf_child {
    pid_t pid;
    int output_pipe;
    vf_child_end end;
    int code; /* the exit status or the signal */
    vf_text
        output; /* stdout and stderr; past 16 MiB, the middle is left out. The caller frees it */
} vf_child;

/* Makes this single-threaded process, itself just forked from `parent`, a keeper of children. It
 * moves to its own process group, out of reach of Ctrl-C. Each child gets a group too, and nothing
 * that a child starts outlives it. SIGTERM, or the death of `parent`, asks the keeper to stop. */
void vf_keeper_begin(pid_t parent);
bool vf_keeper_must_stop(void);

/* As fork: 0 in the child, whose stdout and stderr are then collected; -1 and errno on failure.
 * Flush stdio first. */
pid_t vf_child_start(vf_child *child);

/* Waits for the child to end. In a keeper, it is killed at `*deadline` (on vf_now's clock; 0 is
 * never; the child may move it on), or half a second after the keeper is asked to stop. Elsewhere
 * `deadline` is not read. */
void vf_child_wait(vf_child *child, const _Atomic int64_t *deadline);

/* "exit status 3", "signal SIGSEGV". */
void vf_describe_end(vf_text *out, vf_child_end end, int code);

void vf_describe_signal(vf_text *out, int signal);

/* Zeroed memory that later children share; pages cost nothing until touched. Aborts on failure. */
void *vf_shared_new(size_t size);
void vf_shared_free(void *memory, size_t size);

#endif
