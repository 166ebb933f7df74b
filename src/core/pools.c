/* Giving a pool to a factory, and taking it away again. */
#include "core/pool.h"

#include <string.h>

static char *methods_of(core_pool *pool) {
    return (char *)pool + offsetof(core_pool, impl) + sizeof pool->impl;
}

static bool has_methods(core_pool *pool, const vf_impl *impl) {
    return memcmp(methods_of(pool), impl + 1, pool->impl_size - sizeof *impl) == 0;
}

static bool can_stand_in(core_pool *older, const core_pool *pool) {
    return older->is_shared && older->line == pool->line && older->impl_size == pool->impl_size &&
           older->object_size == pool->object_size && older->destroy == pool->destroy &&
           strcmp(older->impl.owner.type, pool->impl.owner.type) == 0 &&
           has_methods(older, &pool->impl);
}

/* Returns the pool, or the older one that is shared in its place. Hold the factory's lock. */
static core_pool *join_factory(core_pool *pool) {
    vf_link *pools = &pool->factory->pools;
    for (vf_link *link = pools->next; pool->is_shared && link != pools; link = link->next) {
        core_pool *older = VF_CONTAINER(core_pool, link, link);
        if (can_stand_in(older, pool)) return older;
    }
    vf_list_append(pools, &pool->link);
    return pool;
}

void *vf_detail_pool_new(vf_factory *factory, const vf_detail_pool_kind *kind,
                         const vf_detail_pool_options *options) {
    if (!factory || !options->impl) {
        vf_core_error(VF_ERR_INVALID, "cannot make a pool of %s: %s is null", kind->type,
                      factory ? ".impl" : "the factory");
        return NULL;
    }
    core_pool *pool = vf_pool_obtain(kind);
    if (!pool) {
        vf_core_error(VF_ERR_NO_MEMORY, "cannot make a pool of %s: out of memory", kind->type);
        return NULL;
    }
    /* Another thread may be calling a stale resource, so methods that stay are not written. */
    if (!has_methods(pool, options->impl))
        memcpy(methods_of(pool), options->impl + 1, pool->impl_size - sizeof pool->impl);
    pool->factory = factory;
    pool->object_size = options->object_size;
    pool->destroy = options->destroy;
    pool->is_shared = options->shared;
    pool->names = (vf_table){0};
    vf_list_init(&pool->live);
    vf_list_init(&pool->free);

    vf_lock_acquire(factory->lock);
    core_pool *joined = join_factory(pool);
    vf_lock_release(factory->lock);
    if (joined != pool) vf_pool_set_aside(pool);
    return joined;
}

void vf_pool_retire(core_pool *pool) {
    vf_slots_free(pool);
    vf_factory_release(pool->factory, pool->names.buckets);
    vf_list_remove(&pool->link);
    vf_pool_set_aside(pool);
}
