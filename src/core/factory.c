/* A factory's beginning and end. */
#include "core/pool.h"

#include <stdio.h>

#include "core/describe.h"

vf_factory *vf_factory_new(const vf_factory_options *options) {
    vf_factory initial = {.lock = VF_LOCK_INIT};
    if (options) initial.options = *options;
    vf_factory *factory = vf_factory_allocate(&initial, sizeof *factory);
    if (!factory) {
        vf_error(VF_ERR_NO_MEMORY, "cannot make a factory: out of memory");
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

static void report(const vf_factory *factory, vf_slot *slot) {
    const vf_resource resource = vf_slot_resource(slot);
    const vf_survivor survivor = {.resource = resource,
                                  .type = resource.impl->owner.type,
                                  .name = slot->name ? slot->name->text : "",
                                  .created_at = slot->site};
    factory->options.on_survivor(&survivor, factory->options.context);
}

static void push(vf_link *stack, vf_slot *slot) {
    vf_list_remove(&slot->link);
    vf_list_append(stack, &slot->link);
    slot->on_teardown_stack = true;
}

/* Depth first towards the users. The stack is made of the slots' own links: it needs no memory, and
 * a slot that a callback disposes leaves it. */
static void dispose_with_users(const vf_factory *factory, vf_slot *first) {
    vf_link stack;
    vf_list_init(&stack);
    push(&stack, first);
    while (!vf_list_is_empty(&stack)) {
        vf_slot *slot = VF_CONTAINER(vf_slot, link, stack.previous);
        vf_edge *edge = slot->edges[VF_USED];
        if (!edge) {
            vf_pool_dispose(vf_slot_resource(slot));
        } else if (!edge->ends[VF_USER].slot->on_teardown_stack) {
            push(&stack, edge->ends[VF_USER].slot);
        } else {
            vf_edge *cycle = NULL;
            vf_edge_detach(edge, &cycle);
            vf_edges_release(factory, cycle);
        }
    }
}

/* Returns false if there was none. A `destroy` callback may have created more. */
static bool dispose_survivors(vf_factory *factory) {
    bool found = false;
    VF_LIST_EACH(link, &factory->pools) {
        const vf_pool *pool = VF_CONTAINER(vf_pool, link, link);
        for (; !vf_list_is_empty(&pool->live); found = true)
            dispose_with_users(factory, VF_CONTAINER(vf_slot, link, pool->live.previous));
    }
    return found;
}

size_t vf_factory_free(vf_factory *factory) {
    if (!factory) return 0;
    size_t survivors = 0;
    VF_LIST_EACH(pool_link, &factory->pools) {
        vf_pool *pool = VF_CONTAINER(vf_pool, link, pool_link);
        survivors += pool->live_count;
        if (!factory->options.on_survivor) continue;
        VF_LIST_EACH(link, &pool->live) {
            report(factory, VF_CONTAINER(vf_slot, link, link));
        }
    }
    while (dispose_survivors(factory)) continue;
    while (!vf_list_is_empty(&factory->pools))
        vf_pool_retire(VF_CONTAINER(vf_pool, link, factory->pools.next));
    vf_factory_release(factory, factory);
    return survivors;
}
