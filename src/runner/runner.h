/* The test runner. Each file calls only those above it in this list.
 *
 *     options.c    reads the command line and Bazel's variables
 *     cases.c      collects the registered tests, and names their cases
 *     select.c     applies the filters, the shard and the shuffle
 *     sections.c   decides which VF_DESCRIBE and VF_IT blocks a run enters
 *     record.c     holds the record of a run, and judges it to a result
 *     jobs.c       shares work among processes, and puts their results in order
 *     report.c     writes the results; tap.c and junit.c add their formats
 *     run.c        carries out one run, and survives its crash, hang or exit
 *     property.c   makes the many runs of a test with .runs; sweep/ does so for .sweep
 *     runner.c     runs a program's cases; hosted.c does so for another runner
 *
 * Each of property.c, sweep/, tap.c, junit.c and hosted.c is left out of firmware that doesn't use
 * it. */
#ifndef VFAKE_RUNNER_RUNNER_H
#define VFAKE_RUNNER_RUNNER_H

/* The runner's own files have no tests, so they need no constructor to register any. */
#define VF_DETAIL_IS_RUNNER

#include <vfake/check/text.h>
#include <vfake/test.h>

#include <stdatomic.h>
#include <stdio.h>

#include "port/port.h"
#include "scope/scope.h"

/* ---- options.c ---- */

typedef enum vf_exit_status { VF_EXIT_PASSED, VF_EXIT_FAILED, VF_EXIT_INCOMPLETE } vf_exit_status;

#define VF_DEFAULT_TIMEOUT 30.0

typedef struct vf_filter {
    const char *pattern;
    bool excludes;
} vf_filter;

typedef struct vf_options {
    const char *program;
    VF_ARRAY(vf_filter) filters;
    const char *only, *junit, *replay;
    const char *premature_exit_file; /* Bazel's file exists until the run ends in full. */
    double timeout;
    uint64_t seed, jobs, repeat;
    uint64_t shard, shard_count; /* Shards count from 0 here. */
    bool no_fork, fork, debugging;
    bool list, help, tap, verbose, fail_fast, shuffle, exact;
} vf_options;

/* The settings don't change once tests have begun to run. */
extern vf_options vf_settings;

/* Returns false after saying what is wrong. */
bool vf_options_parse(int argc, char **argv);
void vf_options_add_help(vf_text *out);

/* A run that has no command line calls these two in place of vf_options_parse. */
void vf_options_reset(const char *program);
void vf_options_fit_machine(void);

/* Prints a reason why the run can't be carried out, and returns false. */
bool vf_complain(const char *format, ...) VF_DETAIL_PRINTF(1, 2);

/* The same for a file or stream that can't be written, with errno's value. */
bool vf_complain_of_write(const char *what, int error);

/* Creates the empty file that an environment variable names, unless `path` is NULL. Returns false
 * after a complaint. */
bool vf_touch(const char *variable, const char *path);

/* Whether tests run in the runner's process. It is a constant on bare metal, so firmware links no
 * code for processes. */
#define VF_IN_PROCESS (!VF_DETAIL_HAS_OS || vf_settings.no_fork)

/* ---- cases.c ---- */

/* A source file, whose tests share a suite and hooks. A header's tests join their includer's. */
typedef struct vf_source {
    const char *path; /* The path is not ended by a NUL. */
    size_t path_length;
    const char *suite; /* With NULL, the suite is the file's stem. */
    void (*before_each)(void), (*after_each)(void);
    bool has_tests, has_settings, stands_alone;
    struct vf_source *next; /* A translation unit lists its files, with its own first. */
} vf_source;

/* A case is a test, or one row or variant of it. */
typedef struct vf_case {
    const vf_detail_test *test;
    const vf_source *source;
    const char *name;
    uint32_t row;
    uint32_t suite_length;
    uint32_t variant_length; /* The variant is the end of the name. */
    bool in_part;            /* The filters select only some of its sections. */
    bool needs_exact;        /* As a filter, its name could match a sibling too. */
} vf_case;

typedef VF_ARRAY(vf_case) vf_cases;

/* Says that a runner has seen the tests that have registered so far. The program fails at exit if
 * it has a test that no runner saw. */
void vf_tests_take(void);

bool vf_program_has_tests(void);

/* Gives all cases, by file and line. Returns false after a complaint. The names last until the next
 * call.
 */
bool vf_cases_collect(vf_cases *cases);

/* Replaces control characters with spaces, since a name is always one line. */
void vf_tidy_name(char *name);

/* ---- select.c ---- */

/* Keeps what the filters and the shard select, in running order. Returns false after a complaint.
 */
bool vf_cases_select(vf_cases *cases);

/* Whether the filters let the test enter its section of that path, such as ".when empty". */
bool vf_section_is_selected(const vf_case *test_case, const char *path);

/* Call this after the run. It complains and returns false if a filter for sections matched none. */
bool vf_filters_all_matched(void);

/* ---- sections.c ---- */

/* A leaf is a section that holds no other, or the whole body of a test that has no sections. A run
 * enters the first leaf at or after `from`, and notes where the next run should start. */

enum { VF_DEEPEST_SECTION = 16 };

/* A section's position says, for each level, how many sections come before it there. */
typedef struct vf_section_path {
    uint32_t depth;
    uint32_t at[VF_DEEPEST_SECTION];
} vf_section_path;

typedef struct vf_sections {
    vf_section_path from;
    vf_section_path open;    /* The run is inside these sections now. */
    vf_section_path entered; /* This is the deepest section that the run got into. */
    vf_section_path next;    /* Its depth is 0 until the run meets a later section. */
    /* These hashes of names show whether two runs met the same sections. */
    uint64_t from_hash, next_hash;
    uint64_t ahead;    /* This sums the hashes of the sections that come after the run's leaf. */
    uint64_t retraced; /* This sums the same sections as the previous run's `ahead` did. */
    bool met_any;
    bool closed_one; /* Once a section has closed, the run enters no more. */
    bool found_leaf; /* The entered section was a leaf that no earlier run entered. */
    /* This is the name of `entered`, with a leading dot. */
    char name[VF_SMALL_MEMORY ? 256 : 1024];
} vf_sections;

/* VF_DESCRIBE and VF_IT write to that record from now on. NULL ends this. */
void vf_sections_follow(const vf_case *test_case, vf_sections *sections);

/* Whether the run ended inside a section that no earlier run had entered. */
bool vf_sections_left_open(const vf_sections *sections);

#define VF_SECTIONS_DIFFER \
    "the sections differ from run to run, so some may never run; put no condition around one\n"

/* Whether a second run from the same start met no section that the first didn't. */
bool vf_sections_cover(const vf_sections *first, const vf_sections *second);

/* Finds where the next run starts, or returns false if there is none. `ended_early` is for a run
 * that failed, skipped or crashed, and so may not have seen what follows. */
bool vf_sections_next(const vf_sections *sections, bool ended_early, vf_section_path *next);

/* ---- record.c ---- */

typedef enum vf_fault_mode {
    VF_FAULT_OFF,
    VF_FAULT_SURVEY, /* The clean run writes its points to the trace. */
    VF_FAULT_BRANCH, /* A clean run tries each point in copies of itself. */
    VF_FAULT_ONCE,
    VF_FAULT_ONWARDS
} vf_fault_mode;

/* What one run of a sweep does at its fault points. The run fills in the last three members. */
typedef struct vf_fault_plan {
    vf_fault_mode mode;
    size_t target; /* This is the point to fail, counted from 1. */
    struct vf_sweep_board *board;

    size_t reached;
    bool fired, diverged;
} vf_fault_plan;

typedef enum vf_verdict {
    VF_NO_VERDICT, /* The run was interrupted, or found no section to enter. */
    VF_PASSED,
    VF_SKIPPED,
    VF_FAILED,
    VF_PROGRESS /* The test goes on, and the report says how far it has got. */
} vf_verdict;

typedef enum vf_part { VF_LEAF, VF_REPORT, VF_OUTPUT, VF_REPLAY, VF_PART_COUNT } vf_part;

typedef struct vf_result {
    size_t job;
    bool ends_job;
    bool used_seed;
    vf_verdict verdict;
    int64_t duration;
    vf_text parts[VF_PART_COUNT]; /* VF_LEAF is the section's path, with a leading dot. */
} vf_result;

/* A request for one run, and the record of how it went. It lies in shared memory, and points only
 * into shared memory, so a spawned process can carry it out as well as a forked one. */
typedef struct vf_run {
    size_t case_number; /* This is an index into vf_selected_cases. */
    uint64_t seed;
    struct vf_property_record *property; /* It is NULL unless the test is a property. */
    int64_t started, limit;              /* A limit of 0 is none. */
    VF_SHARED_64 int64_t deadline;       /* A property sets it anew for each of its runs. */
    int64_t ended;
    bool asserted, completed, overflowed_stack;
    vf_fault_plan faults;
    vf_sections sections;
    vf_outcome outcome;
} vf_run;

extern vf_cases vf_selected_cases;

static inline const vf_case *vf_case_of(const vf_run *run) {
    return &vf_selected_cases.items[run->case_number];
}

/* Call this once the run's body has returned. */
static inline bool vf_run_is_overdue(const vf_run *run) {
    return run->limit && run->ended > run->deadline;
}

/* The case's time limit, in seconds. */
double vf_timeout_of(const vf_case *test_case);

/* Clears this process's record for a run of the case that starts from that section. */
vf_run *vf_run_prepare(const vf_case *test_case, const vf_section_path *from);

/* A new worker calls this, so that it doesn't share its parent's record. */
void vf_run_forget_record(void);

/* Fills the result from the record. `cause`, if it has text, is why the run did not end well. */
void vf_run_judge(const vf_run *run, vf_text *cause, vf_result *result);
void vf_run_explain_timeout(const vf_run *run, vf_text *cause);

/* This says why a program with --no-fork cannot run more tests, or is NULL. */
extern const char *vf_why_run_is_spoiled;

/* Whether this process should start no more runs. */
bool vf_interrupted(void);

/* Amends the result of a test that vf_interrupted cut short. After Ctrl-C the result loses its
 * verdict. After a request to terminate it fails, so that the report names the test. */
void vf_result_interrupt(vf_result *result, const vf_case *test_case);

/* Fails the result, with a report that points at the test. */
void vf_result_fail(vf_result *result, const vf_case *test_case, const char *format, ...)
    VF_DETAIL_PRINTF(3, 4);

void vf_result_copy(vf_result *to, const vf_result *from);
void vf_result_clear(vf_result *result);
void vf_result_free(vf_result *result);

/* ---- jobs.c ---- */

/* Numbered jobs that give results: the tests of a program, or the attempts of a sweep. */
typedef struct vf_jobs {
    size_t count;
    /* Does one job. It calls vf_emit for each result, and the last result has ends_job set. */
    void (*work)(size_t job, void *context);
    /* Gets the results in the jobs' order, except that news of progress comes at once. */
    void (*receive)(const vf_result *result, void *context);
    /* Is called now and then while the jobs run. */
    void (*tick)(size_t finished, void *context);
    void *context;
    bool stop_at_failure;
} vf_jobs;

/* Runs the jobs on all cores, or with --no-fork in this process. Returns how many finished. */
size_t vf_jobs_run(const vf_jobs *jobs);

/* Sends a result from inside `work`, and fills in the result's job. */
void vf_emit(vf_result *result);

/* Says how far a long job has got. Call it from `work`, or from a `tick` of the jobs that it runs.
 */
void vf_emit_progress(const char *format, ...) VF_DETAIL_PRINTF(1, 2);

/* With --no-fork, sends the result of a test that is about to end the program. It goes straight to
 * the outermost jobs, even from inside a sweep. */
void vf_emit_fatal_result(vf_result *result);

/* ---- report.c, tap.c and junit.c ---- */

typedef struct vf_totals {
    size_t passed, failed, skipped;
    int64_t duration;
} vf_totals;

/* What a format's functions add to `out` goes to stdout. They return false after a complaint. */
typedef struct vf_report_format {
    bool (*begin)(vf_text *out);
    void (*add_result)(vf_text *out, const vf_case *test_case, const vf_result *result,
                       const vf_text *account, const vf_totals *so_far);
    bool (*end)(vf_text *out, const vf_totals *totals, const char *shortfall);
} vf_report_format;

/* Each format is NULL until its function has run. The functions are constructors, so firmware gets
 * a format by naming one in the linker's -u. */
extern const vf_report_format *vf_tap_format, *vf_junit_format;
void vf_link_tap(void);
void vf_link_junit(void);

/* Returns false, after a complaint, if a report can't be written. */
bool vf_report_begin(size_t job_count);
void vf_report_result(const vf_case *test_case, const vf_result *result);
void vf_report_tick(size_t finished);

/* `shortfall` says why the run was not carried out in full, or is NULL. */
vf_exit_status vf_report_end(const char *shortfall);

/* A result's account is its report, its output and, for a failure, its rerun command. */
void vf_account_add(vf_text *account, const vf_case *test_case, const vf_result *result);
void vf_totals_add(vf_text *out, const vf_totals *totals, bool colour);

/* ---- run.c ---- */

/* How a test's options turn into runs. */
typedef struct vf_mode {
    /* Runs one leaf, as often as the mode needs, to a single result. Returns what the first run
     * learned about the sections, which is valid until the next run. */
    const vf_sections *(*run_leaf)(const vf_case *test_case, const vf_section_path *from,
                                   vf_result *result);
    /* In the test's process, calls vf_run_body as often as the record asks. */
    void (*drive)(vf_run *run);
    /* Gets the run just before its hooks and body, and NULL after its clean-up. It may be NULL. */
    void (*follow)(vf_run *run);
    /* Adds how to replay a run that is ending a program with --no-fork. It may be NULL. */
    void (*explain_fatal_run)(const vf_run *run, vf_result *result);
} vf_mode;

enum { VF_MODE_PLAIN, VF_MODE_SWEEP, VF_MODE_PROPERTY, VF_MODE_COUNT };

/* vf_detail_link_sweeps and vf_detail_link_properties fill in their rows. In firmware only a test
 * that has the option calls them, so the linker can leave the others' code out. */
extern vf_mode vf_modes[VF_MODE_COUNT];

static inline const vf_mode *vf_mode_of(const vf_case *test_case) {
    const vf_detail_test *test = test_case->test;
    return &vf_modes[test->sweep ? VF_MODE_SWEEP : test->runs ? VF_MODE_PROPERTY : VF_MODE_PLAIN];
}

/* Interrupts and crashes are caught between these two calls. */
void vf_watch_begin(void);
void vf_watch_end(void);

/* Names the run that this process is carrying out. Call it again when the deadline moves. With
 * --no-fork, a crash, a hang or an exit during the run ends the program with a report. */
void vf_watch_run(vf_run *run);

/* Carries the run out, in this process or in a child, and judges it. */
void vf_run_execute(vf_run *run, vf_result *result);

/* Carries out the run that `request` points to, in the process that was started for it. */
VF_DETAIL_NORETURN void vf_run_as_child(void *request);

/* Begins the scope, and runs the hooks, the body and the clean-up in this process. */
void vf_run_body(vf_run *run);

/* Call this between two calls of vf_run_body. It ends the scope, clears the record and restarts the
 * time limit. */
void vf_run_start_again(vf_run *run);

/* ---- runner.c ---- */

/* Runs each leaf of the case, and emits its results. */
void vf_case_run(const vf_case *test_case);

#endif
