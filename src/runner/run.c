#include "runner/run.h"

#include <string.h>

#include "runner/optional.h"
#include "runner/watch.h"

enum { LONGEST_WARNING = 1000000000 };

vf_cases vf_selected_cases;

static vf_run *record;
static const vf_case *running;
static bool checks_are_noted;

void vf_run_forget_record(void) { record = NULL; }

vf_run *vf_run_prepare(const vf_case *test_case, const vf_section_path *from) {
    if (!record) record = vf_shared_new(sizeof *record);
    const double timeout =
        test_case->test->timeout > 0 ? test_case->test->timeout : vf_settings.timeout;
    memset(record, 0, offsetof(vf_run, sections.name) + 1);
    vf_outcome_reset(&record->outcome);
    record->case_number = (size_t)(test_case - vf_selected_cases.items);
    record->seed = vf_settings.seed;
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
    const vf_case *test_case = vf_case_of(run);
    checks_are_noted = false;
    if (test_case->source->before_each) {
        test_case->source->before_each();
        vf_detail_end_set_up();
    }
    test_case->test->body();
}

static void after(void *context) {
    const vf_run *run = context;
    vf_case_of(run)->source->after_each();
}

void vf_run_body(vf_run *run) {
    const int64_t warning = run->limit / 10 < LONGEST_WARNING ? run->limit / 10 : LONGEST_WARNING;
    running = vf_case_of(run);
    vf_scope_begin(&(vf_scope){.outcome = &run->outcome,
                               .name = running->name,
                               .site = running->test->site,
                               .replay = vf_settings.replay,
                               .seed = vf_settings.seed,
                               .cancel_at = run->limit ? run->deadline - warning : 0,
                               .interrupted = &vf_interrupts->has_come,
                               .echo = vf_settings.debugging && vf_settings.no_fork,
                               .debugging = vf_settings.debugging && vf_settings.no_fork});
    vf_sections_follow(running, &run->sections);
    if (running->test->sweep) vf_points_follow(run);

    vf_scope_guard(before_and_body, run);
    vf_end_if_forked(run->outcome.failed);
    if (running->source->after_each) {
        const unsigned checks = vf_check_count();
        vf_scope_guard(after, run);
        vf_set_check_count(checks);
    }
    vf_scope_clean_up();
    note_checks(NULL);

    if (running->test->sweep) vf_points_follow(NULL);
    vf_sections_follow(NULL, NULL);
    run->ended = vf_now();
}

void vf_run_drive(vf_run *run) {
    record = run;
    (run->property ? vf_property_drive : vf_run_body)(run);
    run->completed = true;
    running = NULL;
}

void vf_run_start_again(vf_run *run) {
    vf_scope_end();
    vf_outcome_reset(&run->outcome);
    if (run->sections.met_any) run->sections = (vf_sections){.from = run->sections.from};
    if (run->limit) run->deadline = run->ended + run->limit;
    vf_watch_run(run);
}

bool vf_interrupted(void) {
    return vf_interrupts->has_come || vf_why_run_is_spoiled ||
           (VF_DETAIL_HAS_FORK && vf_supervisor_must_stop());
}

void vf_run_execute(vf_run *run, vf_result *result) {
    run->started = vf_now();
    run->deadline = run->limit ? run->started + run->limit : 0;
    if (VF_IN_PROCESS)
        vf_run_in_this_process(run, result);
    else
        vf_run_in_child(run, result);
}
