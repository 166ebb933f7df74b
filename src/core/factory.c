/* A factory's beginning and end, and where its pools come from. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/core.h"

/* ---- Locks ---- */

#define FOUR_LOCKS VF_LOCK_INIT, VF_LOCK_INIT, VF_LOCK_INIT, VF_LOCK_INIT

/* The stride keeps the locks of successive factories out of each other's cache lines. */
enum { FACTORY_LOCKS = 16, LOCK_STRIDE = 5 };

/* The locks are a fixed set, so that a fork can take them all and its child inherits none from
 * another thread. No code holds two of them, or runs a user's code under one. */
static vf_lock core_locks[FACTORY_LOCKS + 1] = {FOUR_LOCKS, FOUR_LOCKS, FOUR_LOCKS, FOUR_LOCKS,
                                                VF_LOCK_INIT};

/* This lock guards the pools that belong to no factory. */
static vf_lock *const global_lock = &core_locks[FACTORY_LOCKS];

/* Factories share locks only when there are many. */
static vf_lock *next_factory_lock(void) {
    static size_t latest;
    vf_lock_acquire(global_lock);
    const size_t index = latest = (latest + LOCK_STRIDE) % FACTORY_LOCKS;
    vf_lock_release(global_lock);
    return &core_locks[index];
}

static void acquire_core_locks(void) {
    for (size_t i = 0; i <= FACTORY_LOCKS; i++) vf_lock_acquire(&core_locks[i]);
}

static void release_core_locks(void) {
    for (size_t i = 0; i <= FACTORY_LOCKS; i++) vf_lock_release(&core_locks[i]);
}

/* A fork takes the locks of later registrations first. Code that holds a lock of its own may call
 * the core, so the core registers as early as it can. */
__attribute__((constructor(101))) static void hold_core_locks_across_fork(void) {
    vf_core_around_fork(acquire_core_locks, release_core_locks);
}

/* ---- Pools that wait for a factory ---- */

/* A pool whose generations have got this far is not used again, so that every pool in use has at
 * least 2^31 of them left. */
#define WORN_OUT (UINT32_C(1) << 31)

/* The list holds one idle pool from each VF_POOL, and the others hang from its `next_alike`. */
static vf_link idle_pools = {&idle_pools, &idle_pools};

/* Every pool is listed here by its vtable's address. The chains only grow, so reading them needs no
 * lock. */
static _Atomic(core_pool *) made_pools[31];

static _Atomic(core_pool *) *chain_for(const void *impl) {
    return &made_pools[(uintptr_t)impl % (sizeof made_pools / sizeof *made_pools)];
}

bool vf_detail_is_pool_impl(const void *address) {
    const core_pool *pool = atomic_load_explicit(chain_for(address), memory_order_acquire);
    while (pool && &pool->impl != address) pool = pool->next_made;
    return pool != NULL;
}

static bool real_is_disposed(vf_resource self) {
    core_slot *slot = NULL;
    return vf_slot_find(NULL, self, &slot) == VF_ERR_DISPOSED;
}

static const char *real_name(vf_resource self) {
    core_slot *slot = NULL;
    if (vf_slot_find(NULL, self, &slot) != VF_OK) return NULL;
    return slot->name ? slot->name->text : NULL;
}

/* The methods are not compared. A library that is loaded again has them at other addresses, and
 * should still find its pools. */
static bool is_alike(const core_pool *pool, const vf_detail_pool_kind *kind, bool is_fake) {
    return pool->line == kind->line && pool->impl_size == kind->impl_size &&
           pool->is_fake == is_fake && pool->is_from_fakes_file == kind->is_in_fakes_file &&
           strcmp(pool->impl.owner.type, kind->type) == 0;
}

static core_pool *unlink_alike(const vf_detail_pool_kind *kind, bool is_fake) {
    VF_LIST_EACH(link, &idle_pools) {
        core_pool *pool = VF_CONTAINER(core_pool, link, link);
        if (!is_alike(pool, kind, is_fake)) continue;
        vf_list_remove(link);
        return pool;
    }
    return NULL;
}

static core_pool *take_idle(const vf_detail_pool_kind *kind, bool is_fake) {
    vf_lock_acquire(global_lock);
    core_pool *found = unlink_alike(kind, is_fake);
    if (found && found->next_alike) vf_list_append(idle_pools.next, &found->next_alike->link);
    vf_lock_release(global_lock);
    return found;
}

static core_pool *make_pool(const vf_detail_pool_kind *kind, const vf_detail_overseer *overseer) {
    const size_t type_offset = offsetof(core_pool, impl) + kind->impl_size,
                 type_size = strlen(kind->type) + 1;
    const size_t size = sizeof(core_pool) + kind->impl_size + type_size;
    char *bytes = overseer ? overseer->allocate_pool(size) : calloc(1, size);
    if (!bytes) return NULL;
    memcpy(bytes + type_offset, kind->type, type_size);

    core_pool *pool = (void *)bytes;
    pool->line = kind->line;
    pool->is_fake = overseer != NULL;
    pool->is_from_fakes_file = kind->is_in_fakes_file;
    pool->impl_size = kind->impl_size;
    pool->impl = (vf_impl){
        .dispose = vf_pool_dispose,
        .is_disposed = real_is_disposed,
        .name = real_name,
        .owner = {.home = &pool->impl, .type = bytes + type_offset, .sort = VF_PROVIDER_POOL},
    };
    vf_lock_acquire(global_lock);
    pool->next_made = atomic_load_explicit(chain_for(&pool->impl), memory_order_relaxed);
    atomic_store_explicit(chain_for(&pool->impl), pool, memory_order_release);
    vf_lock_release(global_lock);
    return pool;
}

static void set_pool_aside(core_pool *pool) {
    pool->factory = NULL;
    vf_lock_acquire(global_lock);
    if (pool->last_generation >= WORN_OUT) pool->line = 0; /* No VF_POOL will ask for it. */
    const vf_detail_pool_kind kind = {pool->impl.owner.type, pool->impl_size, pool->line,
                                      pool->is_from_fakes_file};
    pool->next_alike = unlink_alike(&kind, pool->is_fake);
    vf_list_append(idle_pools.next, &pool->link);
    vf_lock_release(global_lock);
}

/* Without this, unloading a library that holds the core would leak its idle pools. The priority
 * makes it run after the library's own destructors, which may free factories. */
__attribute__((destructor(101))) static void free_idle_pools(void) {
    vf_lock_acquire(global_lock);
    for (size_t i = 0; i < sizeof made_pools / sizeof *made_pools; i++)
        atomic_store(&made_pools[i], NULL);
    for (vf_link *link = idle_pools.next; link != &idle_pools;) {
        core_pool *pool = VF_CONTAINER(core_pool, link, link);
        link = link->next;
        for (core_pool *next; pool; pool = next) {
            next = pool->next_alike;
            free(pool);
        }
    }
    vf_list_init(&idle_pools);
    vf_lock_release(global_lock);
}

/* ---- Giving a pool to a factory ---- */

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
    core_pool *pool = take_idle(kind, factory->overseer != NULL);
    if (!pool) pool = make_pool(kind, factory->overseer);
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
    if (joined != pool) set_pool_aside(pool);
    return joined;
}

static void retire_pool(core_pool *pool) {
    vf_pool_clear(pool);
    vf_list_remove(&pool->link);
    set_pool_aside(pool);
}

/* ---- The factory ---- */

vf_factory *vf_factory_new(const vf_factory_options *options) {
    vf_factory initial = {.lock = next_factory_lock()};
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

void vf_detail_oversee(vf_factory *factory, const vf_detail_overseer *overseer) {
    factory->overseer = overseer;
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
    if (factory->overseer) factory->overseer->ending(factory->options.context);
    while (dispose_survivors(factory)) continue;
    while (!vf_list_is_empty(&factory->pools))
        retire_pool(VF_CONTAINER(core_pool, link, factory->pools.next));
    vf_factory_release(factory, factory);
    return survivors;
}
