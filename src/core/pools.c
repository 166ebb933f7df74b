/* A pool's life, which goes on after its factory's. */
#include "core/pool.h"

#include <string.h>

/* A pool whose generations have got this far is not used again, so that every pool in use has at
 * least 2^31 of them left. */
#define WORN_OUT (UINT32_C(1) << 31)

static vf_lock idle_lock = VF_LOCK_INIT;
/* One of each kind, with the rest behind it, so that a search is as long as there are kinds. */
static vf_link idle_pools = {&idle_pools, &idle_pools};

/* Every pool, by its vtable's address. The chains only grow, so reading them needs no lock. */
static _Atomic(vf_pool *) made_pools[31];

static _Atomic(vf_pool *) *chain_for(const void *impl) {
    return &made_pools[(uintptr_t)impl % (sizeof made_pools / sizeof *made_pools)];
}

bool vf_detail_is_pool_impl(const void *address) {
    const vf_pool *pool = atomic_load_explicit(chain_for(address), memory_order_acquire);
    while (pool && &pool->impl != address) pool = pool->next_made;
    return pool != NULL;
}

static bool is_disposed(vf_resource self) {
    vf_slot *slot = NULL;
    return vf_slot_find(NULL, self, &slot) == VF_ERR_DISPOSED;
}

static const char *name(vf_resource self) {
    vf_slot *slot = NULL;
    if (vf_slot_find(NULL, self, &slot) != VF_OK) return NULL;
    return slot->name ? slot->name->text : NULL;
}

static bool fits(const vf_pool *pool, const char *type, const vf_impl *impl, size_t impl_size) {
    return pool->impl_size == impl_size && strcmp(pool->impl.owner.type, type) == 0 &&
           memcmp(&pool->impl + 1, impl + 1, impl_size - sizeof *impl) == 0;
}

static vf_pool *unlink_kind(const char *type, const vf_impl *impl, size_t impl_size) {
    VF_LIST_EACH(link, &idle_pools) {
        vf_pool *pool = VF_CONTAINER(vf_pool, link, link);
        if (!fits(pool, type, impl, impl_size)) continue;
        vf_list_remove(link);
        return pool;
    }
    return NULL;
}

static vf_pool *take_idle(const char *type, const vf_impl *impl, size_t impl_size) {
    vf_lock_acquire(&idle_lock);
    vf_pool *found = unlink_kind(type, impl, impl_size);
    if (found && found->next_alike) vf_list_append(idle_pools.next, &found->next_alike->link);
    vf_lock_release(&idle_lock);
    return found;
}

static vf_pool *make(const char *type, const vf_impl *impl, size_t impl_size) {
    const size_t type_offset = offsetof(vf_pool, impl) + impl_size, type_size = strlen(type) + 1;
    char *bytes = calloc(1, sizeof(vf_pool) + impl_size + type_size);
    if (!bytes) return NULL;
    memcpy(bytes + offsetof(vf_pool, impl), impl, impl_size);
    memcpy(bytes + type_offset, type, type_size);

    vf_pool *pool = (void *)bytes;
    pool->impl_size = impl_size;
    pool->impl = (vf_impl){
        .dispose = vf_pool_dispose,
        .is_disposed = is_disposed,
        .name = name,
        .owner = {.home = &pool->impl, .type = bytes + type_offset, .sort = VF_PROVIDER_POOL},
    };
    vf_lock_acquire(&idle_lock);
    pool->next_made = atomic_load_explicit(chain_for(&pool->impl), memory_order_relaxed);
    atomic_store_explicit(chain_for(&pool->impl), pool, memory_order_release);
    vf_lock_release(&idle_lock);
    return pool;
}

void *vf_detail_pool_new(vf_factory *factory, const char *type, size_t impl_size,
                         const vf_detail_pool_options *options) {
    if (!factory || !options->impl) {
        vf_error(VF_ERR_INVALID, "cannot make a pool of %s: %s is null", type,
                 factory ? ".impl" : "the factory");
        return NULL;
    }
    vf_pool *pool = take_idle(type, options->impl, impl_size);
    if (!pool) pool = make(type, options->impl, impl_size);
    if (!pool) {
        vf_error(VF_ERR_NO_MEMORY, "cannot make a pool of %s: out of memory", type);
        return NULL;
    }
    pool->factory = factory;
    pool->object_size = options->object_size;
    pool->destroy = options->destroy;
    pool->names = (vf_table){0};
    vf_list_init(&pool->live);
    vf_list_init(&pool->free);

    vf_lock_acquire(&factory->lock);
    vf_list_append(&factory->pools, &pool->link);
    vf_lock_release(&factory->lock);
    return pool;
}

void vf_pool_retire(vf_pool *pool) {
    vf_slots_free(pool);
    vf_factory_release(pool->factory, pool->names.buckets);
    vf_list_remove(&pool->link);
    pool->factory = NULL;

    vf_lock_acquire(&idle_lock);
    if (pool->last_generation < WORN_OUT) {
        pool->next_alike = unlink_kind(pool->impl.owner.type, &pool->impl, pool->impl_size);
        vf_list_append(idle_pools.next, &pool->link);
    }
    vf_lock_release(&idle_lock);
}
