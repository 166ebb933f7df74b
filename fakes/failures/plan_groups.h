/* Finding the plans that a call concerns without looking at the others. Hold the fakes' lock. */
#ifndef VFAKE_FAKES_PLAN_GROUPS_H
#define VFAKE_FAKES_PLAN_GROUPS_H

#include <vfake/check/containers.h>

/* The open plans of one fake that spell the same operation and path. */
typedef struct {
    vf_entry entry;
    size_t fake_id;
    const char *operation, *path; /* The path may be NULL. */
    vf_link waiting;              /* the plans that still let calls go by */
    vf_link due;                  /* the others, oldest first */
} plan_group;

/* Walks the fake's groups for exactly that path, from NULL to NULL. */
plan_group *vf_plan_groups_next(size_t fake_id, const char *path, const plan_group *after);

/* Returns the group that is like `spare`. If there is none, `spare` becomes that group. */
plan_group *vf_plan_groups_join(plan_group *spare);

void vf_plan_groups_remove(const plan_group *group);

#endif
