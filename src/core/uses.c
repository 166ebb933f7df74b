/* Which resource uses which, and the factory's memory. */
#include <stdlib.h>

#include "core/core.h"

void *vf_factory_allocate(const vf_factory *factory, size_t size) {
    const vf_allocator allocator = factory->options.allocator;
    return allocator.impl ? vf_allocator_allocate(allocator, size) : malloc(size);
}

void vf_factory_release(const vf_factory *factory, void *block) {
    if (!block) return;
    const vf_allocator allocator = factory->options.allocator;
    if (allocator.impl)
        vf_allocator_free(allocator, block);
    else
        free(block);
}

static void push_edge(core_edge *edge, core_edge **spare) {
    edge->ends[EDGE_USER].next = *spare;
    *spare = edge;
}

static core_edge *pop_edge(core_edge **spare) {
    core_edge *edge = *spare;
    *spare = edge->ends[EDGE_USER].next;
    return edge;
}

bool vf_edges_allocate(const vf_factory *factory, size_t count, core_edge **spare) {
    for (size_t i = 0; i < count; i++) {
        core_edge *edge = vf_factory_allocate(factory, sizeof *edge);
        if (!edge) return false;
        push_edge(edge, spare);
    }
    return true;
}

void vf_edges_release(const vf_factory *factory, core_edge *spare) {
    while (spare) vf_factory_release(factory, pop_edge(&spare));
}

static void attach_end(core_edge *edge, edge_end end, core_slot *slot) {
    core_edge *next = slot->edges[end];
    edge->ends[end].slot = slot;
    edge->ends[end].next = next;
    edge->ends[end].back = &slot->edges[end];
    if (next) next->ends[end].back = &edge->ends[end].next;
    slot->edges[end] = edge;
}

static void detach_end(const core_edge *edge, edge_end end) {
    core_edge *next = edge->ends[end].next;
    *edge->ends[end].back = next;
    if (next) next->ends[end].back = edge->ends[end].back;
}

void vf_edge_attach(core_edge **spare, core_slot *user, core_slot *used) {
    core_edge *edge = pop_edge(spare);
    attach_end(edge, EDGE_USER, user);
    attach_end(edge, EDGE_USED, used);
}

void vf_edge_detach(core_edge *edge, core_edge **spare) {
    detach_end(edge, EDGE_USER);
    detach_end(edge, EDGE_USED);
    push_edge(edge, spare);
}

/* Walks both lists in step, so it costs the shorter one: a fan in either direction stays cheap. */
static core_edge *find_edge(const core_slot *user, const core_slot *used) {
    core_edge *out = user->edges[EDGE_USER], *in = used->edges[EDGE_USED];
    for (; out && in; out = out->ends[EDGE_USER].next, in = in->ends[EDGE_USED].next) {
        if (out->ends[EDGE_USED].slot == used) return out;
        if (in->ends[EDGE_USER].slot == user) return in;
    }
    return NULL;
}

/* On VF_OK the lock is held. */
static vf_status lock_pair(vf_factory *factory, const char *action, const vf_resource pair[2],
                           core_slot *slots[2]) {
    if (!factory) {
        vf_core_error(VF_ERR_INVALID, "%s: the factory is null", action);
        return VF_ERR_INVALID;
    }
    vf_lock_acquire(factory->lock);
    for (int end = EDGE_USER; end <= EDGE_USED; end++) {
        const vf_status status = vf_slot_find(factory, pair[end], &slots[end]);
        if (status == VF_OK) continue;
        vf_lock_release(factory->lock);
        vf_refuse(factory, status, action, pair[end]);
        return status;
    }
    return VF_OK;
}

vf_status vf_factory_use(vf_factory *factory, vf_resource user, vf_resource used) {
    static const char action[] = "cannot record a use";
    core_edge *spare = NULL;
    const bool has_memory = factory && vf_edges_allocate(factory, 1, &spare);
    core_slot *slots[2] = {0};
    vf_status status = lock_pair(factory, action, (const vf_resource[]){user, used}, slots);
    if (status == VF_OK) {
        const bool uses_itself = slots[EDGE_USER] == slots[EDGE_USED];
        if (has_memory && !uses_itself) vf_edge_attach(&spare, slots[EDGE_USER], slots[EDGE_USED]);
        vf_lock_release(factory->lock);
        if (uses_itself)
            status = vf_core_error(VF_ERR_INVALID, "%s: %s cannot use itself", action,
                                   vf_resource_description(user).text);
        else if (!has_memory)
            status = vf_core_error(VF_ERR_NO_MEMORY, "%s: out of memory", action);
    }
    vf_edges_release(factory, spare);
    return status;
}

vf_status vf_factory_unuse(vf_factory *factory, vf_resource user, vf_resource used) {
    static const char action[] = "cannot undo a use";
    core_slot *slots[2] = {0};
    const vf_status status = lock_pair(factory, action, (const vf_resource[]){user, used}, slots);
    if (status != VF_OK) return status;
    core_edge *edge = find_edge(slots[EDGE_USER], slots[EDGE_USED]), *spare = NULL;
    if (edge) vf_edge_detach(edge, &spare);
    vf_lock_release(factory->lock);

    if (!spare)
        return vf_core_error(VF_ERR_NOT_FOUND, "%s: %s does not use %s", action,
                             vf_resource_description(user).text,
                             vf_resource_description(used).text);
    vf_edges_release(factory, spare);
    return VF_OK;
}
