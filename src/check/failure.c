/* Recording failures and skips. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check/scope.h"

static vf_lock lock = VF_LOCK_INIT;

static void append(vf_outcome *outcome, const char *text, size_t size) {
    static const char full[] = "\n... the rest of the report is left out\n";
    const size_t limit = sizeof outcome->report - sizeof full;
    if (outcome->length > limit) return;
    const size_t room = limit - outcome->length;
    char *end = outcome->report + outcome->length;
    memcpy(end, text, size < room ? size : room);
    end = size <= room ? stpcpy(end + size, "") : stpcpy(end + room, full);
    outcome->length = (size_t)(end - outcome->report);
}

void vf_add_last_check(vf_text *lines, const char *headline) {
    if (!headline || !*headline) return;
    const char *end = strstr(headline, ": ");
    vf_text_printf(lines, "    the last check before it was at %.*s\n",
                   (int)(end ? (size_t)(end - headline) : strlen(headline)), headline);
}

static void add_to_report(vf_text *lines, bool is_failure) {
    const int saved_errno = errno;
    vf_own_enter();
    if (lines->count == 0 || lines->items[lines->count - 1] != '\n') vf_text_add(lines, "\n");
    vf_outcome *outcome = vf_current.outcome;
    if (!outcome || vf_current.echo) {
        fflush(stdout);
        fputs(lines->items, stderr);
    }
    if (!outcome) abort();

    vf_lock_acquire(&lock);
    /* Remarks give way, so that a failure always has room. */
    if (is_failure && !outcome->has_failure_text && outcome->length > VF_REPORT_SIZE / 2) {
        outcome->length = VF_REPORT_SIZE / 2;
        append(outcome, "...\n", 4);
    }
    outcome->has_failure_text |= is_failure;
    append(outcome, lines->items, strlen(lines->items));
    if (is_failure) outcome->failed = true;
    vf_lock_release(&lock);
    vf_text_free(lines);
    vf_own_leave();
    errno = saved_errno;
}

void vf_report_failure(vf_text *lines) { add_to_report(lines, true); }

VF_DETAIL_PRINTF(2, 0) static void record(const char *site, const char *format, va_list arguments) {
    vf_text lines = {0};
    if (site) vf_text_printf(&lines, "%s: ", site);
    vf_text_vprintf(&lines, format, arguments);
    vf_report_failure(&lines);
}

void vf_record_failure(const char *site, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record(site, format, arguments);
    va_end(arguments);
}

vf_detail_stop vf_detail_fail(const char *site, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record(site, format, arguments);
    va_end(arguments);
    return vf_stop();
}

void vf_remark(const char *format, ...) {
    if (!vf_current.outcome) return;
    vf_text lines = {0};
    va_list arguments;
    va_start(arguments, format);
    vf_text_vprintf(&lines, format, arguments);
    va_end(arguments);
    add_to_report(&lines, false);
}

void vf_detail_skip(const char *site, const char *format, ...) {
    vf_text reason = {0};
    va_list arguments;
    va_start(arguments, format);
    vf_text_vprintf(&reason, format, arguments);
    va_end(arguments);

    if (vf_on_test_thread() && !vf_current.on_leave) {
        vf_current.outcome->skipped = true;
        if (!vf_test_failed()) add_to_report(&reason, false);
    } else {
        vf_record_failure(site,
                          "vf_skip(\"%s\") works only on a test's own thread, under vfake's runner",
                          reason.items);
    }
    vf_text_free(&reason);
    if (vf_on_test_thread()) vf_detail_leave();
}

unsigned vf_check_count(void) {
    const vf_outcome *outcome = vf_current.outcome;
    return outcome && outcome->last_check ? outcome->checks + !outcome->checks : 0;
}

void vf_set_check_count(unsigned count) {
    if (!vf_current.outcome) return;
    vf_current.outcome->checks = count;
    if (count == 0) vf_current.outcome->last_check = NULL;
}

void vf_count_check(void) {
    vf_note_check(NULL);
    vf_outcome *outcome = vf_current.outcome;
    if (outcome && !atomic_load_explicit(&outcome->last_check, memory_order_relaxed))
        atomic_store_explicit(&outcome->last_check, "", memory_order_relaxed);
}

bool vf_test_failed(void) { return vf_current.outcome && vf_current.outcome->failed; }

bool vf_test_cut_short(void) { return vf_current.outcome && vf_current.outcome->cut_short; }
