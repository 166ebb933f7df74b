/* vfake's tests as the tests of another runner, which selects them and reports their results. */
#include <vfake/detail/cpp_runner.h>

#include "runner/runner.h"

static vf_cases hosted_cases;

typedef struct {
    const vf_case *test_case;
    vf_detail_hosted_report *report;
} hosted_run;

void vf_detail_host_tests(vf_detail_hosted_offer *offer) {
    if (!vf_program_has_tests()) return;
    vf_tests_take();
    if (!vf_cases_collect(&hosted_cases)) _Exit(VF_EXIT_INCOMPLETE);
    vf_text suite = {0}, file = {0};
    for (size_t i = 0; i < hosted_cases.count; i++) {
        const vf_case *test_case = &hosted_cases.items[i];
        const char *site = test_case->test->site;
        suite.count = file.count = 0;
        vf_text_add_bytes(&suite, test_case->name, test_case->suite_length);
        vf_text_add_bytes(&file, site, (size_t)(strrchr(site, ':') - site));
        offer(i, vf_text_chars(&suite), test_case->name + test_case->suite_length + 1,
              vf_text_chars(&file), (int)test_case->test->line);
    }
    vf_text_free(&suite);
    vf_text_free(&file);
}

static void run_hosted_case(size_t job, void *context) {
    (void)job;
    vf_case_run(((const hosted_run *)context)->test_case);
}

static void pass_result_to_host(const vf_result *result, void *context) {
    const hosted_run *run = context;
    const vf_text *parts = result->parts;
    const bool has_failed = result->verdict == VF_FAILED;
    if (!has_failed && (result->verdict != VF_SKIPPED || parts[VF_LEAF].count)) return;
    vf_text text = {0};
    if (parts[VF_LEAF].count)
        vf_text_printf(&text, "in the section %s:\n", parts[VF_LEAF].items + 1);
    vf_text_add_bytes(&text, vf_text_chars(&parts[VF_REPORT]), parts[VF_REPORT].count);
    if (has_failed && parts[VF_OUTPUT].count)
        vf_text_add_lines(&text, "  | ", parts[VF_OUTPUT].items, parts[VF_OUTPUT].count);
    run->report(has_failed, vf_text_chars(&text));
    vf_text_free(&text);
}

static void ignore_tick(size_t finished, void *context) { (void)finished, (void)context; }

void vf_detail_run_hosted_test(size_t number, vf_detail_hosted_report *report) {
    vf_test_end();
    vf_options_reset("tests");
    vf_options_fit_machine();
    if (!VF_DETAIL_HAS_FORK) vf_settings.no_fork = true;
    vf_selected_cases = hosted_cases;
    hosted_run run = {&hosted_cases.items[number], report};
    fflush(NULL);
    vf_watch_begin();
    const size_t finished =
        vf_jobs_run(&(vf_jobs){1, run_hosted_case, pass_result_to_host, ignore_tick, &run, false});
    if (vf_interrupted()) {
        vf_complain("%s", vf_why_run_is_spoiled ? vf_why_run_is_spoiled : "interrupted");
        _Exit(VF_EXIT_INCOMPLETE);
    }
    vf_watch_end();
    if (!finished) report(true, "the test's worker process was killed or could not start");
    vf_selected_cases = (vf_cases){0};
}
