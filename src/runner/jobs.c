#include "runner/jobs.h"

#include "runner/watch.h"

#define USES_WORKERS (VF_DETAIL_HAS_FORK && !vf_settings.no_fork)

typedef struct {
    const vf_jobs *jobs;
    size_t job;
    bool failed;
} serial_loop;

static serial_loop *innermost_loop, *outermost_loop;

static void deliver(serial_loop *loop, vf_result *result) {
    if (USES_WORKERS) {
        vf_worker_send(result);
        return;
    }
    result->job = loop->job;
    loop->failed |= result->verdict == VF_FAILED;
    loop->jobs->receive(result, loop->jobs->context);
}

void vf_emit(vf_result *result) { deliver(innermost_loop, result); }

void vf_emit_progress(const char *format, ...) {
    vf_result progress = {.verdict = VF_PROGRESS};
    va_list arguments;
    va_start(arguments, format);
    vf_text_vprintf(&progress.parts[VF_REPORT], format, arguments);
    va_end(arguments);
    deliver(outermost_loop, &progress);
    vf_result_free(&progress);
}

void vf_emit_fatal_result(vf_result *result) { deliver(outermost_loop, result); }

size_t vf_jobs_run(const vf_jobs *jobs) {
    if (USES_WORKERS) return vf_workers_run(jobs);

    serial_loop loop = {.jobs = jobs}, *outer = innermost_loop, *outermost = outermost_loop;
    innermost_loop = &loop;
    if (!outer) outermost_loop = &loop;
    for (; loop.job < jobs->count && !(loop.failed && jobs->stop_at_failure); loop.job++) {
        jobs->work(loop.job, jobs->context);
        if (vf_interrupted()) break;
        jobs->tick(loop.job + 1, jobs->context);
    }
    innermost_loop = outer;
    outermost_loop = outermost;
    return loop.job;
}
