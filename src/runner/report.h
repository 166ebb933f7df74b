/* Reporting a run: to the console or as TAP, and as JUnit XML beside either. */
#ifndef VFAKE_RUNNER_REPORT_H
#define VFAKE_RUNNER_REPORT_H

#include <stdio.h>

#include "runner/run.h"

typedef struct vf_totals {
    size_t passed, failed, skipped;
    int64_t duration;
} vf_totals;

/* ---- report.c ---- */

/* Returns false, after a complaint, if a report can't be written. */
bool vf_report_begin(size_t job_count);
void vf_report_result(const vf_case *test_case, const vf_result *result);
void vf_report_tick(size_t finished);

/* `shortfall` says why the run was not carried out in full, or is NULL. */
vf_exit_status vf_report_end(const char *shortfall);

/* Reports the failure of a --no-fork run that is ending the program, and ends the report. */
void vf_report_fatal_run(const vf_run *run, vf_text *cause);

/* ---- account.c ---- */

/* Adds the result's report, its output and, for a failure, its rerun command. */
void vf_account_add(vf_text *account, const vf_case *test_case, const vf_result *result);

/* ---- The formats. Each function adds to `out`. ---- */

void vf_console_result(vf_text *out, const vf_case *test_case, const vf_result *result,
                       const vf_text *account, bool colour);
void vf_console_totals(vf_text *out, const vf_totals *totals, bool colour);

void vf_tap_begin(vf_text *out);
void vf_tap_result(vf_text *out, size_t number, const vf_case *test_case, const vf_result *result,
                   const vf_text *account);
void vf_tap_end(vf_text *out, const vf_totals *totals, const char *shortfall);

void vf_junit_result(vf_text *out, const vf_case *test_case, const vf_result *result,
                     const vf_text *account, size_t repetition);
void vf_junit_document(vf_text *out, const vf_text *results, const vf_totals *totals,
                       const char *shortfall);

#endif
