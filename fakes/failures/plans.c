/* Counting calls against the plans. */
#include "plans.h"

#include <vfake/check/death.h>
#include <vfake/check/lock.h>

#include <string.h>

#include "plan.h"

plan_register vf_plans;

bool vf_names_operation(const char *name, const vf_operation *operation) {
    const char *dot = strrchr(operation->label, '.');
    return strcmp(name, "*") == 0 || strcmp(name, operation->label) == 0 ||
           (dot && strcmp(name, dot + 1) == 0);
}

static failure_plan *plan_at(vf_link *link) { return VF_CONTAINER(failure_plan, link, link); }

void vf_plan_file(failure_plan *plan) {
    vf_link *list = plan->progress.countdown.to_skip ? &plan->group->waiting : &plan->group->due;
    vf_link *before = list;
    while (before->previous != list &&
           plan_at(before->previous)->progress.index > plan->progress.index)
        before = before->previous;
    vf_list_append(before, &plan->link);
}

static void set_progress(void *unused, const void *bytes, size_t size) {
    const plan_progress *next = bytes;
    vf_fakes_lock();
    failure_plan *plan = vf_plans.all.items[next->index];
    const plan_progress last = plan->progress;
    const bool falls_due = last.countdown.to_skip > 0 && next->countdown.to_skip == 0;
    plan->progress = *next;
    plan->progress.is_open &= last.is_open;
    if (last.is_open && (falls_due || !next->is_open)) vf_list_remove(&plan->link);
    if (plan->progress.is_open && falls_due) vf_plan_file(plan);
    if (next->fired && !last.fired) vf_plans.fired++;
    vf_death_log(0, set_progress, unused, bytes, size);
    vf_fakes_unlock();
}

/* Counts the call for the plans on that path, and lowers *due to the oldest that was due. */
static void meet_plans_on(size_t fake_id, const vf_operation *operation, const char *path,
                          size_t *due) {
    for (plan_group *group = NULL; (group = vf_plan_groups_next(fake_id, path, group));) {
        if (!vf_names_operation(group->operation, operation)) continue;
        if (!vf_list_is_empty(&group->due) && plan_at(group->due.next)->progress.index < *due)
            *due = plan_at(group->due.next)->progress.index;
        for (vf_link *link = group->waiting.next; link != &group->waiting;) {
            plan_progress next = plan_at(link)->progress;
            link = link->next;
            vf_countdown_skip(&next.countdown);
            set_progress(NULL, &next, sizeof next);
        }
    }
}

int vf_plans_meet_call(size_t fake_id, const vf_operation *operation, const char *path,
                       const char *other_path) {
    size_t due = SIZE_MAX;
    meet_plans_on(fake_id, operation, NULL, &due);
    if (path) meet_plans_on(fake_id, operation, path, &due);
    if (other_path && !(path && strcmp(path, other_path) == 0))
        meet_plans_on(fake_id, operation, other_path, &due);
    if (due == SIZE_MAX) return 0;
    const failure_plan *plan = vf_plans.all.items[due];
    plan_progress next = plan->progress;
    vf_countdown_use(&next.countdown);
    next.fired++;
    next.is_open = next.countdown.left > 0;
    set_progress(NULL, &next, sizeof next);
    return plan->failure.error ? plan->failure.error : operation->error;
}

/* Ids are given out in order, so no plan of this fake is older than one that saw a lower last id.
 */
void vf_plans_close(size_t fake_id) {
    for (size_t i = vf_plans.all.count; i > 0 && vf_plans.all.items[i - 1]->last_id >= fake_id;
         i--) {
        plan_progress next = vf_plans.all.items[i - 1]->progress;
        if (!next.is_open || vf_plans.all.items[i - 1]->group->fake_id != fake_id) continue;
        next.is_open = false;
        set_progress(NULL, &next, sizeof next);
    }
}
