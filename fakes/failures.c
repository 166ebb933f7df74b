/* The failures that a test plans for its fakes. Plans are kept here and name their fake by an id,
 * because either a plan or its fake may outlive the other. */
#include <vfake/fakes/failure.h>

#include <string.h>

#include <vfake/check/containers.h>
#include <vfake/check/death.h>
#include <vfake/check/fault.h>
#include <vfake/check/lock.h>
#include <vfake/check/scope.h>
#include <vfake/check/text.h>
#include <vfake/detail/schedule.h>

/* The part of a plan that changes, and that a death test's child sends to its parent. */
typedef struct {
    size_t
        index; /* This is the plan's place in `plans.all`, which is the same in both processes. */
    vf_detail_schedule schedule;
    bool is_open; /* The plan is in `open_plans`, so calls can meet it. */
} plan_progress;

typedef struct {
    vf_link link;
    size_t fake_id;
    vf_failure failure;
    plan_progress progress;
} failure_plan;

/* The fakes' lock guards these. Both lists have the oldest plan first. */
static vf_link open_plans = {&open_plans, &open_plans};
static struct {
    VF_ARRAY(failure_plan *) all;
    size_t came_count; /* This many plans have failed a call. */
    size_t last_fake_id;
} plans;

static void set_plan_progress(void *unused, const void *bytes, size_t size) {
    const plan_progress *next = bytes;
    vf_fakes_lock();
    failure_plan *plan = plans.all.items[next->index];
    if (next->schedule.uses && !plan->progress.schedule.uses) plans.came_count++;
    if (plan->progress.is_open && !next->is_open) vf_list_remove(&plan->link);
    plan->progress.is_open &= next->is_open;
    plan->progress.schedule = next->schedule;
    vf_death_log(0, set_plan_progress, unused, bytes, size);
    vf_fakes_unlock();
}

/* ---- A call on a fake ---- */

static bool names_operation(const char *name, const vf_operation *operation) {
    const char *dot = strrchr(operation->label, '.');
    return strcmp(name, "*") == 0 || strcmp(name, operation->label) == 0 ||
           (dot && strcmp(name, dot + 1) == 0);
}

static bool plan_covers_path(const vf_failure *failure, const char *path) {
    return !failure->path || (path && strcmp(failure->path, path) == 0);
}

/* Every matching plan counts the call towards its `.after`, but only the oldest due plan is used.
 * Gives that plan's failure, or NULL. */
static const vf_failure *meet_plans(size_t fake_id, const vf_operation *called, const char *path,
                                    const char *other_path) {
    const failure_plan *used = NULL;
    for (vf_link *link = open_plans.next; link != &open_plans;) {
        const failure_plan *plan = VF_CONTAINER(failure_plan, link, link);
        const vf_failure *failure = &plan->failure;
        const bool is_due = vf_countdown_is_due(&plan->progress.schedule.countdown);
        link = link->next;
        if (plan->fake_id != fake_id || (is_due && used) ||
            !(plan_covers_path(failure, path) || plan_covers_path(failure, other_path)) ||
            !names_operation(failure->operation, called))
            continue;
        plan_progress next = plan->progress;
        if (is_due) {
            used = plan;
            vf_detail_schedule_use(&next.schedule);
            next.is_open = next.schedule.countdown.left > 0;
        } else {
            vf_countdown_skip(&next.schedule.countdown);
        }
        set_plan_progress(NULL, &next, sizeof next);
    }
    return used ? &used->failure : NULL;
}

/* Gives the failure that this call must have, or NULL. A sweep's has no options. */
static const vf_failure *due_failure(vf_failures *failures, size_t operation, const char *path,
                                     const char *other_path) {
    static const vf_failure unplanned = {0};
    if (operation >= failures->count) {
        vf_record_failure(NULL,
                          "vf_failures_check of operation %zu, but the fake has %zu; set its "
                          "vf_failures with VF_FAILURES",
                          operation, failures->count);
        return &unplanned;
    }
    const vf_operation *called = &failures->operations[operation];
    const vf_failure *due = NULL;
    if (__atomic_load_n(&failures->id, __ATOMIC_RELAXED)) {
        vf_fakes_lock();
        due = meet_plans(failures->id, called, path, other_path);
        vf_fakes_unlock();
    }
    return !due && vf_fault(called->label) ? &unplanned : due;
}

int vf_failures_check_paths(vf_failures *failures, size_t operation, const char *path,
                            const char *other_path) {
    const vf_failure *due = due_failure(failures, operation, path, other_path);
    if (!due) return 0;
    if (operation >= failures->count) return -EINVAL;
    const vf_operation *called = &failures->operations[operation];
    const int error = due->error ? due->error : called->error;
    if (due->result.bytes)
        vf_record_failure(due->site,
                          "\"%s\" fails with an errno, so it cannot give a .result; plan an .error",
                          called->label);
    else if (!error)
        vf_record_failure(due->site,
                          "\"%s\" was to fail, but has no errno; give its vf_operation one, or "
                          "check it with VF_FAILS",
                          called->label);
    return error < 0 ? error : -error;
}

static const char *kind_of_result(bool is_real) {
    return is_real ? "a floating-point number" : "a value";
}

bool vf_detail_fails(vf_failures *failures, size_t operation, void *result, size_t size,
                     bool is_real) {
    const vf_failure *due = due_failure(failures, operation, NULL, NULL);
    if (!due || !(due->error || due->result.bytes)) return due != NULL;
    const char *label = failures->operations[operation].label;
    if (due->error)
        vf_record_failure(due->site,
                          "\"%s\" fails with a result, so it cannot give an .error; plan .result = "
                          "VF_RESULT(value)",
                          label);
    else if (due->result.size != size || due->result.is_real != is_real)
        vf_record_failure(due->site,
                          "\"%s\" gives %s of size %zu, but its planned .result is %s of size %zu; "
                          "cast that to the operation's type",
                          label, kind_of_result(is_real), size, kind_of_result(due->result.is_real),
                          due->result.size);
    else
        memcpy(result, due->result.bytes, size);
    return true;
}

int vf_failures_check(vf_failures *failures, size_t operation) {
    return vf_failures_check_paths(failures, operation, NULL, NULL);
}

/* ---- The end of a plan ---- */

static void report_shortfall(const vf_failure *failure, const vf_detail_schedule *schedule) {
    const char *let_by =
        schedule->countdown.to_skip
            ? vf_format("    .after lets %zu matching calls by first, and only %zu came\n",
                        schedule->after, vf_detail_schedule_passed(schedule))
            : "";
    const char *outcome =
        schedule->uses ? vf_format("came only %zu of %zu times", schedule->uses, schedule->times)
                       : "never came";
    vf_report_unmet(VF_UNMET_EXPECTATION, failure->site,
                    "the planned failure of \"%s\"%s %s\n"
                    "%s"
                    "    plan it before the code under test runs, and check its options",
                    failure->operation, failure->path ? vf_format(" on \"%s\"", failure->path) : "",
                    outcome, let_by);
}

/* Teardown runs in reverse order, so each call ends the plan that registered it. */
static void end_newest_plan(void *unused) {
    (void)unused;
    vf_fakes_lock();
    const failure_plan *plan = plans.all.items[--plans.all.count];
    const vf_detail_schedule *schedule = &plan->progress.schedule;
    if (plan->progress.is_open) vf_list_remove(&plan->link);
    if (schedule->uses) plans.came_count--;
    if (vf_detail_schedule_falls_short(schedule)) report_shortfall(&plan->failure, schedule);
    if (plans.all.count == 0) {
        vf_heap_free(plans.all.items);
        memset(&plans.all, 0, sizeof plans.all);
    }
    vf_fakes_unlock();
}

void vf_failures_stop(vf_failures *failures) {
    vf_fakes_lock();
    for (vf_link *link = open_plans.next; failures->id && link != &open_plans;) {
        const failure_plan *plan = VF_CONTAINER(failure_plan, link, link);
        const plan_progress closed = {plan->progress.index, plan->progress.schedule, false};
        link = link->next;
        if (plan->fake_id == failures->id) set_plan_progress(NULL, &closed, sizeof closed);
    }
    __atomic_store_n(&failures->id, 0, __ATOMIC_RELAXED);
    vf_fakes_unlock();
}

bool vf_failure_came(void) {
    vf_fakes_lock();
    const bool came = plans.came_count > 0;
    vf_fakes_unlock();
    return came;
}

/* ---- Making a plan ---- */

vf_detail_result vf_detail_keep_result(const void *bytes, size_t size, bool is_real) {
    return (vf_detail_result){vf_detail_new(bytes, size, 1), size, is_real};
}

static void require_operation(const vf_failures *failures, const vf_failure *failure) {
    bool is_named = false;
    for (size_t i = 0; failure->operation && i < failures->count; i++) {
        if (!names_operation(failure->operation, &failures->operations[i])) continue;
        if (!failure->path || failures->operations[i].has_path) return;
        is_named = true;
    }
    const char *site = failure->site ? failure->site : "vf_failures_plan", *known = "";
    if (is_named)
        vf_panic(VF_ERR_INVALID, "%s: \"%s\" has no path; leave .path out", site,
                 failure->operation);
    for (size_t i = 0; i < failures->count; i++)
        known = vf_format("%s %s", known, failures->operations[i].label);
    vf_panic(VF_ERR_INVALID, "%s: the fake has no operation \"%s\" that can fail; it has:%s", site,
             failure->operation ? failure->operation : "", known);
}

/* The new plan is closed. */
static failure_plan *record_plan(vf_failure failure) {
    failure.operation = vf_format("%s", failure.operation);
    if (failure.path) failure.path = vf_format("%s", failure.path);
    failure_plan *plan =
        VF_NEW(failure_plan, .failure = failure, .progress.index = plans.all.count,
               .progress.schedule = vf_detail_schedule_of(failure.after, failure.times));
    VF_PUSH(plans.all, plan);
    vf_at_teardown(end_newest_plan, NULL);
    return plan;
}

/* The bytes are a vf_failure and then its texts. The fake may have existed only in the death test's
 * child, so the parent keeps the plan closed, and only checks that it did not fall short. */
static void record_childs_plan(void *unused, const void *bytes, size_t size) {
    (void)unused, (void)size;
    vf_failure failure = *(const vf_failure *)bytes;
    failure.operation = (const char *)bytes + sizeof failure;
    if (failure.path) failure.path = failure.operation + strlen(failure.operation) + 1;
    vf_fakes_lock();
    record_plan(failure);
    vf_fakes_unlock();
}

static void send_plan_to_parent(const vf_failure *failure) {
    vf_text entry = {0};
    vf_text_add_bytes(&entry, failure, sizeof *failure);
    vf_text_printf(&entry, "%s%c%s", failure->operation, '\0', failure->path ? failure->path : "");
    vf_death_log(0, record_childs_plan, NULL, entry.items, entry.count + 1);
    vf_text_free(&entry);
}

void vf_failures_plan(vf_failures *failures, vf_failure failure) {
    require_operation(failures, &failure);
    if (!failure.site && failure.times == 0) failure.times = 1;
    if (failure.times == 0) return;
    vf_fakes_lock();
    if (!failures->id) __atomic_store_n(&failures->id, ++plans.last_fake_id, __ATOMIC_RELAXED);
    failure_plan *plan = record_plan(failure);
    plan->fake_id = failures->id;
    plan->progress.is_open = true;
    vf_list_append(&open_plans, &plan->link);
    if (vf_death_depth() > 0) send_plan_to_parent(&failure);
    vf_fakes_unlock();
}
