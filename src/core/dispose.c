/* Disposing one real resource. */
#include "core/pool.h"

#include <string.h>

#include "core/describe.h"

enum { USERS_NAMED = 4 };

static VF_THREAD_LOCAL char this_thread;

/* Finds the first edge, from this one on, whose user keeps the resource from being disposed. A user
 * whose `destroy` is running on this thread does not, so that callback may dispose what it uses. */
static const core_edge *holding(const core_edge *edge) {
    for (; edge; edge = edge->ends[EDGE_USED].next) {
        const core_slot *user = edge->ends[EDGE_USER].slot;
        if (vf_slot_is_live(user) || user->destroyer != &this_thread) break;
    }
    return edge;
}

static vf_description describe(core_slot *slot) {
    vf_resource resource = vf_slot_resource(slot);
    if (vf_slot_is_live(slot))
        return vf_describe_parts(resource, NULL, slot->name ? slot->name->text : NULL);
    resource.handle -= UINT64_C(1) << 32; /* Its generation rose when its `destroy` began. */
    return vf_describe_parts(resource, NULL, NULL);
}

COLD static vf_status refuse_in_use(core_slot *slot) {
    char users[USERS_NAMED * (sizeof(vf_description) + 2)] = "";
    const core_slot *named[USERS_NAMED];
    size_t count = 0;
    const core_edge *edge = slot->edges[EDGE_USED];
    for (; (edge = holding(edge)); edge = edge->ends[EDGE_USED].next) {
        core_slot *user = edge->ends[EDGE_USER].slot;
        size_t at = 0;
        while (at < count && named[at] != user) at++;
        if (at < count) continue;
        if (count == USERS_NAMED) break;
        const size_t length = strlen(users);
        vf_core_format(users + length, sizeof users - length, "%s%s", count ? ", " : "",
                       describe(user).text);
        named[count++] = user;
    }
    return vf_core_error(VF_ERR_IN_USE,
                         "cannot dispose %s: it is used by %s%s; dispose its users first",
                         describe(slot).text, users, edge ? " and others" : "");
}

/* Ends the handle, and returns the name if it is to be released. */
static core_name *unlist(core_pool *pool, core_slot *slot) {
    const uint32_t generation = atomic_load_explicit(&slot->generation, memory_order_relaxed) + 1;
    atomic_store_explicit(&slot->generation, generation, memory_order_release);
    atomic_store_explicit(&slot->live, false, memory_order_release);
    pool->last_generation = generation > pool->last_generation ? generation : pool->last_generation;
    vf_list_remove(&slot->link);
    pool->live_count--;
    return slot->name ? vf_name_detach(pool, slot) : NULL;
}

static void detach_edges(const core_slot *slot, edge_end end, core_edge **spare) {
    while (slot->edges[end]) vf_edge_detach(slot->edges[end], spare);
}

static inline void vacate(core_pool *pool, core_slot *slot, core_edge **spare) {
    detach_edges(slot, EDGE_USER, spare);
    /* A slot that has run out of generations is never used again, nor one that teardown holds. */
    if (!slot->on_teardown_stack &&
        atomic_load_explicit(&slot->generation, memory_order_relaxed) < UINT32_MAX)
        vf_list_append(pool->free.next, &slot->link);
}

vf_status vf_pool_dispose(vf_resource self) {
    core_slot *slot = NULL;
    vf_status status = vf_slot_find(NULL, self, &slot);
    if (status != VF_OK) return vf_refuse(status, "cannot dispose", self);
    core_pool *pool = vf_slot_page(slot)->pool;
    vf_factory *factory = pool->factory;
    if (factory->reporting)
        return vf_core_error(VF_ERR_INVALID,
                             "on_survivor must not dispose %s: vf_factory_free will",
                             describe(slot).text);

    vf_lock_acquire(factory->lock);
    if (vf_slot_resource(slot).handle != self.handle) { /* Another thread disposed it first. */
        vf_lock_release(factory->lock);
        return vf_refuse(VF_ERR_DISPOSED, "cannot dispose", self);
    }
    if (holding(slot->edges[EDGE_USED])) {
        status = refuse_in_use(slot);
        vf_lock_release(factory->lock);
        return status;
    }
    void *object = slot->object;
    core_edge *spare = NULL;
    core_name *name = unlist(pool, slot);
    detach_edges(slot, EDGE_USED, &spare);
    const bool destroy_needs_uses = pool->destroy && slot->edges[EDGE_USER];
    if (destroy_needs_uses)
        slot->destroyer = &this_thread;
    else
        vacate(pool, slot, &spare);
    vf_lock_release(factory->lock);

    if (pool->destroy) pool->destroy(object);
    if (destroy_needs_uses) {
        vf_lock_acquire(factory->lock);
        vacate(pool, slot, &spare);
        vf_lock_release(factory->lock);
    }
    vf_factory_release(factory, object);
    vf_factory_release(factory, name);
    if (spare) vf_edges_release(factory, spare);
    return VF_OK;
}
