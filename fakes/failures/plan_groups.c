#include "plan_groups.h"

#include <string.h>

static vf_table plan_groups;

static size_t plan_group_hash(size_t fake_id, const char *path) {
    return fake_id + (path ? (size_t)vf_hash_bytes(path, strlen(path)) : 0);
}

plan_group *vf_plan_groups_next(size_t fake_id, const char *path, const plan_group *after) {
    const size_t hash = after ? after->entry.hash : plan_group_hash(fake_id, path);
    for (vf_entry *entry = vf_table_find(&plan_groups, hash, after ? &after->entry : NULL); entry;
         entry = vf_table_find(&plan_groups, hash, entry)) {
        plan_group *group = VF_CONTAINER(plan_group, entry, entry);
        const bool has_path =
            path && group->path ? strcmp(path, group->path) == 0 : path == group->path;
        if (group->fake_id == fake_id && has_path) return group;
    }
    return NULL;
}

plan_group *vf_plan_groups_join(plan_group *spare) {
    for (plan_group *group = NULL;
         (group = vf_plan_groups_next(spare->fake_id, spare->path, group));)
        if (strcmp(group->operation, spare->operation) == 0) return group;
    vf_list_init(&spare->waiting);
    vf_list_init(&spare->due);
    vf_table_add(&plan_groups, &spare->entry, plan_group_hash(spare->fake_id, spare->path));
    return spare;
}

void vf_plan_groups_remove(const plan_group *group) {
    vf_table_remove(&plan_groups, &group->entry);
    if (plan_groups.count > 0) return;
    vf_heap_free(plan_groups.buckets);
    plan_groups = (vf_table){0};
}
