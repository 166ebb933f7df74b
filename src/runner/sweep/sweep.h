/* A sweep runs a test once cleanly, to learn its fault points. It then makes two attempts at each
 * point: one fails only that call, and one fails all later points too. Attempts are numbered from
 * 0.
 *
 *     sweep.c      makes the clean run, and gives the verdict
 *     attempts.c   makes the attempts
 *     points.c     answers vf_fault inside a run
 *     branches.c   makes attempts in copies of a clean run, which spares the work before each point
 *     findings.c   groups the failed attempts, and writes the report
 *     trace.c      stores the clean run's points
 */
#ifndef VFAKE_RUNNER_SWEEP_SWEEP_H
#define VFAKE_RUNNER_SWEEP_SWEEP_H

#include "runner/run.h"
#include "runner/sweep/trace.h"

#define VF_SWEEP_ADVICE                                                                          \
    "    a sweep needs the same calls in the same order: look for time, randomness, threads or " \
    "leftover state\n"

/* What the processes of one sweep share. It starts as zero. */
typedef struct vf_sweep_board {
    bool is_replay;  /* There is no clean run, and the trace gets only the point that fires. */
    bool may_branch; /* The clean run met a point at which the test allows a fork. */
    atomic_bool is_stopped, branches_are_void;
    atomic_size_t hangs, claimed_points;
    int64_t branch_limit; /* A copy may take this many nanoseconds. */
    uint64_t *ends;       /* For each attempt: 0, VF_BRANCH_PASSED or a hash of how it failed. */
    vf_sections sections; /* These are the clean run's. */
    vf_trace trace;
} vf_sweep_board;

enum { VF_BRANCH_PASSED = 1, VF_MOST_HANGS = 3 };

/* ---- points.c ---- */

/* Adds the patterns of `.faults`, each with a NUL after it. `faults` may be NULL. */
void vf_fault_patterns_add(vf_text *patterns, const char *faults);

/* ---- branches.c ---- */

/* At a point of a clean run: makes both attempts in copies, if that is safe and no other clean run
 * has. It returns in each copy with the plan changed to that attempt's. */
void vf_branches_try_point(vf_run *run);

/* Gives each attempt its leader, which is the first attempt whose copy failed in the same way at
 * the same call. One that no copy made leads itself. One whose copy passed gets SIZE_MAX. */
void vf_branches_find_leaders(const vf_sweep_board *board, size_t *leaders);

/* ---- findings.c ---- */

/* The attempts that failed in one way when one call was failed. */
typedef struct vf_finding {
    vf_entry entry;
    uint64_t key;
    size_t attempts;
    vf_result first;
} vf_finding;

typedef struct vf_findings {
    vf_table by_key;
    VF_ARRAY(vf_finding *) in_order;
} vf_findings;

/* A hash of what went wrong, which leaves out details such as sizes and addresses. */
uint64_t vf_gist_of_report(const char *report);

/* Counts a failed attempt, and returns its finding. `traced` is where its point is in the trace. */
vf_finding *vf_findings_add(vf_findings *findings, const vf_result *failure, const vf_trace *trace,
                            size_t traced);

/* Makes `result` a failure that reports all the findings, and frees them. There must be one. */
void vf_findings_report(vf_findings *findings, const vf_case *test_case, size_t attempts,
                        vf_result *result);

/* ---- attempts.c ---- */

typedef struct vf_sweep {
    const vf_case *test_case;
    const vf_section_path *from;
    vf_result *result; /* It holds the clean run's result until there is a worse one. */
    vf_sweep_board *board;
    size_t attempts, settled;
    VF_ARRAY(size_t) reruns; /* These attempts are being run from the start. */
    vf_finding **outcomes;   /* Each attempt that was rerun and failed has its finding here. */
    vf_findings findings;
    int64_t next_progress;
} vf_sweep;

/* Runs the test from its start. The record is valid until the next run. */
const vf_run *vf_sweep_execute(const vf_sweep *self, vf_fault_mode mode, size_t target,
                               vf_result *result);

/* Says in a failed result which run it was. */
void vf_sweep_name_fault(const vf_fault_plan *plan, vf_result *result);

/* Afterwards, each attempt is counted in `settled`, unless the sweep was stopped. */
void vf_sweep_settle_attempts(vf_sweep *self);

#endif
