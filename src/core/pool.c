/* A resource's life in its pool: it is created, found and disposed. */
#include <string.h>

#include "core/core.h"

/* ---- Slots ---- */

static void add_page(core_pool *pool, core_page *page, uint32_t slot_count) {
    const uint32_t generation = atomic_load(&pool->first_generation);
    page->pool = pool;
    page->first_number = slot_count + 1;
    for (unsigned place = 0; place < PAGE_SLOTS; place++) {
        page->slots[place] = (core_slot){.generation = generation, .place = (uint8_t)place};
        vf_list_append(&pool->free, &page->slots[place].link);
    }
    const page_position at = vf_page_position(slot_count);
    pool->segments[at.segment][at.offset] = page;
    atomic_store_explicit(&pool->slot_count, slot_count + PAGE_SLOTS, memory_order_release);
}

/* Adds a page of free slots, unless another thread does first. Hold no lock. */
static vf_status grow_slots(core_pool *pool) {
    vf_factory *factory = pool->factory;
    const uint32_t slot_count = atomic_load(&pool->slot_count);
    const page_position at = vf_page_position(slot_count);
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

void vf_pool_clear(core_pool *pool) {
    vf_factory_release(pool->factory, pool->names.buckets);
    atomic_store(&pool->first_generation, pool->last_generation);
    uint32_t count = atomic_load(&pool->slot_count);
    atomic_store(&pool->slot_count, 0);
    for (; count > 0; count -= PAGE_SLOTS) {
        const page_position at = vf_page_position(count - 1);
        vf_factory_release(pool->factory, pool->segments[at.segment][at.offset]);
        if (at.offset == 0) vf_factory_release(pool->factory, pool->segments[at.segment]);
    }
}

/* ---- Names ---- */

static core_name *find_name(const core_pool *pool, const char *text, size_t hash) {
    for (vf_entry *entry = NULL; (entry = vf_table_find(&pool->names, hash, entry));) {
        core_name *name = VF_CONTAINER(core_name, entry, entry);
        if (strcmp(name->text, text) == 0) return name;
    }
    return NULL;
}

static core_name *new_name(const vf_factory *factory, const char *text) {
    const size_t length = strlen(text);
    core_name *name = vf_factory_allocate(factory, sizeof *name + length + 1);
    if (!name) return NULL;
    *name = (core_name){.entry.hash = (size_t)vf_hash_bytes(text, length)};
    memcpy(name->text, text, length + 1);
    return name;
}

static vf_status grow_names(core_pool *pool) {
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

/* This and detach_name return the name if the pool doesn't keep it, for the caller to release. */
static core_name *attach_name(core_pool *pool, core_slot *slot, core_name *name) {
    core_name *known = find_name(pool, name->text, name->entry.hash);
    if (!known) vf_table_insert(&pool->names, &name->entry, name->entry.hash);
    slot->name = known ? known : name;
    slot->name->bearers++;
    slot->name->numbers ^= vf_slot_number(slot);
    return known ? name : NULL;
}

static core_name *detach_name(core_pool *pool, core_slot *slot) {
    core_name *name = slot->name;
    name->numbers ^= vf_slot_number(slot);
    if (--name->bearers > 0) return NULL;
    vf_table_remove(&pool->names, &name->entry);
    return name;
}

/* ---- Creating ---- */

/* A resource's memory is gathered before the lock is taken, so that a refusal changes nothing and
 * the allocator never runs under the lock. */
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
    return vf_refuse(pool->factory, status, action, options->uses.items[index]);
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
        gathered->name = new_name(pool->factory, options->name);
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
        const vf_status status = needs_slot ? grow_slots(pool) : grow_names(pool);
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
    if (gathered->name) gathered->name = attach_name(pool, slot, gathered->name);
    for (size_t i = 0; i < options->uses.count; i++) {
        core_slot *used = NULL;
        vf_slot_find(pool->factory, options->uses.items[i], &used);
        vf_edge_attach(&gathered->edges, slot, used);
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
    vf_resource created = {0};
    status = check_uses(factory, options->uses, &refused);
    if (status == VF_OK && factory->overseer &&
        !factory->overseer->may_create(pool->impl.owner.type))
        status = VF_ERR_NO_MEMORY;
    if (status == VF_OK) status = gather(pool, options, &gathered);
    if (status == VF_OK) status = lock_with_room(pool, gathered.name != NULL);
    if (status == VF_OK) {
        status = check_uses(factory, options->uses, &refused); /* One may have gone meanwhile. */
        if (status == VF_OK) {
            created = occupy(pool, options, &gathered);
            memcpy(out, &created, sizeof created);
        }
        vf_lock_release(factory->lock);
    }
    vf_factory_release(factory, gathered.object);
    vf_factory_release(factory, gathered.name);
    if (gathered.edges) vf_edges_release(factory, gathered.edges);

    if (status == VF_OK && factory->overseer)
        factory->overseer->created(factory->options.context, created);
    if (status == VF_OK) return VF_OK;
    if (status == VF_ERR_NO_MEMORY) return refuse_creation(status, pool, options, "out of memory");
    return refuse_use(status, pool, options, refused);
}

/* ---- Listing and finding ---- */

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
    const unsigned long bearers = found ? found->bearers : 0;
    if (bearers == 1) store(out, 0, vf_slot_at(pool, found->numbers));
    vf_lock_release(pool->factory->lock);

    const char *type = pool->impl.owner.type;
    if (bearers == 0)
        return vf_core_error(VF_ERR_NOT_FOUND, "no live %s is named \"%s\"", type, name);
    if (bearers == 1) return VF_OK;
    return vf_core_error(VF_ERR_AMBIGUOUS, "%lu live resources of type %s are named \"%s\"",
                         bearers, type, name);
}

/* ---- Disposing ---- */

enum { USERS_NAMED = 4 };

static VF_THREAD_LOCAL char this_thread;

/* Finds the first edge, from this one on, whose user keeps the resource from being disposed. A user
 * whose `destroy` is running on this thread does not, so that callback may dispose what it uses. */
static const core_edge *next_blocking_use(const core_edge *edge) {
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
    for (; (edge = next_blocking_use(edge)); edge = edge->ends[EDGE_USED].next) {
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
    return slot->name ? detach_name(pool, slot) : NULL;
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
    if (status != VF_OK) return vf_refuse(NULL, status, "cannot dispose", self);
    core_pool *pool = vf_slot_page(slot)->pool;
    vf_factory *factory = pool->factory;
    if (factory->reporting)
        return vf_core_error(VF_ERR_INVALID,
                             "on_survivor must not dispose %s: vf_factory_free will",
                             describe(slot).text);

    vf_lock_acquire(factory->lock);
    if (vf_slot_resource(slot).handle != self.handle) { /* Another thread disposed it first. */
        vf_lock_release(factory->lock);
        return vf_refuse(NULL, VF_ERR_DISPOSED, "cannot dispose", self);
    }
    if (next_blocking_use(slot->edges[EDGE_USED])) {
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

    if (factory->overseer) factory->overseer->disposed(factory->options.context, self);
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
