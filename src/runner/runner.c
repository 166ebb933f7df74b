/* A test program from start to end. */
#include <errno.h>
#include <string.h>

#include "runner/jobs.h"
#include "runner/report.h"
#include "runner/watch.h"

typedef struct {
    size_t reported;
    bool any_failed;
} program;

static const vf_case *case_of_job(size_t job) {
    return &vf_selected_cases.items[job % vf_selected_cases.count];
}

static void work(size_t job, void *context) {
    (void)context;
    vf_case_run(case_of_job(job));
}

static void receive(const vf_result *result, void *context) {
    program *self = context;
    self->any_failed |= result->verdict == VF_FAILED;
    self->reported += result->verdict != VF_NO_VERDICT;
    vf_report_result(case_of_job(result->job), result);
}

static void tick(size_t finished, void *context) {
    (void)context;
    vf_report_tick(finished);
}

static const char *shortfall_of(const program *self, size_t finished, size_t count) {
    if (vf_why_run_is_spoiled) return vf_why_run_is_spoiled;
    if (vf_interrupted()) return "interrupted";
    if (self->any_failed && vf_settings.fail_fast) return NULL;
    if (finished < count)
        return "a worker process was killed or could not start, and results are missing";
    if (!vf_filters_all_matched()) return "a filter matched nothing";
    return count > 0 && self->reported == 0 ? "the filters leave no section to run" : NULL;
}

static vf_exit_status run_cases(program *self) {
    if (vf_selected_cases.count > SIZE_MAX / 2 / vf_settings.repeat) {
        vf_complain("--repeat is too large for this many tests");
        return VF_EXIT_INCOMPLETE;
    }
    const size_t count = vf_selected_cases.count * (size_t)vf_settings.repeat;
    if (!vf_report_begin(count)) return VF_EXIT_INCOMPLETE;
    if (count == 0) vf_complain("this shard is empty: there are more shards than selected tests");
    vf_watch_begin();
    const size_t finished =
        vf_jobs_run(&(vf_jobs){count, work, receive, tick, self, vf_settings.fail_fast});
    const vf_exit_status status = vf_report_end(shortfall_of(self, finished, count));
    vf_watch_end();
    if (VF_DETAIL_HAS_OS) vf_runner_has_ended = vf_calls_have_ended = true;
    return status;
}

static vf_exit_status flush_listing(void) {
    if (fflush(stdout) == 0 && !ferror(stdout)) return VF_EXIT_PASSED;
    vf_complain("cannot write to stdout: %s", strerror(errno));
    return VF_EXIT_INCOMPLETE;
}

static vf_exit_status list_cases(const vf_cases *cases) {
    for (size_t i = 0; i < cases->count; i++) puts(cases->items[i].name);
    return flush_listing();
}

int vf_run_tests(int argc, char **argv) {
    vf_tests_take();
    if (!vf_options_parse(argc, argv)) return VF_EXIT_INCOMPLETE;
    if (vf_settings.help) {
        vf_options_print_help();
        return (int)flush_listing();
    }
    /* A spawned process would stop at main's first call of this function. */
    static bool is_later_call;
    if (!VF_DETAIL_HAS_FORK && is_later_call) vf_settings.no_fork = true;
    is_later_call = true;

    if (vf_watchers.on_suite_begin) vf_watchers.on_suite_begin();
    program self = {0};
    vf_exit_status status = VF_EXIT_INCOMPLETE;
    /* A spawned process must select the same cases as its parent, in the same order. */
    vf_run *request = VF_DETAIL_HAS_OS ? vf_spawned_request() : NULL;
    if (request) vf_settings.seed = request->seed;
    if (vf_cases_collect(&vf_selected_cases) && vf_cases_select(&vf_selected_cases)) {
        if (VF_DETAIL_HAS_OS && request) {
            vf_watch_begin();
            vf_run_as_child(request);
        }
        status = vf_settings.list ? list_cases(&vf_selected_cases) : run_cases(&self);
    }
    vf_heap_free(vf_selected_cases.items);
    vf_selected_cases = (vf_cases){0};
    return (int)status;
}
