/* A plan's beginning, and the check at its end. */
#include <vfake/check/death.h>
#include <vfake/check/lock.h>
#include <vfake/check/scope.h>
#include <vfake/check/text.h>

#include <string.h>

#include "plan.h"
#include "plans.h"

static size_t last_fake_id;

size_t vf_plans_new_id(void) { return ++last_fake_id; }

bool vf_failure_came(void) {
    vf_fakes_lock();
    const bool came = vf_plans.fired > 0;
    vf_fakes_unlock();
    return came;
}

static void report_shortfall(const vf_failure *failure, plan_progress progress) {
    const size_t fired = progress.fired;
    const size_t wanted = failure->times == VF_EVERY_TIME ? 1 : failure->times;
    if (fired >= wanted) return;
    const char *let_by =
        progress.countdown.to_skip
            ? vf_format("    .after lets %zu matching calls by first, and only %zu came\n",
                        failure->after, failure->after - progress.countdown.to_skip)
            : "";
    vf_report_unmet(VF_UNMET_EXPECTATION, failure->site,
                    "the planned failure of \"%s\"%s %s\n"
                    "%s"
                    "    plan it before the code under test runs, and check its options",
                    failure->operation, failure->path ? vf_format(" on \"%s\"", failure->path) : "",
                    fired ? vf_format("came only %zu of %zu times", fired, wanted) : "never came",
                    let_by);
}

/* Teardown runs last first, so each call ends the plan that registered it. */
static void end_newest_plan(void *unused) {
    (void)unused;
    vf_fakes_lock();
    const failure_plan *plan = vf_plans.all.items[--vf_plans.all.count];
    if (plan->progress.is_open) vf_list_remove(&plan->link);
    if (plan->group == &plan->own_group) vf_plan_groups_remove(plan->group);
    if (plan->progress.fired) vf_plans.fired--;
    report_shortfall(&plan->failure, plan->progress);
    if (vf_plans.all.count == 0) {
        vf_heap_free(vf_plans.all.items);
        vf_plans = (plan_register){0};
    }
    vf_fakes_unlock();
}

static failure_plan *record_plan(vf_failure failure) {
    failure.operation = vf_format("%s", failure.operation);
    if (failure.path) failure.path = vf_format("%s", failure.path);
    failure_plan *plan = VF_NEW(
        failure_plan, .failure = failure, .last_id = last_fake_id,
        .progress = {.index = vf_plans.all.count, .countdown = {failure.after, failure.times}});
    VF_PUSH(vf_plans.all, plan);
    vf_at_teardown(end_newest_plan, NULL);
    return plan;
}

/* The bytes are a vf_failure and then its texts. The fake may have existed only in the child, so
 * the plan stays closed here: it can only be found to have fallen short. */
static void record_childs_plan(void *unused, const void *bytes, size_t size) {
    (void)unused, (void)size;
    vf_failure failure = *(const vf_failure *)bytes;
    failure.operation = (const char *)bytes + sizeof failure;
    if (failure.path) failure.path = failure.operation + strlen(failure.operation) + 1;
    vf_fakes_lock();
    record_plan(failure);
    vf_fakes_unlock();
}

void vf_plans_add(size_t fake_id, vf_failure failure) {
    failure_plan *plan = record_plan(failure);
    plan->progress.is_open = true;
    plan->own_group = (plan_group){
        .fake_id = fake_id, .operation = plan->failure.operation, .path = plan->failure.path};
    plan->group = vf_plan_groups_join(&plan->own_group);
    vf_plan_file(plan);
    if (vf_death_depth() == 0) return;
    vf_text entry = {0};
    vf_text_add_bytes(&entry, &failure, sizeof failure);
    vf_text_printf(&entry, "%s%c%s", failure.operation, '\0', failure.path ? failure.path : "");
    vf_death_log(0, record_childs_plan, NULL, entry.items, entry.count + 1);
    vf_text_free(&entry);
}
