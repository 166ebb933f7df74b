/* The ledger says who owns each block of the heap. It has one byte for every 16 bytes of addresses,
 * so it needs no lock and costs an idle program little. It knows the real blocks too, because a
 * global may reach a provider's block through one of those. */
#ifndef VFAKE_REDIRECT_LEDGER_H
#define VFAKE_REDIRECT_LEDGER_H

#include "redirect/entry/entry.h"

typedef enum vf_block_state {
    VF_BLOCK_NONE,  /* no block starts here, or one of vfake's own does */
    VF_BLOCK_REAL,  /* libc made it for the program */
    VF_BLOCK_FREED, /* a provider's block was here last */
    VF_BLOCK_LOST,  /* an earlier test leaked it */
    VF_BLOCK_KEPT,  /* it outlived an earlier test, because something reached it */
    VF_FIRST_OWNER  /* this value and each above it stand for one provider */
} vf_block_state;

enum { VF_GRAIN_BITS = 4, VF_LEAF_BITS = 16, VF_BRANCH_BITS = 14 };
enum { VF_LEAF_CELLS = 1 << VF_LEAF_BITS, VF_BRANCH_SIZE = 1 << VF_BRANCH_BITS };

/* Pages that are never touched cost nothing, and a real block touches only `states`. */
typedef struct vf_ledger_leaf {
    unsigned char states[VF_LEAF_CELLS];
    struct vf_ledger_leaf *older;
    uintptr_t start;
    size_t sizes[VF_LEAF_CELLS];
} vf_ledger_leaf;

/* The root points at branches, and a branch at leaves. */
typedef _Atomic(void *) vf_ledger_link;
extern vf_ledger_link vf_ledger_root[VF_BRANCH_SIZE];
extern _Atomic(vf_ledger_leaf *) vf_newest_leaf;

/* This is above 0 while this thread has a block that the ledger does not show as it is. */
extern VF_THREAD_LOCAL volatile unsigned vf_ledger_changes;

__attribute__((cold)) vf_ledger_leaf *vf_ledger_grow(const void *block);

static inline size_t vf_ledger_index(const void *block, unsigned shift, size_t count) {
    return (size_t)((uint64_t)(uintptr_t)block >> (VF_GRAIN_BITS + shift)) % count;
}

static inline vf_ledger_leaf *vf_ledger_leaf_of(const void *block) {
    vf_ledger_link *branch = atomic_load_explicit(
        &vf_ledger_root[vf_ledger_index(block, VF_LEAF_BITS + VF_BRANCH_BITS, VF_BRANCH_SIZE)],
        memory_order_acquire);
    vf_ledger_leaf *leaf =
        branch ? atomic_load_explicit(&branch[vf_ledger_index(block, VF_LEAF_BITS, VF_BRANCH_SIZE)],
                                      memory_order_acquire)
               : NULL;
    return leaf ? leaf : vf_ledger_grow(block);
}

static inline unsigned char *vf_ledger_state(const void *block) {
    return &vf_ledger_leaf_of(block)->states[vf_ledger_index(block, 0, VF_LEAF_CELLS)];
}

/* Only a provider's block has its size here. */
static inline size_t *vf_ledger_size(const void *block) {
    return &vf_ledger_leaf_of(block)->sizes[vf_ledger_index(block, 0, VF_LEAF_CELLS)];
}

static inline void *vf_ledger_note_real(void *block) {
    if (block) *vf_ledger_state(block) = vf_call_is_own() ? VF_BLOCK_NONE : VF_BLOCK_REAL;
    if (vf_blocks_of_runner.note && !vf_call_is_own()) vf_blocks_of_runner.note(block);
    return block;
}

/* ---- Calls that the redirect does not answer. A block still goes back to its owner. ---- */

void vf_provided_free(void *block);
void *vf_provided_resize(void *block, size_t size);

static inline void *vf_pass_malloc(size_t size) {
    return vf_ledger_note_real(VF_REAL(malloc)(size));
}

static inline void vf_pass_free(void *block) {
    if (!block) return;
    unsigned char *state = vf_ledger_state(block);
    if (*state >= VF_BLOCK_LOST) {
        vf_provided_free(block);
        return;
    }
    *state = VF_BLOCK_NONE;
    VF_REAL(free)(block);
}

/* malloc_usable_size, for a block of any owner. */
size_t vf_usable_size(void *block);

/* ---- Blocks from providers (memory/) ---- */

/* The ledger's value for that provider's blocks in this test, or 0 for a zeroed resource. */
unsigned char vf_memory_owner(vf_allocator allocator);

/* Lets the providers keep the blocks that a global or a live thread still reaches, and forgets the
 * providers. */
void vf_memory_end(void);

/* A pointer may lead through memory that the program has mapped for itself. The second gives
 * whether any of the range was noted. */
void vf_note_mapped_memory(const void *start, size_t size);
bool vf_forget_mapped_memory(const void *start, size_t size);

typedef struct vf_settled_block {
    char *start;
    unsigned char state; /* what the ledger had for it until now */
    bool is_reached;
} vf_settled_block;

/* Enters each provider's block in the ledger as kept or lost, by whether a global or a live thread
 * reaches it. Then it tells the function of each. */
void vf_settle_blocks(void (*tell)(vf_settled_block block));

/* ---- Stopping the other threads, so that their registers and stacks can be read (stop.c) ---- */

typedef struct vf_range {
    uintptr_t start, end;
} vf_range;

static inline vf_range vf_range_at(const void *start, size_t size) {
    return (vf_range){(uintptr_t)start, (uintptr_t)start + size};
}

/* This is the stack that the program gave this thread. It is empty if libc made the stack. */
extern VF_THREAD_LOCAL vf_range vf_given_stack;

typedef struct vf_stopped_thread {
    pid_t id;
    atomic_int has_stopped;
    struct {
        long number;
        uintptr_t first_argument, return_address;
    } call; /* the system call that it was blocked in */

    /* The rest is zero for a thread that has ended, or that takes no signals. */
    uintptr_t descriptor; /* what pthread_self gives there */
    uintptr_t stack;      /* the lowest address of its stack that is in use */
    void *fake_stack;     /* where ASan keeps its local variables, or NULL */
    vf_range signal_stack, unused_signal_stack;
    vf_range given_stack, unused_stack; /* These are empty unless it runs on a given stack. */
    unsigned ledger_changes;
    uintptr_t registers[32];
} vf_stopped_thread;

typedef struct vf_stopped_threads {
    const vf_stopped_thread *items;
    size_t count;
} vf_stopped_threads;

/* Stops them at a moment when none is changing the ledger. A stopped thread may hold any lock, so
 * don't call malloc until they resume. The result lasts until then. */
vf_stopped_threads vf_stop_other_threads(void);
void vf_resume_other_threads(void);

/* ---- Keeping LeakSanitizer from reporting blocks that are no leaks ---- */

__attribute__((weak)) void __lsan_disable(void);
__attribute__((weak)) void __lsan_enable(void);
__attribute__((weak)) void __lsan_ignore_object(const void *block);

static inline void vf_stop_excusing(const char *unused) {
    (void)unused;
    if (__lsan_enable) __lsan_enable();
}

/* What this thread allocates until the end of the enclosing block is never reported. */
#define VF_EXCUSE_NEW_BLOCKS              \
    if (__lsan_disable) __lsan_disable(); \
    __attribute__((cleanup(vf_stop_excusing), unused)) const char vf_excuse = 0

#endif
