#include "plans.h"

#include <vfake/check/death.h>
#include <vfake/check/lock.h>
#include <vfake/check/scope.h>
#include <vfake/check/text.h>

#include <string.h>

typedef struct {
    size_t index; /* in all_plans, which is how a death test's child names a plan */
    vf_countdown countdown;
    size_t calls, fired;
    bool is_open;
} plan_progress;

typedef struct {
    vf_entry entry;
    vf_failure failure;
    plan_progress progress;
} failure_plan;

static VF_ARRAY(failure_plan *) all_plans; /* oldest first */
static vf_table open_plans;                /* The hash is the fake's id. */
static size_t fired_plans;

bool vf_names_operation(const char *name, const vf_operation *operation) {
    const char *dot = strrchr(operation->label, '.');
    return strcmp(name, "*") == 0 || strcmp(name, operation->label) == 0 ||
           (dot && strcmp(name, dot + 1) == 0);
}

static bool is_planned_path(const vf_failure *failure, const char *path) {
    return !failure->path || (path && strcmp(failure->path, path) == 0);
}

static void set_progress(void *unused, const void *bytes, size_t size) {
    const plan_progress *next = bytes;
    vf_fakes_lock();
    failure_plan *plan = all_plans.items[next->index];
    const bool stays_open = plan->progress.is_open && next->is_open;
    if (plan->progress.is_open && !stays_open) vf_table_remove(&open_plans, &plan->entry);
    if (next->fired && !plan->progress.fired) fired_plans++;
    plan->progress = *next;
    plan->progress.is_open = stays_open;
    vf_death_log(0, set_progress, unused, bytes, size);
    vf_fakes_unlock();
}

static failure_plan *next_open_plan(size_t fake_id, const failure_plan *after) {
    vf_entry *entry = vf_table_find(&open_plans, fake_id, after ? &after->entry : NULL);
    return entry ? VF_CONTAINER(failure_plan, entry, entry) : NULL;
}

int vf_plans_meet_call(size_t fake_id, const vf_operation *operation, const char *path,
                       const char *other_path) {
    const failure_plan *due = NULL;
    for (const failure_plan *plan = NULL; (plan = next_open_plan(fake_id, plan));) {
        const vf_failure *failure = &plan->failure;
        if (!vf_names_operation(failure->operation, operation)) continue;
        if (!is_planned_path(failure, path) && !is_planned_path(failure, other_path)) continue;
        plan_progress next = plan->progress;
        if (vf_countdown_is_due(&next.countdown) && (!due || next.index < due->progress.index))
            due = plan;
        vf_countdown_skip(&next.countdown);
        next.calls++;
        set_progress(NULL, &next, sizeof next);
    }
    if (!due) return 0;
    plan_progress next = due->progress;
    vf_countdown_use(&next.countdown);
    next.fired++;
    next.is_open = next.countdown.left > 0;
    set_progress(NULL, &next, sizeof next);
    return due->failure.error ? due->failure.error : operation->error;
}

void vf_plans_close(size_t fake_id) {
    for (const failure_plan *plan; (plan = next_open_plan(fake_id, NULL));) {
        plan_progress next = plan->progress;
        next.is_open = false;
        set_progress(NULL, &next, sizeof next);
    }
}

bool vf_failure_came(void) {
    vf_fakes_lock();
    const bool came = fired_plans > 0;
    vf_fakes_unlock();
    return came;
}

static void report_shortfall(const vf_failure *failure, size_t calls, size_t fired) {
    const size_t wanted = failure->times == VF_EVERY_TIME ? 1 : failure->times;
    if (fired >= wanted) return;
    vf_report_unmet(VF_UNMET_EXPECTATION, failure->site,
                    "the planned failure of \"%s\"%s %s\n"
                    "    matching calls: %zu, of which .after let the first %zu by\n"
                    "    plan it before the code under test runs, and check its options",
                    failure->operation, failure->path ? vf_format(" on \"%s\"", failure->path) : "",
                    fired ? vf_format("came only %zu of %zu times", fired, wanted) : "never came",
                    calls, failure->after < calls ? failure->after : calls);
}

/* Teardown runs last first, so each call ends the plan that registered it. */
static void end_newest_plan(void *unused) {
    (void)unused;
    vf_fakes_lock();
    const failure_plan *plan = all_plans.items[--all_plans.count];
    if (plan->progress.is_open) vf_table_remove(&open_plans, &plan->entry);
    if (plan->progress.fired) fired_plans--;
    report_shortfall(&plan->failure, plan->progress.calls, plan->progress.fired);
    vf_fakes_unlock();
}

static failure_plan *record_plan(vf_failure failure) {
    failure.operation = vf_format("%s", failure.operation);
    if (failure.path) failure.path = vf_format("%s", failure.path);
    failure_plan *plan = VF_NEW(failure_plan, .failure = failure,
                                .progress = {all_plans.count, {failure.after, failure.times}});
    VF_PUSH(all_plans, plan);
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
    vf_table_add(&open_plans, &plan->entry, fake_id);
    if (vf_death_depth() == 0) return;
    vf_text entry = {0};
    vf_text_add_bytes(&entry, &failure, sizeof failure);
    vf_text_printf(&entry, "%s%c%s", failure.operation, '\0', failure.path ? failure.path : "");
    vf_death_log(0, record_childs_plan, NULL, entry.items, entry.count + 1);
    vf_text_free(&entry);
}
