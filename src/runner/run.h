/* One execution of a test's body, and the result that is reported. */
#ifndef VFAKE_RUNNER_RUN_H
#define VFAKE_RUNNER_RUN_H

#include "runner/cases.h"
#include "runner/sections.h"
#include "runner/sweep/plan.h"
#include "scope/scope.h"

typedef enum vf_verdict {
    VF_NO_VERDICT, /* nothing to report: an interrupted run, or one that found no section to enter
                    */
    VF_PASSED,
    VF_SKIPPED,
    VF_FAILED,
    VF_PROGRESS /* no result: `report` says how far a long test has got */
} vf_verdict;

typedef enum vf_part { VF_LEAF, VF_REPORT, VF_OUTPUT, VF_REPLAY, VF_PART_COUNT } vf_part;

typedef struct vf_result {
    size_t job;
    bool ends_job;
    bool used_seed;
    vf_verdict verdict;
    int64_t duration;
    vf_text parts[VF_PART_COUNT]; /* the leaf is its section's path, with a leading dot */
} vf_result;

/* A request for one run, and the record of how it went. It lies in shared memory, and points only
 * into shared memory, so a spawned process can carry it out as well as a forked one. */
typedef struct vf_run {
    size_t case_number; /* This is an index into vf_selected_cases. */
    uint64_t seed;
    struct vf_property_record *property; /* It is NULL unless the test is a property. */
    int64_t started, limit;              /* a limit of 0 is none */
    VF_SHARED_64 int64_t deadline;       /* A property moves it on. */
    int64_t ended;
    bool asserted, completed, overflowed_stack;
    vf_fault_plan faults;
    vf_sections sections;
    vf_outcome outcome;
} vf_run;

/* ---- run.c and judge.c ---- */

extern vf_cases vf_selected_cases;

static inline const vf_case *vf_case_of(const vf_run *run) {
    return &vf_selected_cases.items[run->case_number];
}

/* Whether this process should start no more runs. */
bool vf_interrupted(void);

/* For a test that vf_interrupted cut short. After Ctrl-C the result loses its verdict. After a
 * request to terminate it fails, so that the report names the test. */
void vf_result_interrupt(vf_result *result, const vf_case *test_case);

/* Clears this process's record for a run of the case that starts from that section. */
vf_run *vf_run_prepare(const vf_case *test_case, const vf_section_path *from);

/* For a new worker, which must not share its parent's record. */
void vf_run_forget_record(void);

/* Carries the run out, in this process or in a child, and judges it. */
void vf_run_execute(vf_run *run, vf_result *result);

/* Does what the request asks, in the test's process. */
void vf_run_drive(vf_run *run);

/* Begins the scope, and runs the hooks, the body and the clean-up in this process. */
void vf_run_body(vf_run *run);

/* After vf_run_body. */
static inline bool vf_run_is_overdue(const vf_run *run) {
    return run->limit && run->ended > run->deadline;
}

/* Between two calls of vf_run_body: ends the scope, clears the record and restarts the time limit.
 */
void vf_run_start_again(vf_run *run);

/* Fills the result from the record. `cause`, if it has text, is why the run did not end well. */
void vf_run_judge(const vf_run *run, vf_text *cause, vf_result *result);

void vf_run_explain_timeout(const vf_run *run, vf_text *cause);
void vf_run_explain_crash(const vf_run *run, int code, vf_text *cause);

/* Fails the result, with a report that points at the test. */
void vf_result_fail(vf_result *result, const vf_case *test_case, const char *format, ...)
    VF_DETAIL_PRINTF(3, 4);

void vf_result_copy(vf_result *to, const vf_result *from);
void vf_result_clear(vf_result *result);
void vf_result_free(vf_result *result);

/* ---- case.c, sweep.c and property.c ---- */

/* Runs each leaf of the case, and emits its results. */
void vf_case_run(const vf_case *test_case);

/* Each runs one leaf to a single result, and gives what its first run learned about the sections.
 */
void vf_sweep_run(const vf_case *test_case, const vf_section_path *from, vf_sections *learned,
                  vf_result *result);

void vf_property_run(const vf_case *test_case, const vf_section_path *from, vf_sections *learned,
                     vf_result *result);

/* Calls vf_run_body for each case that the request asks for. */
void vf_property_drive(vf_run *run);

/* With --no-fork, for a run that is ending the program: adds how to replay it, if it is a
 * property's. */
void vf_property_explain_fatal_run(const vf_run *run, vf_result *result);

/* The same for a sweep's run: adds its fault, and the failures that came before it. */
void vf_sweep_explain(const vf_run *run, vf_result *result);

#endif
