/* One planned failure. Hold the fakes' lock. */
#ifndef VFAKE_FAKES_PLAN_H
#define VFAKE_FAKES_PLAN_H

#include <vfake/fakes/failure.h>

#include "plan_groups.h"

typedef struct {
    size_t index; /* in vf_plans.all, which is how a death test's child names a plan */
    vf_countdown countdown;
    size_t fired;
    bool is_open;
} plan_progress;

typedef struct {
    vf_link link; /* in one of its group's lists, while it is open */
    vf_failure failure;
    plan_progress progress;
    size_t last_id; /* the latest id that any fake had when the plan was made */
    plan_group *group;
    plan_group own_group; /* A group lives in its oldest plan, which is the last to end. */
} failure_plan;

typedef struct {
    VF_ARRAY(failure_plan *) all; /* oldest first */
    size_t fired;                 /* how many of them have come at least once */
} plan_register;

extern plan_register vf_plans;

/* Puts an open plan in the right list of its group. */
void vf_plan_file(failure_plan *plan);

#endif
