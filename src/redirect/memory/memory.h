/* Blocks from providers. */
#ifndef VFAKE_REDIRECT_MEMORY_H
#define VFAKE_REDIRECT_MEMORY_H

#include <vfake/allocator.h>
#include <vfake/check/containers.h>

/* The ledger's value for that provider's blocks in this test, or 0 for a zeroed resource. */
unsigned char vf_memory_owner(vf_allocator allocator);

/* Lets the providers keep the blocks that a global still reaches, and forgets the providers. */
void vf_memory_end(void);

typedef struct vf_live_block {
    char *start;
    bool is_reached;
} vf_live_block;

typedef VF_ARRAY(vf_live_block) vf_live_blocks;

/* Every block in the ledger, and whether a global reaches it. Free its items with vf_heap_free. */
vf_live_blocks vf_trace_blocks(void);

#endif
