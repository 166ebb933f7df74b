/* The fake allocator's blocks, with their guard bytes and poison. The caller locks.
 *
 * A block's record is kept apart from it, so that a memory checker sees the exact block. The record
 * outlasts the block, to tell a double free from a foreign one. */
#ifndef VFAKE_FAKES_ALLOCATOR_BLOCKS_H
#define VFAKE_FAKES_ALLOCATOR_BLOCKS_H

#include <stdbool.h>
#include <vfake/check/containers.h>
#include <vfake/check/stack.h>

/* A place that blocks were allocated from. Each is stored once, however many blocks it made. */
typedef struct {
    vf_entry entry;
    vf_stack stack;
    size_t leaks; /* The leak report counts its blocks here. */
} block_origin;

typedef enum {
    BLOCK_FREED,
    BLOCK_LIVE,
    BLOCK_KEPT,          /* It is no leak, and outlives the fake. */
    BLOCK_FREED_IN_CHILD /* A death test's child freed it. It is no leak, and usable here. */
} block_state;

typedef struct {
    size_t size;
    block_origin *origin;
    uint64_t number : 43; /* It is 0 if no block was ever here. */
    uint64_t moves : 6;   /* how often it has been resized, until that no longer matters */
    uint64_t room : 2;    /* how many size classes it may fill, counting its own; 0 for no room */
    uint64_t alignment_log : 6;
    uint64_t place : 5; /* where in its cell the block starts */
    uint64_t state : 2; /* a block_state */
} block_record;

typedef struct {
    unsigned char *bytes;
    block_record *record;
} fake_block;

typedef struct {
    vf_table regions, origins;
    size_t guard_size;   /* It is 0 under a memory checker, which does the checking itself. */
    size_t usable_count; /* blocks that are not BLOCK_FREED */

    /* Freed blocks are poisoned and held back from malloc for a while. The queue starts at
     * `oldest_held`. */
    VF_ARRAY(unsigned char *) held;
    size_t oldest_held, held_bytes;
} fake_blocks;

typedef struct {
    size_t size;
    size_t alignment; /* a power of two */
    uint64_t number;
    const block_record *old; /* the block that is being resized, or NULL */
    vf_stack stack;
} block_request;

/* This one takes the lock itself. */
fake_blocks vf_blocks_new(void);

/* A new live block, or a zeroed one if malloc fails. */
fake_block vf_blocks_make(fake_blocks *blocks, const block_request *request);

/* Resizes a block where it stands, if it was given room for that size. */
bool vf_blocks_stretch(fake_blocks *blocks, fake_block block, const block_request *request);

/* Gives the usable block at that address. If there is none, it fails the test and gives a zeroed
 * one. `action` is "free" or "resize". */
fake_block vf_blocks_claim(const fake_blocks *blocks, void *address, const char *action);

/* The block, freed or not, that was last made at that address. It is zeroed if there is none. */
fake_block vf_blocks_find(const fake_blocks *blocks, void *address);

/* Fails the test if a guard was written. `when` completes "found ...". */
void vf_blocks_check(const fake_blocks *blocks, fake_block block, const char *when);

void vf_blocks_release(fake_blocks *blocks, fake_block block);

/* Checks every block, and reports as leaks those with a higher number. It frees none. */
void vf_blocks_check_since(const fake_blocks *blocks, uint64_t number);

/* Checks every block, reports the leaks, and frees all but the blocks that are kept. */
void vf_blocks_end(fake_blocks *blocks);

#endif
