/* The fake allocator's blocks. Their records are kept apart from them, so that a checker sees all,
 * and outlast them, to tell a double free from a foreign one. The caller locks. */
#ifndef VFAKE_FAKES_ALLOCATOR_BLOCKS_H
#define VFAKE_FAKES_ALLOCATOR_BLOCKS_H

#include "records.h"

enum { VF_HELD_BACK = 32, VF_LARGEST_HELD_BACK = 65536 };

typedef struct vf_blocks {
    vf_records records;
    size_t guard_size; /* on each side; 0 under a memory checker */

    /* The latest freed blocks, kept from malloc so that a stale pointer is not a new block's too. A
     * memory checker does that itself. */
    void *held_back[VF_HELD_BACK];
    size_t next_held_back;
} vf_blocks;

vf_blocks vf_blocks_new(void);

/* Moves `old` to a block of that size, or makes one if `old` is zeroed. NULL if malloc fails. */
void *vf_blocks_place(vf_blocks *blocks, vf_block old, size_t size, uint64_t number);

/* The live block at that address, with its guards checked. If there is none, it fails the test and
 * gives a zeroed one. */
vf_block vf_blocks_claim(vf_blocks *blocks, void *address, const char *action);

void vf_blocks_release(vf_blocks *blocks, vf_block block);

/* Checks, reports and frees the live blocks, at the end of the test. */
void vf_blocks_release_leaks(vf_blocks *blocks);

void vf_blocks_free(vf_blocks *blocks);

/* ---- reports.c: each fails the test ---- */

void vf_report_overrun(vf_block block, ptrdiff_t offset, const char *action);
void vf_report_freed(vf_block block, const char *action);
void vf_report_foreign(const vf_records *records, const void *address, const char *action);
void vf_report_leaks(vf_block_list leaks);

#endif
