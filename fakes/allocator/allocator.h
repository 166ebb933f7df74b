/* The fake allocator's insides. */
#ifndef VFAKE_FAKES_ALLOCATOR_ALLOCATOR_H
#define VFAKE_FAKES_ALLOCATOR_ALLOCATOR_H

#include <vfake/fakes/allocator.h>

#include "blocks.h"

struct vf_fake_allocator {
    vf_allocator_impl impl;
    vf_failures failures;
    unsigned born;
    uint64_t panic_at;
    size_t budget;
    vf_allocator_counts counts;
    fake_blocks blocks;
};

/* ---- counts.c; hold the lock ---- */

/* Takes a block out of the live counts, unless it has left them already. */
void vf_allocator_count_out(vf_fake_allocator *fake, fake_block block);

void vf_allocator_count_in(vf_fake_allocator *fake, fake_block block);

/* Tells a death test's parent of a call, and of the block that it gave up, if any. */
void vf_allocator_log_call(vf_fake_allocator *fake, fake_block given_up);

#endif
