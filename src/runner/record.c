/* The record of one run of a test, and the result that is judged from it. */
#include <errno.h>
#include <string.h>

#include "runner/runner.h"

vf_cases vf_selected_cases;
const char *vf_why_run_is_spoiled;

static vf_run *record;

void vf_run_forget_record(void) { record = NULL; }

double vf_timeout_of(const vf_case *test_case) {
    return test_case->test->timeout > 0 ? test_case->test->timeout : vf_settings.timeout;
}

vf_run *vf_run_prepare(const vf_case *test_case, const vf_section_path *from) {
    if (!record) record = vf_shared_new(sizeof *record);
    memset(record, 0, offsetof(vf_run, sections.name) + 1);
    vf_outcome_reset(&record->outcome);
    record->case_number = (size_t)(test_case - vf_selected_cases.items);
    record->seed = vf_settings.seed;
    record->limit = vf_settings.debugging ? 0 : vf_nanoseconds(vf_timeout_of(test_case)) + 1;
    record->sections.from = *from;
    return record;
}

bool vf_interrupted(void) {
    return vf_interrupts->has_come || vf_why_run_is_spoiled ||
           (VF_DETAIL_HAS_FORK && vf_supervisor_must_stop());
}

void vf_run_explain_timeout(const vf_run *run, vf_text *cause) {
    vf_text_printf(cause, "the test timed out after %g s; if it needs longer, set .timeout\n",
                   vf_timeout_of(vf_case_of(run)));
}

static bool was_terminated(void) {
    return VF_DETAIL_HAS_OS && vf_interrupts->has_come && vf_interrupts->signal;
}

static void explain_termination(vf_text *cause) {
    vf_text_add(cause, "the test was still running when the run was ended by ");
    if (VF_DETAIL_HAS_OS) vf_describe_end(cause, VF_CHILD_SIGNALLED, vf_interrupts->signal);
    vf_text_add(cause, "\n");
}

void vf_result_interrupt(vf_result *result, const vf_case *test_case) {
    if (!was_terminated()) {
        if (!vf_why_run_is_spoiled) result->verdict = VF_NO_VERDICT;
    } else if (result->verdict != VF_FAILED) {
        vf_result_fail(result, test_case, "%s", "");
        explain_termination(&result->parts[VF_REPORT]);
    }
}

/* Whether the run looked for another section and found none. */
static bool found_nothing(const vf_run *run) {
    const vf_sections *sections = &run->sections;
    if (sections->found_leaf || vf_sections_left_open(sections)) return false;
    return sections->met_any || sections->from.depth || vf_case_of(run)->in_part;
}

static vf_verdict decide(const vf_run *run, vf_text *cause) {
    const vf_outcome *outcome = &run->outcome;
    if (cause->count == 0 && vf_run_is_overdue(run)) vf_run_explain_timeout(run, cause);
    if (outcome->sanitizer[0]) vf_text_printf(cause, "%s\n", outcome->sanitizer);
    if (outcome->failed || cause->count) return VF_FAILED;
    if (outcome->skipped) return VF_SKIPPED;
    if (found_nothing(run)) return VF_NO_VERDICT;
    if (run->asserted || run->faults.fired) return VF_PASSED;
    vf_text_add(cause, run->sections.found_leaf
                           ? "the section asserted nothing, and what comes before it doesn't "
                             "count; add an assertion, or skip it\n"
                           : "the test asserted nothing; add an assertion, or skip it\n");
    return VF_FAILED;
}

/* A tape replaces the old one only now, since a test can fail until its process has ended. */
static vf_verdict settle_drafts(const vf_run *run, vf_verdict verdict, vf_text *cause) {
    const char *draft = run->outcome.drafts, *end = draft + run->outcome.drafts_length;
    if (draft < end && run->sections.met_any && verdict != VF_FAILED) {
        vf_text_add(cause, "a test with sections runs many times, and a tape holds one run; record "
                           "in a plain test\n");
        verdict = VF_FAILED;
    }
    while (draft < end) {
        const char *target = draft + strlen(draft) + 1;
        if (verdict == VF_PASSED && !vf_replace_file(draft, target)) {
            vf_text_printf(cause, "the tape %s can't be written: %s\n", target, strerror(errno));
            verdict = VF_FAILED;
        }
        if (verdict != VF_PASSED) remove(draft);
        draft = target + strlen(target) + 1;
    }
    return verdict;
}

void vf_run_judge(const vf_run *run, vf_text *cause, vf_result *result) {
    const vf_outcome *outcome = &run->outcome;
    vf_result_clear(result);
    result->duration = (run->completed ? run->ended : vf_now()) - run->started;
    if (was_terminated()) explain_termination(cause);
    if (cause->count && !run->completed)
        vf_add_last_check(cause, VF_IN_PROCESS || vf_is_in_program(outcome->last_check)
                                     ? outcome->last_check
                                     : NULL);
    result->verdict = decide(run, cause);
    if (VF_DETAIL_HAS_OS) result->verdict = settle_drafts(run, result->verdict, cause);
    result->used_seed = outcome->used_seed;

    vf_text_add_bytes(&result->parts[VF_REPORT], outcome->report, outcome->length);
    if (cause->count) {
        vf_text_printf(&result->parts[VF_REPORT], "%s: %s", vf_case_of(run)->test->site,
                       cause->items);
        vf_text_free(cause);
    }
    if (run->sections.entered.depth) vf_text_add(&result->parts[VF_LEAF], run->sections.name);
    if (result->verdict != VF_FAILED) return;
    vf_text_add_lines(&result->parts[VF_REPORT], "", outcome->appendix, outcome->appendix_length);
    vf_text_add(&result->parts[VF_REPLAY], outcome->replay);
}

void vf_result_fail(vf_result *result, const vf_case *test_case, const char *format, ...) {
    result->verdict = VF_FAILED;
    vf_text_printf(&result->parts[VF_REPORT], "%s: ", test_case->test->site);
    va_list arguments;
    va_start(arguments, format);
    vf_text_vprintf(&result->parts[VF_REPORT], format, arguments);
    va_end(arguments);
}

void vf_result_copy(vf_result *to, const vf_result *from) {
    vf_result_clear(to);
    to->verdict = from->verdict;
    to->used_seed = from->used_seed;
    for (vf_part part = 0; part < VF_PART_COUNT; part++)
        vf_text_add_bytes(&to->parts[part], from->parts[part].items, from->parts[part].count);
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
