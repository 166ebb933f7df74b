/* A test program from start to end. */
#include <errno.h>
#include <string.h>

#include "runner/jobs.h"
#include "runner/report.h"
#include "runner/system.h"

typedef struct {
    vf_cases cases;
    size_t reported;
    bool any_failed;
} program;

static const vf_case *case_of(const program *self, size_t job) {
    return &self->cases.items[job % self->cases.count];
}

static void work(size_t job, void *context) { vf_case_run(case_of(context, job)); }

static void receive(const vf_result *result, void *context) {
    program *self = context;
    self->any_failed |= result->verdict == VF_FAILED;
    self->reported += result->verdict != VF_NO_VERDICT;
    vf_report_result(case_of(self, result->job), result);
}

static void tick(size_t finished, void *context) {
    (void)context;
    vf_report_tick(finished);
}

static const char *shortfall_of(const program *self, size_t finished, size_t count) {
    if (vf_interrupted()) return "interrupted";
    if (self->any_failed && vf_settings.fail_fast) return NULL;
    if (finished < count)
        return "a worker process was killed or could not start, and results are missing";
    if (!vf_filters_all_matched()) return "a filter matched nothing";
    return count > 0 && self->reported == 0 ? "the filters leave no section to run" : NULL;
}

static vf_exit_status run_cases(program *self) {
    if (self->cases.count > SIZE_MAX / 2 / vf_settings.repeat) {
        vf_complain("--repeat is too large for this many tests");
        return VF_EXIT_INCOMPLETE;
    }
    const size_t count = self->cases.count * (size_t)vf_settings.repeat;
    if (!vf_report_begin(count)) return VF_EXIT_INCOMPLETE;
    if (count == 0) vf_complain("this shard is empty: there are more shards than selected tests");
    vf_signals_begin();
    const size_t finished =
        vf_jobs_run(&(vf_jobs){count, work, receive, tick, self, vf_settings.fail_fast});
    const vf_exit_status status = vf_report_end(shortfall_of(self, finished, count));
    vf_signals_end();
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
    if (!vf_options_parse(argc, argv)) return VF_EXIT_INCOMPLETE;
    if (vf_settings.help) {
        vf_options_print_help();
        return (int)flush_listing();
    }
    program self = {0};
    vf_exit_status status = VF_EXIT_INCOMPLETE;
    vf_own_enter();
    if (vf_cases_collect(&self.cases) && vf_cases_select(&self.cases))
        status = vf_settings.list ? list_cases(&self.cases) : run_cases(&self);
    vf_heap_free(self.cases.items);
    vf_own_leave();
    return (int)status;
}
