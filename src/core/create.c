/* Creating a real resource. Its memory is gathered before the lock is taken, so that a refusal
 * changes nothing and the allocator never runs under the lock. */
#include "core/pool.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    void *object;
    vf_name *name;
    vf_edge *edges;
} parts;

typedef struct {
    char text[160];
} action;

static action creating(const vf_pool *pool, const vf_create_options *options) {
    action result;
    const bool named = options->name && *options->name;
    snprintf(result.text, sizeof result.text,
             named ? "cannot create %.48s \"%.64s\"" : "cannot create %.48s%s",
             pool->impl.owner.type, named ? options->name : "");
    return result;
}

static vf_status check_options(const vf_pool *pool, const void *out,
                               const vf_create_options *options) {
    if (!pool || !pool->factory)
        return vf_error(VF_ERR_INVALID, "%s: cannot create a resource: %s", options->site,
                        pool ? "its factory was freed" : "its pool is null; did VF_POOL fail?");
    const vf_copy object = options->object;
    const char *null_part = NULL;
    if (!out) null_part = "the place for the result";
    if (object.size && !object.bytes) null_part = ".object.bytes";
    if (options->uses.count && !options->uses.items) null_part = ".uses.items";
    if (null_part)
        return vf_error(VF_ERR_INVALID, "%s: %s is null", creating(pool, options).text, null_part);
    if (object.bytes && object.size != pool->object_size)
        return vf_error(VF_ERR_INVALID,
                        "%s: .object has %lu bytes, but the pool's object_size is %lu",
                        creating(pool, options).text, (unsigned long)object.size,
                        (unsigned long)pool->object_size);
    return VF_OK;
}

static vf_status check_uses(const vf_factory *factory, vf_uses uses, vf_resource *refused) {
    for (size_t i = 0; i < uses.count; i++) {
        vf_slot *slot = NULL;
        const vf_status status = vf_slot_find(factory, uses.items[i], &slot);
        if (status == VF_OK) continue;
        *refused = uses.items[i];
        return status;
    }
    return VF_OK;
}

static vf_status gather(const vf_pool *pool, const vf_create_options *options, parts *gathered) {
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
static vf_status lock_with_room(vf_pool *pool, bool for_name) {
    for (;;) {
        vf_lock_acquire(&pool->factory->lock);
        const bool needs_slot = vf_list_is_empty(&pool->free);
        if (!needs_slot && !(for_name && vf_table_buckets_wanted(&pool->names))) return VF_OK;
        vf_lock_release(&pool->factory->lock);
        const vf_status status = needs_slot ? vf_slots_grow(pool) : vf_names_grow(pool);
        if (status != VF_OK) return status;
    }
}

/* Takes from `gathered` what the pool keeps. */
static vf_resource occupy(vf_pool *pool, const vf_create_options *options, parts *gathered) {
    vf_slot *slot = VF_CONTAINER(vf_slot, link, pool->free.next);
    vf_list_remove(&slot->link);
    vf_list_append(&pool->live, &slot->link);
    pool->live_count++;

    slot->site = options->site;
    slot->object = gathered->object;
    gathered->object = NULL;
    slot->name = NULL;
    if (gathered->name) gathered->name = vf_name_attach(pool, slot, gathered->name);
    for (size_t i = 0; i < options->uses.count; i++) {
        vf_slot *used = NULL;
        vf_slot_find(pool->factory, options->uses.items[i], &used);
        vf_edge_attach(vf_edges_pop(&gathered->edges), slot, used);
    }
    atomic_store_explicit(&slot->live, true, memory_order_release);
    return vf_slot_resource(slot);
}

vf_status vf_detail_create(void *typed_pool, void *out, const vf_create_options *options) {
    vf_pool *pool = typed_pool;
    vf_status status = check_options(pool, out, options);
    if (status != VF_OK) return status;

    vf_factory *factory = pool->factory;
    vf_resource refused = {0};
    parts gathered = {0};
    status = check_uses(factory, options->uses, &refused);
    if (status == VF_OK) status = gather(pool, options, &gathered);
    if (status == VF_OK) status = lock_with_room(pool, gathered.name != NULL);
    if (status == VF_OK) {
        status = check_uses(factory, options->uses, &refused); /* one may have gone meanwhile */
        if (status == VF_OK) {
            const vf_resource created = occupy(pool, options, &gathered);
            memcpy(out, &created, sizeof created);
        }
        vf_lock_release(&factory->lock);
    }
    vf_factory_release(factory, gathered.object);
    vf_factory_release(factory, gathered.name);
    if (gathered.edges) vf_edges_release(factory, gathered.edges);

    if (status == VF_OK) return VF_OK;
    if (status == VF_ERR_NO_MEMORY)
        return vf_error(status, "%s: out of memory", creating(pool, options).text);
    return vf_refuse(status, creating(pool, options).text, refused);
}
