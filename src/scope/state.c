/* The running test's state, and the report that its failures and remarks are written into. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "scope/scope.h"

vf_scope vf_current;
atomic_bool vf_test_runs;
VF_THREAD_LOCAL bool vf_is_test_thread;
uint64_t vf_scope_serial = 1;
bool vf_program_has_runner, vf_runner_has_begun, vf_runner_has_ended, vf_calls_have_ended;
bool vf_is_in_suite;
const char *vf_unjudged_call;
vf_scope_watchers vf_watchers;
void (*vf_report_outside_tests)(const char *file, int line, const char *text);

void vf_outcome_reset(vf_outcome *outcome) {
    memset(outcome, 0, offsetof(vf_outcome, replay));
    outcome->replay[0] = outcome->sanitizer[0] = '\0';
    if (!VF_SMALL_MEMORY) outcome->report[0] = '\0';
}

void vf_outcome_make_room(vf_outcome *outcome) {
#if VF_SMALL_MEMORY
    if (outcome->report) return;
    outcome->report = vf_heap_zeroed(VF_REPORT_SIZE + VF_APPENDIX_SIZE, 1);
    outcome->appendix = outcome->report + VF_REPORT_SIZE;
#else
    (void)outcome;
#endif
}

unsigned vf_check_count(void) {
    const vf_outcome *outcome = vf_current.outcome;
    return outcome ? outcome->checks : 0;
}

void vf_set_check_count(unsigned count) {
    if (!vf_current.outcome) return;
    vf_current.outcome->checks = count;
}

void vf_count_check(void) { vf_note_check(NULL); }

bool vf_test_failed(void) { return vf_current.outcome && vf_current.outcome->failed; }

bool vf_test_cut_short(void) { return vf_current.outcome && vf_current.outcome->cut_short; }

const char *vf_test_name(void) { return vf_current.name ? vf_current.name : ""; }

uint64_t vf_seed_of_all_runs(void) {
    if (vf_current.outcome) vf_current.outcome->used_seed = true;
    const char *name = vf_test_name();
    return vf_hash_number(vf_hash_number(vf_current.seed) ^ vf_hash_bytes(name, strlen(name)));
}

uint64_t vf_test_seed(void) {
    if (vf_current.outcome) vf_current.outcome->used_seed_of_run = true;
    const uint64_t seed = vf_seed_of_all_runs(), run = vf_current.property_run;
    return run ? vf_hash_number(seed ^ vf_hash_number(run)) : seed;
}

bool vf_cancelled(void) {
    if (vf_current.interrupted && *vf_current.interrupted) return true;
    return vf_current.cancel_at && vf_now() >= vf_current.cancel_at;
}

void vf_call_out(void (*function)(void *context), void *context) {
    const unsigned own_depth = vf_own_depth;
    vf_own_depth = 0;
    function(context);
    vf_own_depth = own_depth;
}

/* ---- The report ---- */

static void append_to_report(vf_outcome *outcome, const char *text, size_t size) {
    static const char full[] = "\n... the rest of the report is left out\n";
    const size_t limit = VF_REPORT_SIZE - sizeof full;
    if (outcome->length > limit) return;
    const size_t room = limit - outcome->length;
    char *end = outcome->report + outcome->length;
    memcpy(end, text, size < room ? size : room);
    end = size <= room ? stpcpy(end + size, "") : stpcpy(end + room, full);
    outcome->length = (size_t)(end - outcome->report);
}

void vf_add_last_check(vf_text *lines, const char *place) {
    if (place) vf_text_printf(lines, "    the last check before it was at %s\n", place);
}

static _Noreturn void end_failed_program(void) {
#if VF_DETAIL_HAS_OS
    if (vf_runner_has_ended) _Exit(1);
#endif
    vf_exit_if_signal_could_pass();
    abort();
}

static void add_to_report(vf_text *lines, bool is_failure) {
    const int saved_errno = errno;
    if (lines->count == 0 || lines->items[lines->count - 1] != '\n') vf_text_add(lines, "\n");
    vf_outcome *outcome = vf_current.outcome;
    if (!outcome || vf_current.echo) {
        fflush(stdout);
        fputs(lines->items, stderr);
    }
    if (!outcome) {
        if (!vf_report_outside_tests) end_failed_program();
        vf_report_outside_tests("", 0, lines->items);
        vf_text_free(lines);
        return;
    }

    vf_lock_library();
    vf_outcome_make_room(outcome);
    /* Remarks give way, so that a failure always has room. */
    if (is_failure && !outcome->has_failure_text && outcome->length > VF_REPORT_SIZE / 2) {
        outcome->length = VF_REPORT_SIZE / 2;
        append_to_report(outcome, "...\n", 4);
    }
    outcome->has_failure_text |= is_failure;
    append_to_report(outcome, lines->items, strlen(lines->items));
    if (is_failure) outcome->failed = true;
    vf_unlock_library();
    vf_text_free(lines);
    if (is_failure && vf_current.on_failure) vf_current.on_failure();
    errno = saved_errno;
}

void vf_report_failure(vf_text *lines) { add_to_report(lines, true); }

void vf_record_failure(const char *site, const char *format, ...) {
    vf_text lines = {0};
    if (site) vf_text_printf(&lines, "%s: ", site);
    va_list arguments;
    va_start(arguments, format);
    vf_text_vprintf(&lines, format, arguments);
    va_end(arguments);
    vf_report_failure(&lines);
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
