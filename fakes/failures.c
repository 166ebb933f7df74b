/* Plans are kept here and not in their fake, since either may outlive the other. */
#include <vfake/check/fault.h>
#include <vfake/check/scope.h>
#include <vfake/fakes/failure.h>

#include <string.h>

#include "check/own.h"
#include "core/list.h"

typedef struct {
    vf_link link; /* in open_plans, or a list of its own once closed */
    size_t fake_id;
    vf_failure failure;
    size_t calls, fired;
} failure_plan;

static vf_lock plans_lock = VF_LOCK_INIT;
static vf_link open_plans = {&open_plans, &open_plans};
static size_t last_fake_id;

static bool names_operation(const char *name, const vf_operation *operation) {
    const char *dot = strrchr(operation->label, '.');
    return strcmp(name, "*") == 0 || strcmp(name, operation->label) == 0 ||
           (dot && strcmp(name, dot + 1) == 0);
}

static bool is_planned_path(const vf_failure *failure, const char *path) {
    return !failure->path || (path && strcmp(failure->path, path) == 0);
}

static void close_plan(failure_plan *plan) {
    vf_list_remove(&plan->link);
    vf_list_init(&plan->link);
}

static int planned_error(size_t fake_id, const vf_operation *operation, const char *path,
                         const char *other_path) {
    failure_plan *due = NULL;
    int error = 0;
    vf_own_lock(&plans_lock);
    VF_LIST_EACH(link, &open_plans) {
        failure_plan *plan = VF_CONTAINER(failure_plan, link, link);
        const vf_failure *failure = &plan->failure;
        if (plan->fake_id != fake_id || !names_operation(failure->operation, operation)) continue;
        if (!is_planned_path(failure, path) && !is_planned_path(failure, other_path)) continue;
        if (++plan->calls > failure->after && !due) due = plan;
    }
    if (due) {
        error = due->failure.error ? due->failure.error : operation->error;
        if (++due->fired == due->failure.times) close_plan(due);
    }
    vf_own_unlock(&plans_lock);
    return error;
}

int vf_failures_check_paths(vf_failures *failures, size_t operation, const char *path,
                            const char *other_path) {
    if (operation >= failures->count) {
        vf_record_failure(NULL,
                          "vf_failures_check of operation %zu, but the fake has %zu; set its "
                          "vf_failures with VF_FAILURES",
                          operation, failures->count);
        return -EINVAL;
    }
    const vf_operation *called = &failures->operations[operation];
    const size_t id = __atomic_load_n(&failures->id, __ATOMIC_RELAXED);
    int error = id ? planned_error(id, called, path, other_path) : 0;
    if (!error && vf_fault(called->label)) error = called->error;
    return error < 0 ? error : -error;
}

int vf_failures_check(vf_failures *failures, size_t operation) {
    return vf_failures_check_paths(failures, operation, NULL, NULL);
}

static void verify_plan(void *context) {
    failure_plan *plan = context;
    vf_own_lock(&plans_lock);
    close_plan(plan);
    vf_own_unlock(&plans_lock);

    const vf_failure *failure = &plan->failure;
    const size_t wanted = failure->times == VF_EVERY_TIME ? 1 : failure->times;
    if (plan->fired >= wanted || vf_test_cut_short() || vf_faulted()) return;
    vf_record_failure(
        failure->site,
        "the planned failure of \"%s\"%s %s\n"
        "    matching calls: %zu, of which .after let the first %zu by\n"
        "    plan it before the code under test runs, and check its options",
        failure->operation, failure->path ? vf_format(" on \"%s\"", failure->path) : "",
        plan->fired ? vf_format("came only %zu of %zu times", plan->fired, wanted) : "never came",
        plan->calls, failure->after < plan->calls ? failure->after : plan->calls);
}

static void require_operation(const vf_failures *failures, const vf_failure *failure) {
    const char *known = "";
    bool is_named = false, is_possible = false;
    vf_own_enter();
    for (size_t i = 0; failure->operation && i < failures->count; i++) {
        if (!names_operation(failure->operation, &failures->operations[i])) continue;
        is_named = true;
        is_possible |= !failure->path || failures->operations[i].has_path;
    }
    vf_own_leave();
    if (is_possible) return;
    const char *site = failure->site ? failure->site : "vf_failures_plan";
    if (is_named)
        vf_panic(VF_ERR_INVALID, "%s: \"%s\" has no path; leave .path out", site,
                 failure->operation);
    for (size_t i = 0; i < failures->count; i++)
        known = vf_format("%s %s", known, failures->operations[i].label);
    vf_panic(VF_ERR_INVALID, "%s: the fake has no operation \"%s\" that can fail; it has:%s", site,
             failure->operation ? failure->operation : "", known);
}

void vf_failures_plan(vf_failures *failures, vf_failure failure) {
    require_operation(failures, &failure);
    failure.operation = vf_format("%s", failure.operation);
    if (failure.path) failure.path = vf_format("%s", failure.path);
    if (failure.times == 0) failure.times = 1;
    failure_plan *plan = VF_NEW(failure_plan, .failure = failure);

    vf_own_lock(&plans_lock);
    if (!failures->id) __atomic_store_n(&failures->id, ++last_fake_id, __ATOMIC_RELAXED);
    plan->fake_id = failures->id;
    vf_list_append(&open_plans, &plan->link);
    vf_own_unlock(&plans_lock);
    vf_at_teardown(verify_plan, plan);
}

void vf_failures_stop(vf_failures *failures) {
    vf_own_lock(&plans_lock);
    __atomic_store_n(&failures->id, 0, __ATOMIC_RELAXED);
    vf_own_unlock(&plans_lock);
}
