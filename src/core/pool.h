/* The factory's insides, shared by its source files. */
#ifndef VFAKE_CORE_POOL_H
#define VFAKE_CORE_POOL_H

#include <vfake/factory.h>

#include <stdatomic.h>
#include <stdlib.h>

#include "core/platform.h"
#include <vfake/containers/list.h>
#include <vfake/containers/table.h>

/* Keeps a refusal, with its buffers, out of the way of the calls that succeed. */
#define VF_COLD __attribute__((cold, noinline))

typedef struct vf_pool vf_pool;
typedef struct vf_edge vf_edge;

/* One for each distinct name in a pool, however many resources have it. */
typedef struct vf_name {
    vf_entry entry;
    uint32_t holders;
    uint32_t numbers; /* the holders' slot numbers XORed: with one holder, its number */
    char text[];
} vf_name;

typedef enum vf_edge_end { VF_USER, VF_USED } vf_edge_end;

/* A handle is a slot's number, from 1, with the slot's generation in the upper half. */
typedef struct vf_slot {
    _Atomic uint32_t generation; /* a free slot holds one that no handle has yet */
    uint8_t place;               /* in its page */
    atomic_bool live;
    bool on_teardown_stack;
    void *object;
    vf_link link;      /* in the pool's live or free slots */
    vf_edge *edges[2]; /* by the end of the edge that this slot is */
    union {
        vf_name *name;         /* while live */
        const char *destroyer; /* while `destroy` runs: tells the thread that runs it */
    };
    union {
        const char *site;
        struct vf_slot *beneath; /* on the teardown stack, by when every site has been reported */
    };
} vf_slot;

struct vf_edge {
    struct {
        vf_slot *slot;
        vf_edge *next, **back;
    } ends[2];
};

enum { VF_PAGE_SLOTS = 64, VF_SEGMENTS = 26 };

typedef struct vf_page {
    vf_pool *pool;
    uint32_t first_number;
    vf_slot slots[VF_PAGE_SLOTS];
} vf_page;

/* Stale resources point into a pool, so it is never freed: it waits for a later factory that wants
 * the same vtable, and its generations carry on from where they stopped. */
struct vf_pool {
    _Atomic uint32_t first_generation; /* older handles are from a freed factory */
    _Atomic uint32_t slot_count;
    uint32_t last_generation;
    vf_factory *factory;
    /* Segment n has 2^n pages. Nothing moves, so reads need no lock. */
    vf_page **segments[VF_SEGMENTS];
    vf_link live, free;
    size_t live_count;
    vf_table names;
    size_t object_size;
    void (*destroy)(void *object);
    vf_link link;        /* in its factory's pools, or among the idle ones */
    vf_pool *next_alike; /* while idle */
    vf_pool *next_made;  /* among the pools whose addresses hash alike */
    size_t impl_size;
    vf_impl impl; /* the methods follow, then the type's name */
};

struct vf_factory {
    vf_lock lock;
    vf_link pools;
    vf_factory_options options;
    bool reporting; /* on_survivor is running */
};

static inline void *vf_factory_allocate(const vf_factory *factory, size_t size) {
    const vf_allocator allocator = factory->options.allocator;
    return allocator.impl ? vf_allocator_allocate(allocator, size) : malloc(size);
}

static inline void vf_factory_release(const vf_factory *factory, void *block) {
    if (!block) return;
    const vf_allocator allocator = factory->options.allocator;
    if (allocator.impl)
        vf_allocator_free(allocator, block);
    else
        free(block);
}

/* ---- slots.c ---- */

static inline vf_page *vf_slot_page(vf_slot *slot) {
    return VF_CONTAINER(vf_page, slots, slot - slot->place);
}

static inline uint32_t vf_slot_number(vf_slot *slot) {
    return vf_slot_page(slot)->first_number + slot->place;
}

static inline vf_resource vf_slot_resource(vf_slot *slot) {
    const vf_handle generation = atomic_load_explicit(&slot->generation, memory_order_relaxed);
    return (vf_resource){generation << 32 | vf_slot_number(slot), &vf_slot_page(slot)->pool->impl};
}

static inline bool vf_slot_is_live(const vf_slot *slot) {
    return atomic_load_explicit(&slot->live, memory_order_relaxed);
}

vf_slot *vf_slot_at(const vf_pool *pool, uint32_t number);

/* The one way from a resource to its slot. With a NULL factory, any factory's will do. It takes no
 * lock and calls no provider; under the factory's lock, its answer holds until the release. */
vf_status vf_slot_find(const vf_factory *factory, vf_resource resource, vf_slot **slot);

/* Adds a page of free slots, unless another thread does first. Hold no lock. */
vf_status vf_slots_grow(vf_pool *pool);

/* Frees the pages of a pool with no live slot, and outdates all of its handles. */
void vf_slots_free(vf_pool *pool);

/* ---- accept.c ---- */

/* Sets the sentence for a status of vf_slot_find. It calls the provider: hold no lock. */
VF_COLD vf_status vf_refuse(vf_status status, const char *action, vf_resource resource);

/* ---- directory.c ---- */

/* These two allocate: hold no lock. */
vf_name *vf_name_new(const vf_factory *factory, const char *text);
vf_status vf_names_grow(vf_pool *pool);

/* These two return the name if the pool doesn't keep it, for the caller to release. */
vf_name *vf_name_attach(vf_pool *pool, vf_slot *slot, vf_name *name);
vf_name *vf_name_detach(vf_pool *pool, vf_slot *slot);

/* ---- edges.c ---- */

void vf_edge_attach(vf_edge *edge, vf_slot *user, vf_slot *used);

/* Unlinks an edge and pushes it on `spare`, for vf_edges_release once the lock is released. */
void vf_edge_detach(vf_edge *edge, vf_edge **spare);
void vf_edges_release(const vf_factory *factory, vf_edge *spare);

/* A stack of `count` unattached edges, linked as spare ones are. */
bool vf_edges_allocate(const vf_factory *factory, size_t count, vf_edge **spare);
vf_edge *vf_edges_pop(vf_edge **spare);

/* ---- dispose.c ---- */

vf_status vf_pool_dispose(vf_resource self);

/* ---- pools.c ---- */

/* Takes an empty pool from its factory. */
void vf_pool_retire(vf_pool *pool);

#endif
