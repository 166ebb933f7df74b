/* Where pools come from, and where they wait once their factory is freed. */
#include "core/pool.h"

#include <stdlib.h>
#include <string.h>

#include "core/locks.h"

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
static bool is_alike(const core_pool *pool, const vf_detail_pool_kind *kind) {
    return pool->line == kind->line && pool->impl_size == kind->impl_size &&
           strcmp(pool->impl.owner.type, kind->type) == 0;
}

static core_pool *unlink_alike(const vf_detail_pool_kind *kind) {
    VF_LIST_EACH(link, &idle_pools) {
        core_pool *pool = VF_CONTAINER(core_pool, link, link);
        if (!is_alike(pool, kind)) continue;
        vf_list_remove(link);
        return pool;
    }
    return NULL;
}

static core_pool *take_idle(const vf_detail_pool_kind *kind) {
    vf_lock_acquire(vf_global_lock());
    core_pool *found = unlink_alike(kind);
    if (found && found->next_alike) vf_list_append(idle_pools.next, &found->next_alike->link);
    vf_lock_release(vf_global_lock());
    return found;
}

static core_pool *make_pool(const vf_detail_pool_kind *kind) {
    const size_t type_offset = offsetof(core_pool, impl) + kind->impl_size,
                 type_size = strlen(kind->type) + 1;
    char *bytes = calloc(1, sizeof(core_pool) + kind->impl_size + type_size);
    if (!bytes) return NULL;
    memcpy(bytes + type_offset, kind->type, type_size);

    core_pool *pool = (void *)bytes;
    pool->line = kind->line;
    pool->impl_size = kind->impl_size;
    pool->impl = (vf_impl){
        .dispose = vf_pool_dispose,
        .is_disposed = real_is_disposed,
        .name = real_name,
        .owner = {.home = &pool->impl, .type = bytes + type_offset, .sort = VF_PROVIDER_POOL},
    };
    vf_lock_acquire(vf_global_lock());
    pool->next_made = atomic_load_explicit(chain_for(&pool->impl), memory_order_relaxed);
    atomic_store_explicit(chain_for(&pool->impl), pool, memory_order_release);
    vf_lock_release(vf_global_lock());
    return pool;
}

core_pool *vf_pool_obtain(const vf_detail_pool_kind *kind) {
    core_pool *pool = take_idle(kind);
    return pool ? pool : make_pool(kind);
}

void vf_pool_set_aside(core_pool *pool) {
    pool->factory = NULL;
    vf_lock_acquire(vf_global_lock());
    if (pool->last_generation >= WORN_OUT) pool->line = 0; /* No VF_POOL will ask for it. */
    pool->next_alike =
        unlink_alike(&(vf_detail_pool_kind){pool->impl.owner.type, pool->impl_size, pool->line});
    vf_list_append(idle_pools.next, &pool->link);
    vf_lock_release(vf_global_lock());
}

/* Without this, unloading a library that holds the core would leak its idle pools. The priority
 * makes it run after the library's own destructors, which may free factories. */
__attribute__((destructor(101))) static void free_idle_pools(void) {
    vf_lock_acquire(vf_global_lock());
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
    vf_lock_release(vf_global_lock());
}
