/* From a handle to its slot: the one place where fakes and stale handles are refused. */
#include "core/pool.h"

typedef struct {
    unsigned segment;
    uint32_t offset;
} page_position;

static page_position position_of(uint32_t slot_index) {
    const uint32_t page_number = slot_index / PAGE_SLOTS + 1;
    const unsigned segment = 31U - (unsigned)__builtin_clz(page_number);
    return (page_position){segment, page_number - (UINT32_C(1) << segment)};
}

core_slot *vf_slot_at(const core_pool *pool, uint32_t number) {
    const page_position at = position_of(number - 1);
    return &pool->segments[at.segment][at.offset]->slots[(number - 1) % PAGE_SLOTS];
}

/* Inlined by link-time optimisation, this draws false warnings that a fake is no pool. */
__attribute__((noinline)) vf_status vf_slot_find(const vf_factory *factory, vf_resource resource,
                                                 core_slot **slot) {
    if (!resource.impl) return VF_ERR_INVALID;
    if (vf_provider_sort_of(resource.impl) != VF_PROVIDER_POOL) return VF_ERR_FAKE;

    const core_pool *pool = (const void *)((const char *)resource.impl - offsetof(core_pool, impl));
    const uint32_t generation = (uint32_t)(resource.handle >> 32),
                   number = (uint32_t)resource.handle;
    if (generation < atomic_load_explicit(&pool->first_generation, memory_order_acquire))
        return VF_ERR_DISPOSED;
    if (number - 1 >= atomic_load_explicit(&pool->slot_count, memory_order_acquire))
        return VF_ERR_FAKE;

    core_slot *found = vf_slot_at(pool, number);
    /* Another thread may dispose it meanwhile, so the generation is read on both sides. */
    const uint32_t before = atomic_load_explicit(&found->generation, memory_order_acquire);
    const bool live = atomic_load_explicit(&found->live, memory_order_acquire);
    if (generation < atomic_load_explicit(&found->generation, memory_order_acquire))
        return VF_ERR_DISPOSED;
    /* create_custom can put the pool's vtable beside a handle that the pool never gave out. */
    if (generation > before || !live) return VF_ERR_FAKE;
    if (factory && pool->factory != factory) return VF_ERR_FOREIGN;
    *slot = found;
    return VF_OK;
}

static void add_page(core_pool *pool, core_page *page, uint32_t slot_count) {
    const uint32_t generation = atomic_load(&pool->first_generation);
    page->pool = pool;
    page->first_number = slot_count + 1;
    for (unsigned place = 0; place < PAGE_SLOTS; place++) {
        page->slots[place] = (core_slot){.generation = generation, .place = (uint8_t)place};
        vf_list_append(&pool->free, &page->slots[place].link);
    }
    const page_position at = position_of(slot_count);
    pool->segments[at.segment][at.offset] = page;
    atomic_store_explicit(&pool->slot_count, slot_count + PAGE_SLOTS, memory_order_release);
}

vf_status vf_slots_grow(core_pool *pool) {
    vf_factory *factory = pool->factory;
    const uint32_t slot_count = atomic_load(&pool->slot_count);
    const page_position at = position_of(slot_count);
    if (at.segment == SEGMENT_COUNT) return VF_ERR_NO_MEMORY;

    core_page **segment = NULL;
    if (at.offset == 0) {
        segment = vf_factory_allocate(factory, sizeof(core_page *) << at.segment);
        if (!segment) return VF_ERR_NO_MEMORY;
    }
    core_page *page = vf_factory_allocate(factory, sizeof *page);
    const vf_status status = page ? VF_OK : VF_ERR_NO_MEMORY;

    vf_lock_acquire(factory->lock);
    const bool wanted = page && slot_count == atomic_load(&pool->slot_count);
    if (wanted) {
        if (segment) pool->segments[at.segment] = segment;
        add_page(pool, page, slot_count);
    }
    vf_lock_release(factory->lock);

    if (!wanted) {
        vf_factory_release(factory, page);
        vf_factory_release(factory, segment);
    }
    return status;
}

void vf_slots_free(core_pool *pool) {
    atomic_store(&pool->first_generation, pool->last_generation);
    uint32_t count = atomic_load(&pool->slot_count);
    atomic_store(&pool->slot_count, 0);
    for (; count > 0; count -= PAGE_SLOTS) {
        const page_position at = position_of(count - 1);
        vf_factory_release(pool->factory, pool->segments[at.segment][at.offset]);
        if (at.offset == 0) vf_factory_release(pool->factory, pool->segments[at.segment]);
    }
}
