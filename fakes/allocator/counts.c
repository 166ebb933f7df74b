/* The fake allocator's counts and budget, and what a death test's child does to them. */
#include "allocator.h"

#include <vfake/check/death.h>
#include <vfake/check/lock.h>

typedef struct {
    vf_allocator_counts counts;
    size_t budget;
    void *given_up;
    uint64_t given_up_number;
} allocator_call;

void vf_allocator_count_out(vf_fake_allocator *fake, fake_block block) {
    if (block.record->state != BLOCK_LIVE) return;
    fake->counts.live_blocks--;
    fake->counts.live_bytes -= block.record->size;
}

void vf_allocator_count_in(vf_fake_allocator *fake, fake_block block) {
    vf_allocator_counts *counts = &fake->counts;
    counts->live_blocks++;
    counts->live_bytes += block.record->size;
    if (counts->live_blocks > counts->peak_blocks) counts->peak_blocks = counts->live_blocks;
    if (counts->live_bytes > counts->peak_bytes) counts->peak_bytes = counts->live_bytes;
}

/* The child's own blocks ended with it, so they are never live here. A block that it gave up is no
 * leak. That block stays usable, because this process still has the pointers to it. */
static void replay_allocator_call(void *context, const void *bytes, size_t size) {
    (void)size;
    vf_fake_allocator *fake = context;
    const allocator_call *call = bytes;
    vf_fakes_lock();
    const vf_allocator_counts before = fake->counts;
    fake->counts = call->counts;
    fake->counts.live_blocks = before.live_blocks;
    fake->counts.live_bytes = before.live_bytes;
    fake->budget = call->budget;
    const fake_block block = vf_blocks_find(&fake->blocks, call->given_up);
    if (block.bytes && block.record->number == call->given_up_number &&
        block.record->state == BLOCK_LIVE) {
        vf_allocator_count_out(fake, block);
        block.record->state = BLOCK_FREED_IN_CHILD;
    }
    vf_fakes_unlock();
}

void vf_allocator_log_call(vf_fake_allocator *fake, fake_block given_up) {
    if (vf_death_depth() <= fake->born) return;
    const allocator_call call = {fake->counts, fake->budget, given_up.bytes,
                                 given_up.bytes ? given_up.record->number : 0};
    vf_death_log(fake->born, replay_allocator_call, fake, &call, sizeof call);
}

void vf_fake_allocator_set_budget(vf_fake_allocator *fake, size_t budget) {
    vf_fakes_lock();
    fake->budget = budget;
    vf_allocator_log_call(fake, (fake_block){0});
    vf_fakes_unlock();
}

vf_allocator_counts vf_fake_allocator_counts(vf_fake_allocator *fake) {
    vf_fakes_lock();
    const vf_allocator_counts counts = fake->counts;
    vf_fakes_unlock();
    return counts;
}
