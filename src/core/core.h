/* What the core's files share. The sections go from the bottom up, and each file calls only those
 * before it. */
#ifndef VFAKE_CORE_CORE_H
#define VFAKE_CORE_CORE_H

#include <vfake/factory.h>

#include <stdatomic.h>

#include "port/platform.h"
#include <vfake/containers/list.h>
#include <vfake/containers/table.h>

/* This attribute keeps a refusal, with its buffers, out of the way of the calls that succeed. */
#define COLD __attribute__((cold, noinline))

typedef struct core_pool core_pool;
typedef struct core_edge core_edge;

/* A pool has one of these for each distinct name, however many resources have it. */
typedef struct core_name {
    vf_entry entry;
    uint32_t bearers;
    uint32_t numbers; /* This is the XOR of the bearers' slot numbers, so it finds a sole bearer. */
    char text[];
} core_name;

typedef enum edge_end { EDGE_USER, EDGE_USED } edge_end;

/* A slot is a pool's record of one resource. A handle is a slot's number, from 1, with the slot's
 * generation in the upper half. */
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

/* An edge says that one resource uses another. It is on a list at each of its ends. */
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
    bool is_fake;          /* It serves only fake factories, so its stale handles stay fakes. */
    bool is_from_fakes_file;
    bool is_shared;
    size_t impl_size;
    vf_impl impl; /* The methods follow, and then the type's name. */
};

struct vf_factory {
    vf_lock *lock;
    vf_link pools;
    vf_factory_options options;
    const vf_detail_overseer *overseer; /* Only a fake factory has one. */
    bool reporting;                     /* on_survivor is running */
};

typedef struct {
    unsigned segment;
    uint32_t offset;
} page_position;

static inline page_position vf_page_position(uint32_t slot_index) {
    const uint32_t page_number = slot_index / PAGE_SLOTS + 1;
    const unsigned segment = 31U - (unsigned)__builtin_clz(page_number);
    return (page_position){segment, page_number - (UINT32_C(1) << segment)};
}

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

/* ---- error.c ---- */

enum { SENTENCE_SIZE = 1024 };

/* The core formats its own sentences, because printf would cost a small program more flash than the
 * rest of the core. This works as snprintf, but a format may hold only %s, %.*s, %lu and %llx, and
 * `size` is at least 1. */
void vf_core_format(char *out, size_t size, const char *format, ...) VF_DETAIL_PRINTF(3, 4);

/* As vf_error, with those formats. */
vf_status vf_core_error(vf_status status, const char *format, ...) VF_DETAIL_PRINTF(2, 3);

/* Panics with this thread's latest sentence. */
VF_DETAIL_NORETURN void vf_core_panic(vf_status status);

/* ---- resource.c ---- */

core_slot *vf_slot_at(const core_pool *pool, uint32_t number);

/* The one way from a resource to its slot. With a NULL factory, any factory's will do. It takes no
 * lock and calls no provider; under the factory's lock, its answer holds until the release. */
vf_status vf_slot_find(const vf_factory *factory, vf_resource resource, core_slot **slot);

/* Sets the sentence for a status of vf_slot_find. It calls the provider: hold no lock. */
COLD vf_status vf_refuse(const vf_factory *factory, vf_status status, const char *action,
                         vf_resource resource);

/* Gives a description such as `texture "brick" #3`. It calls no provider, so a lock may be held.
 * `type` and `name` may be NULL. */
vf_description vf_describe_parts(vf_resource resource, const char *type, const char *name);

/* The same, for a resource that has no handle yet. */
vf_description vf_describe_named(const char *type, const char *name);

/* ---- uses.c ---- */

/* A factory's memory comes from its allocator, or else from malloc. Hold no lock. */
void *vf_factory_allocate(const vf_factory *factory, size_t size);
void vf_factory_release(const vf_factory *factory, void *block);

/* Edges are allocated and released outside the lock, so they wait on a stack of spare ones. */
bool vf_edges_allocate(const vf_factory *factory, size_t count, core_edge **spare);
void vf_edges_release(const vf_factory *factory, core_edge *spare);

/* The first takes its edge from `spare`, and the second puts its edge there. Hold the lock. */
void vf_edge_attach(core_edge **spare, core_slot *user, core_slot *used);
void vf_edge_detach(core_edge *edge, core_edge **spare);

/* ---- pool.c ---- */

vf_status vf_pool_dispose(vf_resource self);

/* Frees the memory of a pool that has no live resource, and outdates all of its handles. */
void vf_pool_clear(core_pool *pool);

#endif
