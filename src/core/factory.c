/* A factory's beginning and end. */
#include "core/pool.h"

#include <stdio.h>

#include "core/describe.h"
#include "core/locks.h"

vf_factory *vf_factory_new(const vf_factory_options *options) {
    vf_factory initial = {.lock = vf_next_factory_lock()};
    if (options) initial.options = *options;
    vf_factory *factory = vf_factory_allocate(&initial, sizeof *factory);
    if (!factory) {
        vf_core_error(VF_ERR_NO_MEMORY, "cannot make a factory: out of memory");
        return NULL;
    }
    *factory = initial;
    vf_list_init(&factory->pools);
    return factory;
}

void vf_print_survivor(const vf_survivor *survivor, void *stream) {
    fprintf(stream ? stream : stderr, "%s: %s was never disposed\n", survivor->created_at,
            vf_describe_parts(survivor->resource, survivor->type, survivor->name).text);
}

static void report(const vf_factory *factory, core_slot *slot) {
    const vf_resource resource = vf_slot_resource(slot);
    const vf_survivor survivor = {.resource = resource,
                                  .type = resource.impl->owner.type,
                                  .name = slot->name ? slot->name->text : "",
                                  .created_at = slot->site};
    factory->options.on_survivor(&survivor, factory->options.context);
}

static core_slot *stacked(core_slot *slot, core_slot *beneath) {
    slot->beneath = beneath;
    slot->on_teardown_stack = true;
    return slot;
}

/* Disposes a resource's users, depth first, and then the resource. The stack is threaded through
 * the slots, so it needs no memory. A callback may dispose a slot that is on the stack. */
static void dispose_with_users(const vf_factory *factory, core_slot *first) {
    for (core_slot *top = stacked(first, NULL); top;) {
        core_edge *edge = top->edges[EDGE_USED];
        if (!edge) {
            if (vf_slot_is_live(top)) vf_pool_dispose(vf_slot_resource(top));
            top = top->beneath;
            continue;
        }
        core_slot *user = edge->ends[EDGE_USER].slot;
        if (vf_slot_is_live(user) && !user->on_teardown_stack) {
            top = stacked(user, top);
        } else { /* This edge closes a cycle, or its user's `destroy` was left by a jump. */
            core_edge *cut = NULL;
            vf_edge_detach(edge, &cut);
            vf_edges_release(factory, cut);
        }
    }
}

/* Returns whether there were any, since their `destroy` callbacks may have created more. */
static bool dispose_survivors(vf_factory *factory) {
    bool found = false;
    VF_LIST_EACH(link, &factory->pools) {
        const core_pool *pool = VF_CONTAINER(core_pool, link, link);
        for (; !vf_list_is_empty(&pool->live); found = true)
            dispose_with_users(factory, VF_CONTAINER(core_slot, link, pool->live.previous));
    }
    return found;
}

size_t vf_factory_free(vf_factory *factory) {
    if (!factory) return 0;
    size_t survivors = 0;
    factory->reporting = true;
    VF_LIST_EACH(pool_link, &factory->pools) {
        core_pool *pool = VF_CONTAINER(core_pool, link, pool_link);
        survivors += pool->live_count;
        if (!factory->options.on_survivor) continue;
        VF_LIST_EACH(link, &pool->live) {
            report(factory, VF_CONTAINER(core_slot, link, link));
        }
    }
    factory->reporting = false;
    while (dispose_survivors(factory)) continue;
    while (!vf_list_is_empty(&factory->pools))
        vf_pool_retire(VF_CONTAINER(core_pool, link, factory->pools.next));
    vf_factory_release(factory, factory);
    return survivors;
}
