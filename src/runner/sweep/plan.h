/* What one run does at its fault points. It is part of the run's record. */
#ifndef VFAKE_RUNNER_SWEEP_PLAN_H
#define VFAKE_RUNNER_SWEEP_PLAN_H

#include <stdbool.h>
#include <stddef.h>

typedef enum vf_fault_mode {
    VF_FAULT_OFF,
    VF_FAULT_SURVEY, /* The clean run writes its points to the trace. */
    VF_FAULT_BRANCH, /* A clean run tries each point in copies of itself. */
    VF_FAULT_ONCE,
    VF_FAULT_ONWARDS
} vf_fault_mode;

/* The runner fills in the first three members, and the run the rest. */
typedef struct vf_fault_plan {
    vf_fault_mode mode;
    size_t target; /* This is the point to fail, counted from 1. */
    struct vf_sweep_board *board;

    size_t reached;
    bool fired, diverged;
} vf_fault_plan;

/* Fault points now follow that run's plan, until this is called with NULL. */
struct vf_run;
void vf_points_follow(struct vf_run *run);

#endif
