/* The factory's insides, shared by its source files. Each file calls only those listed above it. */
#ifndef VFAKE_CORE_POOL_H
#define VFAKE_CORE_POOL_H

#include <vfake/factory.h>

#include <stdatomic.h>

#include "core/error.h"
#include "port/platform.h"
#include <vfake/containers/list.h>
#include <vfake/containers/table.h>

/* This mark keeps a refusal, with its buffers, out of the way of the calls that succeed. */
#define COLD __attribute__((cold, noinline))

typedef struct core_pool core_pool;
typedef struct core_edge core_edge;

/* A pool has one of these for each distinct name, however many resources have it. */
typedef struct core_name {
    vf_entry entry;
    uint32_t holders;
    uint32_t numbers; /* The holders' slot numbers are XORed, which leaves a sole holder's. */
    char text[];
} core_name;

typedef enum edge_end { EDGE_USER, EDGE_USED } edge_end;

/* A handle is a slot's number, from 1, with the slot's generation in the upper half. */
typedef struct core_slot {
    _Atomic uint32_t generation; /* No handle has a free slot's generation yet. */
    uint8_t place;               /* in its page */
    atomic_bool live;
    bool on_teardown_stack;
    void *object;
    vf_link link;        /* in the pool's live or free slots */
    core_edge *edges[2]; /* by the end of the edge that this slot is */
    union {
        core_name *name;       /* while live */
        const char *destroyer; /* While `destroy` runs, this identifies its thread. */
    };
    union {
        const char *site;
        struct core_slot *beneath; /* The teardown stack reuses the site once it is reported. */
    };
} core_slot;

struct core_edge {
    struct {
        core_slot *slot;
        core_edge *next, **back;
    } ends[2];
};

enum { PAGE_SLOTS = 64, SEGMENT_COUNT = 26 };

typedef struct core_page {
    core_pool *pool;
    uint32_t first_number;
    core_slot slots[PAGE_SLOTS];
} core_page;

/* Stale resources point into a pool, so it outlives its factory. It waits until the same VF_POOL
 * runs again, and its generations carry on from where they stopped. */
struct core_pool {
    _Atomic uint32_t first_generation; /* Older handles are from a freed factory. */
    _Atomic uint32_t slot_count;
    uint32_t last_generation;
    vf_factory *factory;
    /* Segment n has 2^n pages. Nothing moves, so reads need no lock. */
    core_page **segments[SEGMENT_COUNT];
    vf_link live, free;
    size_t live_count;
    vf_table names;
    size_t object_size;
    void (*destroy)(void *object);
    vf_link link;          /* in its factory's pools, or among the idle ones */
    core_pool *next_alike; /* while idle */
    core_pool *next_made;  /* among the pools whose addresses hash alike */
    unsigned line;         /* of its VF_POOL */
    bool is_shared;
    size_t impl_size;
    vf_impl impl; /* The methods follow, and then the type's name. */
};

struct vf_factory {
    vf_lock *lock;
    vf_link pools;
    vf_factory_options options;
    bool reporting; /* on_survivor is running */
};

/* ---- memory.c ---- */

void *vf_factory_allocate(const vf_factory *factory, size_t size);
void vf_factory_release(const vf_factory *factory, void *block);

/* ---- slots.c ---- */

static inline core_page *vf_slot_page(core_slot *slot) {
    return VF_CONTAINER(core_page, slots, slot - slot->place);
}

static inline uint32_t vf_slot_number(core_slot *slot) {
    return vf_slot_page(slot)->first_number + slot->place;
}

static inline vf_resource vf_slot_resource(core_slot *slot) {
    const vf_handle generation = atomic_load_explicit(&slot->generation, memory_order_relaxed);
    return (vf_resource){generation << 32 | vf_slot_number(slot), &vf_slot_page(slot)->pool->impl};
}

static inline bool vf_slot_is_live(const core_slot *slot) {
    return atomic_load_explicit(&slot->live, memory_order_relaxed);
}

core_slot *vf_slot_at(const core_pool *pool, uint32_t number);

/* The one way from a resource to its slot. With a NULL factory, any factory's will do. It takes no
 * lock and calls no provider; under the factory's lock, its answer holds until the release. */
vf_status vf_slot_find(const vf_factory *factory, vf_resource resource, core_slot **slot);

/* Adds a page of free slots, unless another thread does first. Hold no lock. */
vf_status vf_slots_grow(core_pool *pool);

/* Frees the pages of a pool with no live slot, and outdates all of its handles. */
void vf_slots_free(core_pool *pool);

/* ---- accept.c ---- */

/* Sets the sentence for a status of vf_slot_find. It calls the provider: hold no lock. */
COLD vf_status vf_refuse(vf_status status, const char *action, vf_resource resource);

/* ---- directory.c ---- */

/* These two allocate: hold no lock. */
core_name *vf_name_new(const vf_factory *factory, const char *text);
vf_status vf_names_grow(core_pool *pool);

/* These two return the name if the pool doesn't keep it, for the caller to release. */
core_name *vf_name_attach(core_pool *pool, core_slot *slot, core_name *name);
core_name *vf_name_detach(core_pool *pool, core_slot *slot);

/* ---- edges.c ---- */

void vf_edge_attach(core_edge *edge, core_slot *user, core_slot *used);

/* Unlinks an edge and pushes it on `spare`, for vf_edges_release once the lock is released. */
void vf_edge_detach(core_edge *edge, core_edge **spare);
void vf_edges_release(const vf_factory *factory, core_edge *spare);

/* Pushes `count` unattached edges on `spare`. */
bool vf_edges_allocate(const vf_factory *factory, size_t count, core_edge **spare);
core_edge *vf_edges_pop(core_edge **spare);

/* ---- dispose.c ---- */

vf_status vf_pool_dispose(vf_resource self);

/* ---- idle.c ---- */

/* An idle pool of that kind, or a new one, or NULL. Its methods are the caller's to fill. */
core_pool *vf_pool_obtain(const vf_detail_pool_kind *kind);

/* Keeps a pool that has no slots for a later vf_pool_obtain. */
void vf_pool_set_aside(core_pool *pool);

/* ---- pools.c ---- */

/* Takes an empty pool from its factory. */
void vf_pool_retire(core_pool *pool);

#endif
