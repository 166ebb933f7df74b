/* A sweep: one clean run to learn the fault points, then two runs for each. */
#include <stdlib.h>
#include <string.h>

#include "check/replay.h"
#include "runner/jobs.h"

enum { TRACE_SIZE = VF_BARE_METAL ? 16 << 10 : 64 << 20, PROGRESS_EVERY = 500000000 };

typedef struct {
    const vf_case *test_case;
    const vf_section_path *from;
    char *only; /* This and the trace are in shared memory. */
    char *trace;
    size_t points;
    const vf_sections *sections; /* of the clean run */
    vf_result *result;
    int64_t next_progress;
} sweep;

void vf_sweep_explain(const vf_fault_plan *plan, vf_result *result) {
    vf_text *report = &result->parts[VF_REPORT];
    if (plan->mode == VF_FAULT_SURVEY)
        vf_text_add(report, "sweep: this was the clean run, with no fault injected\n");
    if (plan->mode != VF_FAULT_ONCE && plan->mode != VF_FAULT_ONWARDS) return;
    const bool onwards = plan->mode == VF_FAULT_ONWARDS;
    if (plan->fired)
        vf_text_printf(report, "sweep: point %zu, \"%s\", failing %s\n", plan->target, plan->label,
                       onwards ? "that call and all later ones" : "only that call");
    if (plan->fired || !plan->trace)
        vf_text_printf(&result->parts[VF_REPLAY], "fault=%zu%s,", plan->target, onwards ? "+" : "");
}

static const vf_run *execute(const sweep *self, vf_fault_mode mode, size_t target,
                             vf_result *result) {
    vf_run *run = vf_run_prepare(self->test_case, self->from);
    run->faults = (vf_fault_plan){.mode = mode,
                                  .target = target,
                                  .only = self->only,
                                  .trace = self->trace,
                                  .trace_size = TRACE_SIZE};
    vf_run_execute(run, result);
    return run;
}

static void run_point(size_t job, void *context) {
    static vf_result result;
    const sweep *self = context;
    const vf_run *run =
        execute(self, job % 2 ? VF_FAULT_ONWARDS : VF_FAULT_ONCE, job / 2 + 1, &result);
    const vf_fault_plan *plan = &run->faults;
    result.ends_job = true;
    if (vf_interrupted()) {
        vf_emit(&result);
        return;
    }
    if (!plan->fired && !plan->diverged) {
        vf_result_fail(&result, self->test_case,
                       "the fault points differ from run to run: this run ended after %zu of the "
                       "clean run's %zu\n"
                       "    " VF_SWEEP_ADVICE "\n",
                       plan->reached, self->points);
    }
    if (!vf_sections_cover(self->sections, &run->sections))
        vf_result_fail(&result, self->test_case, VF_SECTIONS_DIFFER);
    vf_emit(&result);
}

/* Keeps the first of the worst results. */
static void receive_point(const vf_result *result, void *context) {
    vf_result *kept = ((sweep *)context)->result;
    if (result->verdict <= kept->verdict) return;
    vf_result_clear(kept);
    kept->verdict = result->verdict;
    kept->used_seed = result->used_seed;
    for (vf_part part = 0; part < VF_PART_COUNT; part++)
        vf_text_add_bytes(&kept->parts[part], result->parts[part].items, result->parts[part].count);
}

static void show_sweep_progress(size_t finished, void *context) {
    sweep *self = context;
    const int64_t now = vf_now();
    if (now < self->next_progress) return;
    self->next_progress = now + PROGRESS_EVERY;
    vf_emit_progress("sweep: %zu of %zu runs", finished, 2 * self->points);
}

static void run_points(sweep *self) {
    vf_result *result = self->result;
    const int64_t started = vf_now() - result->duration;
    self->next_progress = started + PROGRESS_EVERY;
    const size_t runs = 2 * self->points;
    const size_t finished = vf_jobs_run(&(vf_jobs){
        runs, run_point, receive_point, show_sweep_progress, self, .stop_at_failure = true});
    result->duration = vf_now() - started;
    if (result->verdict == VF_FAILED || vf_interrupted()) return;
    if (finished < runs) {
        vf_result_fail(result, self->test_case,
                       "the sweep lost a worker process, and finished %zu of %zu runs\n", finished,
                       runs);
    } else if (result->verdict == VF_PASSED) {
        vf_text_printf(&result->parts[VF_REPORT], "sweep: %zu point%s, %zu runs\n", self->points,
                       self->points == 1 ? "" : "s", runs + 1);
    }
}

static const char *unmatched_pattern(const vf_fault_plan *plan) {
    uint64_t bit = 1;
    for (const char *pattern = plan->only; pattern && *pattern && bit;
         pattern += strlen(pattern) + 1, bit <<= 1)
        if (!(plan->patterns_matched & bit)) return pattern;
    return NULL;
}

static void survey_and_sweep(sweep *self, vf_sections *learned) {
    vf_result *result = self->result;
    self->trace = vf_shared_new(TRACE_SIZE);
    const vf_run *run = execute(self, VF_FAULT_SURVEY, 0, result);
    *learned = run->sections;
    self->sections = learned;
    self->points = run->faults.reached;
    if (result->verdict == VF_PASSED) {
        const char *unmatched = unmatched_pattern(&run->faults);
        if (run->faults.overflowed) {
            vf_result_fail(
                result, self->test_case,
                "%zu fault points are too many: their labels overflow the trace; narrow them "
                "with .faults\n",
                self->points);
        } else if (self->points == 0 || unmatched) {
            vf_result_fail(result, self->test_case,
                           "the sweep reached no fault point%s%s; use a fake that calls vf_fault, "
                           "or a stub with .fault = true\n",
                           unmatched ? " that matches " : "", unmatched ? unmatched : "");
        } else {
            run_points(self);
        }
    }
    vf_shared_free(self->trace, TRACE_SIZE);
}

static void replay(const sweep *self, const char *point, vf_sections *learned) {
    char *end = NULL;
    const size_t target = strtoul(point, &end, 10);
    const vf_run *run = execute(self, *end == '+' ? VF_FAULT_ONWARDS : VF_FAULT_ONCE,
                                target ? target : SIZE_MAX, self->result);
    *learned = run->sections;
    if (run->faults.fired || self->result->verdict != VF_PASSED) return;
    vf_result_fail(self->result, self->test_case,
                   "--replay names no point of this test, whose points are 1 to %zu\n",
                   run->faults.reached);
}

static void split_patterns(const char *patterns, vf_text *out) {
    for (patterns += strspn(patterns, ", "); *patterns; patterns += strspn(patterns, ", ")) {
        const size_t length = strcspn(patterns, ",");
        vf_text_add_bytes(out, patterns, length);
        vf_text_add_bytes(out, "", 1);
        patterns += length;
    }
}

void vf_sweep_run(const vf_case *test_case, const vf_section_path *from, vf_sections *learned,
                  vf_result *result) {
    sweep self = {.test_case = test_case, .from = from, .result = result};
    vf_text only = {0};
    if (test_case->test->faults) split_patterns(test_case->test->faults, &only);
    if (only.count) self.only = memcpy(vf_shared_new(only.count + 1), only.items, only.count);
    size_t length = 0;
    const char *point = vf_replay_find(vf_settings.replay, "fault", &length);
    if (point)
        replay(&self, point, learned);
    else
        survey_and_sweep(&self, learned);
    if (only.count) vf_shared_free(self.only, only.count + 1);
    vf_text_free(&only);
}
