#include "runner/jobs.h"

#include "runner/system.h"

typedef struct {
    const vf_jobs *jobs;
    size_t job;
    bool failed;
} serial_loop;

static serial_loop *innermost, *outermost;

static void deliver(serial_loop *loop, vf_result *result) {
    if (!VF_IN_PROCESS) {
        vf_worker_send(result);
        return;
    }
    result->job = loop->job;
    loop->failed |= result->verdict == VF_FAILED;
    loop->jobs->receive(result, loop->jobs->context);
}

void vf_emit(vf_result *result) { deliver(innermost, result); }

void vf_emit_progress(const char *format, ...) {
    vf_result progress = {.verdict = VF_PROGRESS};
    va_list arguments;
    va_start(arguments, format);
    vf_text_vprintf(&progress.parts[VF_REPORT], format, arguments);
    va_end(arguments);
    deliver(outermost, &progress);
    vf_result_free(&progress);
}

void vf_emit_last_words(vf_result *result) { deliver(outermost, result); }

size_t vf_jobs_run(const vf_jobs *jobs) {
    if (!VF_IN_PROCESS) return vf_workers_run(jobs);

    serial_loop loop = {.jobs = jobs}, *outer = innermost;
    innermost = &loop;
    if (!outer) outermost = &loop;
    const atomic_bool *interrupted = vf_interrupt_flag();
    for (; loop.job < jobs->count && !(loop.failed && jobs->stop_at_failure); loop.job++) {
        jobs->work(loop.job, jobs->context);
        if (*interrupted) break;
        jobs->tick(loop.job + 1, jobs->context);
    }
    innermost = outer;
    if (!outer) outermost = NULL;
    return loop.job;
}
