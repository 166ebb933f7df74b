/* Reporting a run: on the console or as TAP, and as JUnit XML beside either. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "runner/runner.h"

enum { PLAIN_PROGRESS_INTERVAL = 2 * VF_BILLION };

static struct {
    FILE *stream;
    const vf_report_format *format; /* This is the format on stdout. JUnit goes to its own file. */
    int write_errno;
    unsigned width; /* It is 0 where there is no live line of progress. */
    bool colour, live_line_shown;
    size_t job_count;
    int64_t started, next_plain_progress;
    vf_totals totals;
    vf_text pending, account, progress;
} report;

const vf_report_format *vf_tap_format, *vf_junit_format;

/* ---- What every format says about a result ---- */

static void add_rerun_command(vf_text *out, const vf_case *test_case, const vf_result *result) {
    const vf_text *replay = &result->parts[VF_REPLAY];
    const char *leaf = vf_text_chars(&result->parts[VF_LEAF]);
    vf_text word = {0};
    vf_text_add(out, "rerun:");
    vf_add_shell_word(out, vf_settings.program);
    if (test_case->needs_exact && !*leaf) vf_text_add(out, " --exact");
    if (vf_settings.no_fork && !vf_settings.debugging) vf_text_add(out, " --no-fork");
    if (vf_settings.timeout != VF_DEFAULT_TIMEOUT)
        vf_text_printf(out, " --timeout %g", vf_settings.timeout);
    if (result->used_seed)
        vf_text_printf(out, " --seed %llu", (unsigned long long)vf_settings.seed);
    if (replay->count) {
        vf_text_add(out, " --replay");
        /* The comma after the last pair is left out. */
        vf_text_add_bytes(&word, replay->items, replay->count - 1);
        vf_add_shell_word(out, word.items);
        vf_text_truncate(&word, 0);
    }
    if (test_case->name[0] == '-') vf_text_add(out, " --");
    vf_text_printf(&word, "%s%s", test_case->name, leaf);
    vf_add_shell_word(out, word.items);
    vf_text_add(out, "\n");
    vf_text_free(&word);
}

void vf_account_add(vf_text *account, const vf_case *test_case, const vf_result *result) {
    const vf_text *output = &result->parts[VF_OUTPUT];
    if (result->verdict != VF_SKIPPED)
        vf_text_add_bytes(account, result->parts[VF_REPORT].items, result->parts[VF_REPORT].count);
    if (output->count) {
        vf_text_add(account, "output:\n");
        vf_text_add_lines(account, "  | ", output->items, output->count);
    }
    if (result->verdict == VF_FAILED) add_rerun_command(account, test_case, result);
}

/* ---- The console's format ---- */

#define GREEN "\033[32m"
#define YELLOW "\033[33m"
#define RED "\033[1;31m"
#define PLAIN "\033[0m"

static void add_console_result(vf_text *out, const vf_case *test_case, const vf_result *result,
                               const vf_text *account, const vf_totals *so_far) {
    (void)so_far;
    static const char *const labels[][2] = {[VF_PASSED] = {"ok    ", GREEN "ok" PLAIN "    "},
                                            [VF_SKIPPED] = {"skip  ", YELLOW "skip" PLAIN "  "},
                                            [VF_FAILED] = {"FAIL  ", RED "FAIL" PLAIN "  "}};
    vf_text_add(out, labels[result->verdict][report.colour]);
    vf_text_add(out, test_case->name);
    vf_text_add_bytes(out, result->parts[VF_LEAF].items, result->parts[VF_LEAF].count);
    if (result->verdict == VF_SKIPPED)
        vf_text_printf(out, ": %s", vf_text_chars(&result->parts[VF_REPORT]));
    else
        vf_text_add_bytes(out, "\n", 1);
    if (account->count == 0) return;
    /* A failure's lines start at the margin, where editors look for file:line. */
    vf_text_add_lines(out, result->verdict == VF_FAILED ? "" : "      ", account->items,
                      account->count);
    if (result->verdict == VF_FAILED) vf_text_add(out, "\n");
}

void vf_totals_add(vf_text *out, const vf_totals *totals, bool colour) {
    if (colour) vf_text_add(out, totals->failed ? RED : GREEN);
    vf_text_printf(out, "%zu passed, %zu failed, %zu skipped%s\n", totals->passed, totals->failed,
                   totals->skipped, colour ? PLAIN : "");
}

static bool begin_console(vf_text *out) {
    (void)out;
    return true;
}

static bool end_console(vf_text *out, const vf_totals *totals, const char *shortfall) {
    (void)shortfall;
    vf_totals_add(out, totals, report.colour);
    return true;
}

/* ---- Writing the report ---- */

/* A test's process inherits stdout, and could print no wide text once bytes had gone through it. */
static bool write_to_report(const char *bytes, size_t size) {
    return VF_DETAIL_HAS_FORK ? vf_write_to_stream(report.stream, bytes, size, !vf_settings.no_fork)
                              : fwrite(bytes, 1, size, report.stream) == size;
}

static void write_pending(bool flush) {
    static const char erase_line[] = "\r\033[K";
    if (report.live_line_shown) write_to_report(erase_line, sizeof erase_line - 1);
    report.live_line_shown = false;
    const bool written = write_to_report(vf_text_chars(&report.pending), report.pending.count);
    if (!(written && (!flush || fflush(report.stream) == 0)) && !report.write_errno)
        report.write_errno = errno;
    vf_text_truncate(&report.pending, 0);
}

/* With --tap and --no-fork, what tests print goes to stderr, so that their own "ok" isn't taken for
 * TAP. That lasts until exit, for the sake of exit handlers, so later reports use the saved stream
 * too. */
static FILE *stream_for_report(void) {
    static FILE *real_stdout;
    if (real_stdout) return real_stdout;
    if (!vf_settings.tap || !vf_settings.no_fork) return stdout;
    real_stdout = vf_divert_stdout();
    return real_stdout;
}

static bool complain_of_missing_format(const char *name) {
    return vf_complain("--%s is not in this firmware; link it with -u vf_link_%s", name, name);
}

bool vf_report_begin(size_t job_count) {
    static const vf_report_format console = {begin_console, add_console_result, end_console};
    report.format = vf_settings.tap ? vf_tap_format : &console;
    if (!report.format) return complain_of_missing_format("tap");
    if (vf_settings.junit && !vf_junit_format) return complain_of_missing_format("junit");
    report.job_count = job_count;
    report.started = vf_now();
    report.next_plain_progress = report.started + PLAIN_PROGRESS_INTERVAL;
    if (vf_settings.junit && !vf_junit_format->begin(&report.pending)) return false;
    if (VF_DETAIL_HAS_OS && !vf_touch("TEST_PREMATURE_EXIT_FILE", vf_settings.premature_exit_file))
        return false;
    report.stream = stream_for_report();
    if (!report.stream) return vf_complain_of_write("the report", errno);

    const unsigned width = VF_DETAIL_HAS_OS && !vf_settings.tap ? vf_terminal_width(stdout) : 0;
    const char *no_colour = width ? getenv("NO_COLOR") : NULL;
    report.colour = width && !(no_colour && *no_colour);
    report.width = vf_settings.no_fork ? 0 : width; /* Tests' output would run into that line. */

    if (!report.format->begin(&report.pending)) return false;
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
    report.next_plain_progress = vf_now() + PLAIN_PROGRESS_INTERVAL;
    vf_text line = {0};
    vf_text_printf(&line, "# %s\n", report.progress.items);
    fputs(line.items, stderr);
    vf_text_free(&line);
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
    report.format->add_result(&report.pending, test_case, result, account, totals);
    if (vf_settings.junit)
        vf_junit_format->add_result(&report.pending, test_case, result, account, totals);
    /* A process that a test forks would inherit unflushed TAP, and repeat it at exit. */
    write_pending(vf_settings.no_fork && (vf_settings.tap || result->verdict == VF_FAILED));
}

void vf_report_tick(size_t finished) {
    if (VF_IN_PROCESS) return;
    if (report.width) {
        vf_text_printf(&report.pending, "[%zu/%zu] %zu failed  %s", finished, report.job_count,
                       report.totals.failed, vf_text_chars(&report.progress));
        vf_text_truncate(&report.pending, report.width - 1);
    }
    write_pending(true);
    report.live_line_shown = report.width > 0;
}

vf_exit_status vf_report_end(const char *shortfall) {
    report.totals.duration = vf_now() - report.started;
    write_pending(true);
    bool in_full = !shortfall || vf_complain("the run was not carried out in full: %s", shortfall);
    if (vf_settings.junit)
        in_full &= vf_junit_format->end(&report.pending, &report.totals, shortfall);
    in_full &= report.format->end(&report.pending, &report.totals, shortfall);
    write_pending(true);
    if (report.write_errno) in_full = vf_complain_of_write("the report", report.write_errno);

    if (VF_DETAIL_HAS_OS && in_full && vf_settings.premature_exit_file)
        remove(vf_settings.premature_exit_file);

    const bool any_failed = report.totals.failed > 0;
    vf_text_free(&report.pending);
    vf_text_free(&report.account);
    vf_text_free(&report.progress);
    memset(&report, 0, sizeof report);
    return !in_full ? VF_EXIT_INCOMPLETE : any_failed ? VF_EXIT_FAILED : VF_EXIT_PASSED;
}
