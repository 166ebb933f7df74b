/* Creating a real resource. Its memory is gathered before the lock is taken, so that a refusal
 * changes nothing and the allocator never runs under the lock. */
#include "core/pool.h"

#include <string.h>

#include "core/describe.h"

typedef struct {
    void *object;
    core_name *name;
    core_edge *edges;
} creation_parts;

COLD static vf_status refuse_creation(vf_status status, const core_pool *pool,
                                      const vf_create_options *options, const char *reason) {
    return vf_core_error(status, "cannot create %s: %s",
                         vf_describe_named(pool->impl.owner.type, options->name).text, reason);
}

COLD static vf_status refuse_use(vf_status status, const core_pool *pool,
                                 const vf_create_options *options, size_t index) {
    char place[48] = "", action[2 * sizeof(vf_description)];
    if (options->uses.count > 1)
        vf_core_format(place, sizeof place, " with .uses[%lu]", (unsigned long)index);
    vf_core_format(action, sizeof action, "cannot create %s%s",
                   vf_describe_named(pool->impl.owner.type, options->name).text, place);
    return vf_refuse(status, action, options->uses.items[index]);
}

static vf_status check_options(const core_pool *pool, const void *out,
                               const vf_create_options *options) {
    if (!pool || !pool->factory)
        return vf_core_error(VF_ERR_INVALID, "%s: cannot create a resource: %s", options->site,
                             pool ? "its factory was freed"
                                  : "its pool is null; did VF_POOL fail?");
    const vf_copy object = options->object;
    const char *fault = NULL;
    if (!out) fault = "the place for the result is null";
    if (object.size && !object.bytes) fault = ".object.bytes is null";
    if (options->uses.count && !options->uses.items) fault = ".uses.items is null";
    if (pool->factory->reporting) fault = "on_survivor must not create";
    if (fault) return refuse_creation(VF_ERR_INVALID, pool, options, fault);
    if (!object.bytes || object.size == pool->object_size) return VF_OK;
    vf_core_error(VF_ERR_INVALID, ".object has %lu bytes, but the pool's object_size is %lu",
                  (unsigned long)object.size, (unsigned long)pool->object_size);
    return refuse_creation(VF_ERR_INVALID, pool, options, vf_last_error());
}

static vf_status check_uses(const vf_factory *factory, vf_uses uses, size_t *refused) {
    for (size_t i = 0; i < uses.count; i++) {
        core_slot *slot = NULL;
        const vf_status status = vf_slot_find(factory, uses.items[i], &slot);
        if (status == VF_OK) continue;
        *refused = i;
        return status;
    }
    return VF_OK;
}

static vf_status gather(const core_pool *pool, const vf_create_options *options,
                        creation_parts *gathered) {
    if (pool->object_size) {
        gathered->object = vf_factory_allocate(pool->factory, pool->object_size);
        if (!gathered->object) return VF_ERR_NO_MEMORY;
        if (options->object.bytes)
            memcpy(gathered->object, options->object.bytes, pool->object_size);
        else
            memset(gathered->object, 0, pool->object_size);
    }
    if (options->name && *options->name) {
        gathered->name = vf_name_new(pool->factory, options->name);
        if (!gathered->name) return VF_ERR_NO_MEMORY;
    }
    if (options->uses.count &&
        !vf_edges_allocate(pool->factory, options->uses.count, &gathered->edges))
        return VF_ERR_NO_MEMORY;
    return VF_OK;
}

/* On VF_OK the lock is held. */
static vf_status lock_with_room(core_pool *pool, bool for_name) {
    for (;;) {
        vf_lock_acquire(pool->factory->lock);
        const bool needs_slot = vf_list_is_empty(&pool->free);
        if (!needs_slot && !(for_name && vf_table_buckets_wanted(&pool->names))) return VF_OK;
        vf_lock_release(pool->factory->lock);
        const vf_status status = needs_slot ? vf_slots_grow(pool) : vf_names_grow(pool);
        if (status != VF_OK) return status;
    }
}

/* Fills a free slot. What the pool keeps is taken out of `gathered`. */
static vf_resource occupy(core_pool *pool, const vf_create_options *options,
                          creation_parts *gathered) {
    core_slot *slot = VF_CONTAINER(core_slot, link, pool->free.next);
    vf_list_remove(&slot->link);
    vf_list_append(&pool->live, &slot->link);
    pool->live_count++;

    slot->site = options->site;
    slot->object = gathered->object;
    gathered->object = NULL;
    slot->name = NULL;
    if (gathered->name) gathered->name = vf_name_attach(pool, slot, gathered->name);
    for (size_t i = 0; i < options->uses.count; i++) {
        core_slot *used = NULL;
        vf_slot_find(pool->factory, options->uses.items[i], &used);
        vf_edge_attach(vf_edges_pop(&gathered->edges), slot, used);
    }
    atomic_store_explicit(&slot->live, true, memory_order_release);
    return vf_slot_resource(slot);
}

vf_status vf_detail_create(void *typed_pool, void *out, const vf_create_options *options) {
    core_pool *pool = typed_pool;
    vf_status status = check_options(pool, out, options);
    if (status != VF_OK) return status;

    vf_factory *factory = pool->factory;
    size_t refused = 0;
    creation_parts gathered = {0};
    status = check_uses(factory, options->uses, &refused);
    if (status == VF_OK) status = gather(pool, options, &gathered);
    if (status == VF_OK) status = lock_with_room(pool, gathered.name != NULL);
    if (status == VF_OK) {
        status = check_uses(factory, options->uses, &refused); /* One may have gone meanwhile. */
        if (status == VF_OK) {
            const vf_resource created = occupy(pool, options, &gathered);
            memcpy(out, &created, sizeof created);
        }
        vf_lock_release(factory->lock);
    }
    vf_factory_release(factory, gathered.object);
    vf_factory_release(factory, gathered.name);
    if (gathered.edges) vf_edges_release(factory, gathered.edges);

    if (status == VF_OK) return VF_OK;
    if (status == VF_ERR_NO_MEMORY) return refuse_creation(status, pool, options, "out of memory");
    return refuse_use(status, pool, options, refused);
}
