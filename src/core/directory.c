/* Listing a pool's resources, and finding one by name. */
#include "core/pool.h"

#include <string.h>

static core_name *find_name(const core_pool *pool, const char *text, size_t hash) {
    for (vf_entry *entry = NULL; (entry = vf_table_find(&pool->names, hash, entry));) {
        core_name *name = VF_CONTAINER(core_name, entry, entry);
        if (strcmp(name->text, text) == 0) return name;
    }
    return NULL;
}

core_name *vf_name_new(const vf_factory *factory, const char *text) {
    const size_t length = strlen(text);
    core_name *name = vf_factory_allocate(factory, sizeof *name + length + 1);
    if (!name) return NULL;
    *name = (core_name){.entry.hash = (size_t)vf_hash_bytes(text, length)};
    memcpy(name->text, text, length + 1);
    return name;
}

vf_status vf_names_grow(core_pool *pool) {
    vf_factory *factory = pool->factory;
    vf_lock_acquire(factory->lock);
    const size_t wanted = vf_table_buckets_wanted(&pool->names);
    vf_lock_release(factory->lock);
    if (wanted == 0) return VF_OK;

    vf_entry **buckets = vf_factory_allocate(factory, wanted * sizeof(vf_entry *));
    if (!buckets) return VF_ERR_NO_MEMORY;
    vf_lock_acquire(factory->lock);
    if (wanted > pool->names.bucket_count) buckets = vf_table_rehash(&pool->names, buckets, wanted);
    vf_lock_release(factory->lock);
    vf_factory_release(factory, buckets);
    return VF_OK;
}

core_name *vf_name_attach(core_pool *pool, core_slot *slot, core_name *name) {
    core_name *known = find_name(pool, name->text, name->entry.hash);
    if (!known) vf_table_insert(&pool->names, &name->entry, name->entry.hash);
    slot->name = known ? known : name;
    slot->name->holders++;
    slot->name->numbers ^= vf_slot_number(slot);
    return known ? name : NULL;
}

core_name *vf_name_detach(core_pool *pool, core_slot *slot) {
    core_name *name = slot->name;
    name->numbers ^= vf_slot_number(slot);
    if (--name->holders > 0) return NULL;
    vf_table_remove(&pool->names, &name->entry);
    return name;
}

static void store(void *array, size_t index, core_slot *slot) {
    const vf_resource resource = vf_slot_resource(slot);
    memcpy((char *)array + index * sizeof resource, &resource, sizeof resource);
}

size_t vf_detail_list(void *typed_pool, void *array, size_t capacity) {
    core_pool *pool = typed_pool;
    if (!pool || !pool->factory) return 0;
    if (!array && capacity)
        vf_core_panic(
            vf_core_error(VF_ERR_INVALID, "VF_LIST was given a null array with a capacity"));
    size_t stored = 0;
    vf_lock_acquire(pool->factory->lock);
    VF_LIST_EACH(link, &pool->live) {
        if (stored == capacity) break;
        store(array, stored++, VF_CONTAINER(core_slot, link, link));
    }
    const size_t count = pool->live_count;
    vf_lock_release(pool->factory->lock);
    return count;
}

vf_status vf_detail_find(void *typed_pool, const char *name, void *out) {
    core_pool *pool = typed_pool;
    if (!pool || !pool->factory || !name || !out)
        return vf_core_error(VF_ERR_INVALID,
                             "VF_FIND needs a live pool, a name and a place for the result");
    const size_t hash = (size_t)vf_hash_bytes(name, strlen(name));
    vf_lock_acquire(pool->factory->lock);
    const core_name *found = find_name(pool, name, hash);
    const unsigned long holders = found ? found->holders : 0;
    if (holders == 1) store(out, 0, vf_slot_at(pool, found->numbers));
    vf_lock_release(pool->factory->lock);

    const char *type = pool->impl.owner.type;
    if (holders == 0)
        return vf_core_error(VF_ERR_NOT_FOUND, "no live %s is named \"%s\"", type, name);
    if (holders == 1) return VF_OK;
    return vf_core_error(VF_ERR_AMBIGUOUS, "%lu live resources of type %s are named \"%s\"",
                         holders, type, name);
}
