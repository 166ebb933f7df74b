#include "runner/report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "runner/jobs.h"
#include "runner/optional.h"

enum { PLAIN_PROGRESS_SECONDS = 2 };

static struct {
    FILE *stream, *junit;
    int write_errno;
    unsigned width; /* It is 0 where there is no live line of progress. */
    bool colour, live_line_shown;
    size_t job_count;
    int64_t started, next_plain_progress;
    vf_totals totals;
    vf_text pending, account, progress, junit_results;
} report;

static void write_pending(bool flush) {
    if (report.live_line_shown) fputs("\r\033[K", report.stream);
    report.live_line_shown = false;
    const bool written = fwrite(vf_text_chars(&report.pending), 1, report.pending.count,
                                report.stream) == report.pending.count;
    if (!(written && (!flush || fflush(report.stream) == 0)) && !report.write_errno)
        report.write_errno = errno;
    vf_text_truncate(&report.pending, 0);
}

/* A test's own "ok" must not be taken for TAP, even if it comes from an exit handler. So stdout
 * stays diverted, and a later run's report needs the real one too. */
static FILE *stream_for_report(void) {
    static FILE *real_stdout;
    if (real_stdout) return real_stdout;
    if (!vf_settings.tap || !vf_settings.no_fork) return stdout;
    real_stdout = vf_divert_stdout();
    return real_stdout;
}

bool vf_report_begin(size_t job_count) {
    report.job_count = job_count;
    report.started = vf_now();
    report.next_plain_progress = report.started + vf_nanoseconds(PLAIN_PROGRESS_SECONDS);
    report.junit = vf_settings.junit ? fopen(vf_settings.junit, "we") : NULL;
    if (vf_settings.junit && !report.junit)
        return vf_complain("cannot write %s: %s", vf_settings.junit, strerror(errno));
    if (!vf_touch("TEST_PREMATURE_EXIT_FILE", vf_settings.premature_exit_file)) return false;
    report.stream = stream_for_report();
    if (!report.stream) return vf_complain("cannot write the report: %s", strerror(errno));

    const unsigned width = vf_settings.tap ? 0 : vf_terminal_width(stdout);
    const char *no_colour = getenv("NO_COLOR");
    report.colour = width && !(no_colour && *no_colour);
    report.width = vf_settings.no_fork ? 0 : width; /* Tests' output would run into that line. */

    if (vf_settings.tap) vf_tap_begin(&report.pending);
    if (vf_settings.shuffle)
        vf_text_printf(&report.pending, "%sshuffled with --seed %llu\n",
                       vf_settings.tap ? "# " : "", (unsigned long long)vf_settings.seed);
    write_pending(true);
    return true;
}

static void show_progress(const vf_case *test_case, const vf_result *result) {
    vf_text_truncate(&report.progress, 0);
    vf_text_printf(&report.progress, "%s: %s", test_case->name, result->parts[VF_REPORT].items);
    if (report.width || vf_now() < report.next_plain_progress) return;
    report.next_plain_progress = vf_now() + vf_nanoseconds(PLAIN_PROGRESS_SECONDS);
    fprintf(stderr, "# %s\n", report.progress.items);
}

void vf_report_result(const vf_case *test_case, const vf_result *result) {
    vf_totals *totals = &report.totals;
    switch (result->verdict) {
    case VF_NO_VERDICT: return;
    case VF_PROGRESS: show_progress(test_case, result); return;
    case VF_PASSED: totals->passed++; break;
    case VF_SKIPPED: totals->skipped++; break;
    case VF_FAILED: totals->failed++; break;
    }
    vf_text_truncate(&report.progress, 0);
    vf_text *account = &report.account;
    vf_text_truncate(account, 0);
    vf_account_add(account, test_case, result);
    if (vf_settings.tap)
        vf_tap_result(&report.pending, totals->passed + totals->failed + totals->skipped, test_case,
                      result, account);
    else
        vf_console_result(&report.pending, test_case, result, account, report.colour);
    if (report.junit)
        vf_junit_result(&report.junit_results, test_case, result, account,
                        result->job / (report.job_count / (size_t)vf_settings.repeat) + 1);
    /* A process that a test forks would inherit unflushed TAP, and repeat it at exit. */
    write_pending(vf_settings.no_fork && (vf_settings.tap || result->verdict == VF_FAILED));
}

void vf_report_tick(size_t finished) {
    if (vf_settings.no_fork) return;
    if (report.width) {
        vf_text_printf(&report.pending, "[%zu/%zu] %zu failed  %s", finished, report.job_count,
                       report.totals.failed, vf_text_chars(&report.progress));
        vf_text_truncate(&report.pending, report.width - 1);
    }
    write_pending(true);
    report.live_line_shown = report.width > 0;
}

static bool write_junit(const char *shortfall) {
    vf_text document = {0};
    vf_junit_document(&document, &report.junit_results, &report.totals, shortfall);
    const bool written = fwrite(document.items, 1, document.count, report.junit) == document.count;
    const bool closed = fclose(report.junit) == 0;
    vf_text_free(&document);
    return (written && closed) ||
           vf_complain("cannot write %s: %s", vf_settings.junit, strerror(errno));
}

vf_exit_status vf_report_end(const char *shortfall) {
    report.totals.duration = vf_now() - report.started;
    write_pending(true);
    bool in_full = !shortfall || vf_complain("the run was not carried out in full: %s", shortfall);
    if (report.junit) in_full &= write_junit(shortfall);
    if (vf_settings.tap)
        vf_tap_end(&report.pending, &report.totals, shortfall);
    else
        vf_console_totals(&report.pending, &report.totals, report.colour);
    write_pending(true);
    if (report.write_errno)
        in_full = vf_complain("cannot write the report: %s", strerror(report.write_errno));

    if (in_full && vf_settings.premature_exit_file) remove(vf_settings.premature_exit_file);

    const bool any_failed = report.totals.failed > 0;
    vf_text_free(&report.pending);
    vf_text_free(&report.account);
    vf_text_free(&report.progress);
    vf_text_free(&report.junit_results);
    memset(&report, 0, sizeof report);
    return !in_full ? VF_EXIT_INCOMPLETE : any_failed ? VF_EXIT_FAILED : VF_EXIT_PASSED;
}

void vf_report_fatal_run(const vf_run *run, vf_text *cause) {
    vf_result result = {0};
    vf_run_judge(run, cause, &result);
    result.verdict = VF_FAILED;
    if (run->property) vf_property_explain_fatal_run(run, &result);
    if (vf_case_of(run)->test->sweep) vf_sweep_explain(run, &result);
    vf_emit_fatal_result(&result);
    vf_report_end("with --no-fork, that test ended the run");
}
