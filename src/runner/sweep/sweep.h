/* A sweep runs a test once cleanly, to learn its fault points. It then makes two attempts at each
 * point: one fails only that call, and one fails all later points too. Attempts are numbered from
 * 0.
 *
 *     findings.c   groups the failed attempts, and writes the report
 *     points.c     answers vf_fault in the test's process
 *     sweep.c      makes the clean run and the attempts, and gives the verdict */
#ifndef VFAKE_RUNNER_SWEEP_SWEEP_H
#define VFAKE_RUNNER_SWEEP_SWEEP_H

#include "port/platform.h"
#include "runner/runner.h"
#include "scope/scope.h"

enum { VF_TRACE_SIZE = VF_SMALL_MEMORY ? 16 << 10 : 64 << 20 };

/* The clean run's fault points, in order. A trace holds no pointer, so processes can share it. A
 * point is the offset of its call, and points fill the memory from its start. A call is a label and
 * a located stack. Each is stored once, and calls fill the memory from its end. */
typedef struct vf_trace {
    size_t count, calls_size;
    bool overflowed;
    uint32_t memory[VF_TRACE_SIZE / sizeof(uint32_t)];
} vf_trace;

/* Points count from 0 here. Two points of one call give the same address. */
static inline const char *vf_trace_label(const vf_trace *trace, size_t point) {
    return (const char *)trace->memory + trace->memory[point];
}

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
    uint64_t *ends;       /* Each attempt has 0, VF_BRANCH_PASSED or a hash of how it failed. */
    vf_sections sections; /* These are the clean run's. */
    vf_trace trace;
} vf_sweep_board;

enum { VF_BRANCH_PASSED = 1, VF_MOST_HANGS = 3 };

/* ---- points.c ---- */

/* vf_fault answers by that run's plan from now on. NULL ends this. */
void vf_points_follow(vf_run *run);

/* Adds the patterns of `.faults`, each with a NUL after it. `faults` may be NULL. */
void vf_fault_patterns_add(vf_text *patterns, const char *faults);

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

#endif
