/* One run of a sweep, as a runner plans it. */
#ifndef VFAKE_CHECK_FAULT_INTERNAL_H
#define VFAKE_CHECK_FAULT_INTERNAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define VF_SWEEP_ADVICE                                                                      \
    "a sweep needs the same calls in the same order: look for time, randomness, threads or " \
    "leftover state"

typedef enum vf_fault_mode {
    VF_FAULT_OFF,
    VF_FAULT_SURVEY, /* the clean run: points are written to the trace, and none fires */
    VF_FAULT_ONCE,
    VF_FAULT_ONWARDS
} vf_fault_mode;

/* The runner fills the first part and reads the second, which must start as zero. */
typedef struct vf_fault_plan {
    vf_fault_mode mode;
    size_t target;     /* the point to fail, from 1 */
    const char *only;  /* patterns, each ended by a NUL, then an empty one; NULL for all labels */
    char *trace;       /* the clean run's labels, each ended by a NUL; NULL in a replay */
    size_t trace_size; /* its room */

    size_t reached;
    size_t trace_used;
    uint64_t patterns_matched; /* a bit for each of the first 64 */
    bool fired, diverged, overflowed;
    char label[64]; /* of the point that fired */
} vf_fault_plan;

/* The plan must stay in place until vf_faults_follow(NULL). */
void vf_faults_follow(vf_fault_plan *plan);

#endif
