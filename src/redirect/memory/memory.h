/* Blocks from providers. */
#ifndef VFAKE_REDIRECT_MEMORY_H
#define VFAKE_REDIRECT_MEMORY_H

#include <vfake/allocator.h>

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

#endif
