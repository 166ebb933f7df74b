#include "runner/run.h"

#include <string.h>

#include "check/host.h"
#include "runner/system.h"

enum { LONGEST_WARNING = 1000000000 };

static vf_run *record;
static const vf_case *running;
static bool checks_are_noted;

void vf_run_forget_record(void) { record = NULL; }

vf_run *vf_run_prepare(const vf_case *test_case, const vf_section_path *from) {
    if (!record) record = vf_runner_shared(sizeof *record);
    const double timeout =
        test_case->test->timeout > 0 ? test_case->test->timeout : vf_settings.timeout;
    memset(record, 0, offsetof(vf_run, sections.name) + 1);
    vf_outcome_reset(&record->outcome);
    record->test_case = test_case;
    record->drive = vf_run_body;
    record->limit = vf_settings.debugging ? 0 : vf_nanoseconds(timeout) + 1;
    record->sections.from = *from;
    return record;
}

size_t vf_detail_row(void) { return running->row; }

const char *vf_variant(void) {
    const char *variant =
        running ? running->name + strlen(running->name) - running->variant_length : "";
    return variant;
}

static void note_checks(void *unused) {
    (void)unused;
    if (checks_are_noted) return;
    checks_are_noted = true;
    record->asserted = vf_check_count() > 0;
}

/* What set-up asserts, now or in the calls that it deferred, is not the test's own. */
void vf_detail_end_set_up(void) {
    vf_set_check_count(0);
    vf_defer(note_checks, NULL);
}

static void before_and_body(void *context) {
    const vf_run *run = context;
    const vf_detail_test *test = run->test_case->test;
    checks_are_noted = false;
    if (test->source->before_each) {
        test->source->before_each();
        vf_detail_end_set_up();
    }
    test->body();
}

static void after(void *context) {
    const vf_run *run = context;
    run->test_case->test->source->after_each();
}

void vf_run_body(vf_run *run) {
    const int64_t warning = run->limit / 10 < LONGEST_WARNING ? run->limit / 10 : LONGEST_WARNING;
    running = run->test_case;
    vf_scope_begin(&(vf_scope){.outcome = &run->outcome,
                               .name = running->name,
                               .site = running->test->site,
                               .replay = vf_settings.replay,
                               .seed = vf_settings.seed,
                               .cancel_at = run->limit ? run->deadline - warning : 0,
                               .interrupted = vf_interrupt_flag(),
                               .echo = vf_settings.debugging && vf_settings.no_fork,
                               .debugging = vf_settings.debugging && vf_settings.no_fork});
    vf_sections_follow(running, &run->sections);
    vf_faults_follow(run->faults.mode == VF_FAULT_OFF ? NULL : &run->faults);

    vf_scope_guard(before_and_body, run);
    vf_end_if_forked(run->outcome.failed);
    if (running->test->source->after_each) {
        const unsigned checks = vf_check_count();
        vf_scope_guard(after, run);
        vf_set_check_count(checks);
    }
    vf_scope_clean_up();
    note_checks(NULL);

    vf_faults_follow(NULL);
    vf_sections_follow(NULL, NULL);
    run->ended = vf_now();
}

void vf_run_start_again(vf_run *run) {
    vf_scope_end();
    vf_outcome_reset(&run->outcome);
    if (run->sections.met_any) run->sections = (vf_sections){.from = run->sections.from};
    if (run->limit) run->deadline = run->ended + run->limit;
    vf_signals_watch(run);
}

void vf_run_explain_timeout(const vf_run *run, vf_text *cause) {
    vf_text_printf(cause, "the test timed out after %g s; if it needs longer, set .timeout\n",
                   (double)run->limit / 1e9);
}

/* A run that was sent to look for another section, and came back with none. */
static bool found_nothing(const vf_run *run) {
    const vf_sections *sections = &run->sections;
    if (sections->found_leaf || vf_sections_left_open(sections)) return false;
    return sections->met_any || sections->from.depth || run->test_case->in_part;
}

static vf_verdict decide(const vf_run *run, vf_text *cause) {
    const vf_outcome *outcome = &run->outcome;
    if (cause->count == 0 && vf_run_is_overdue(run)) vf_run_explain_timeout(run, cause);
    if (outcome->sanitizer[0]) vf_text_printf(cause, "%s\n", outcome->sanitizer);
    if (outcome->failed || cause->count) return VF_FAILED;
    if (outcome->skipped) return VF_SKIPPED;
    if (found_nothing(run)) return VF_NO_VERDICT;
    if (run->asserted || run->faults.fired) return VF_PASSED;
    vf_text_add(cause, "the test asserted nothing; add an assertion, or skip it\n");
    return VF_FAILED;
}

void vf_run_judge(const vf_run *run, vf_text *cause, vf_result *result) {
    const vf_outcome *outcome = &run->outcome;
    vf_result_clear(result);
    result->duration = (run->completed ? run->ended : vf_now()) - run->started;
    if (cause->count && !run->completed)
        vf_add_last_check(cause, vf_readable_headline(outcome->last_check));
    result->verdict = decide(run, cause);
    result->used_seed = outcome->used_seed;

    vf_text_add_bytes(&result->parts[VF_REPORT], outcome->report, outcome->length);
    if (cause->count) {
        vf_text_printf(&result->parts[VF_REPORT], "%s: %s", run->test_case->test->site,
                       cause->items);
        vf_text_free(cause);
    }
    if (run->sections.entered.depth) vf_text_add(&result->parts[VF_LEAF], run->sections.name);
    if (result->verdict != VF_FAILED) return;
    vf_text_add_lines(&result->parts[VF_REPORT], "", outcome->appendix, outcome->appendix_length);
    vf_text_add(&result->parts[VF_REPLAY], outcome->replay);
    vf_sweep_explain(&run->faults, result);
}

static void run_here(vf_run *run, vf_result *result) {
    vf_signals_watch(run);
    run->drive(run);
    run->completed = true;
    vf_sanitizers_check_leaks(false);
    vf_scope_end();
    vf_signals_watch(NULL);
    running = NULL;

    vf_run_judge(run, &(vf_text){0}, result);
    if (*vf_interrupt_flag()) result->verdict = VF_NO_VERDICT;
}

void vf_run_execute(vf_run *run, vf_result *result) {
    run->started = vf_now();
    run->deadline = run->limit ? run->started + run->limit : 0;
    if (VF_IN_PROCESS)
        run_here(run, result);
    else
        vf_run_in_child(run, result);
}

void vf_result_fail(vf_result *result, const vf_case *test_case, const char *format, ...) {
    result->verdict = VF_FAILED;
    vf_text_printf(&result->parts[VF_REPORT], "%s: ", test_case->test->site);
    va_list arguments;
    va_start(arguments, format);
    vf_text_vprintf(&result->parts[VF_REPORT], format, arguments);
    va_end(arguments);
}

void vf_result_clear(vf_result *result) {
    result->verdict = VF_NO_VERDICT;
    result->ends_job = result->used_seed = false;
    result->duration = 0;
    for (vf_part part = 0; part < VF_PART_COUNT; part++)
        if (result->parts[part].count) vf_text_truncate(&result->parts[part], 0);
}

void vf_result_free(vf_result *result) {
    for (vf_part part = 0; part < VF_PART_COUNT; part++) vf_text_free(&result->parts[part]);
}
