/* The fake allocator. blocks.c makes and checks its blocks. */
#include <string.h>

#include <vfake/check/death.h>
#include <vfake/check/lock.h>
#include <vfake/check/scope.h>
#include <vfake/fakes/allocator.h>

#include "blocks.h"

struct vf_fake_allocator {
    vf_allocator_impl impl;
    vf_failures failures;
    unsigned born;
    uint64_t panic_at, allocations_before_test;
    size_t budget;
    vf_allocator_counts counts;
    fake_blocks blocks;
};

/* ---- The counts and the budget, and what a death test's child does to them ---- */

typedef struct {
    vf_allocator_counts counts;
    size_t budget;
    void *given_up;
    uint64_t given_up_number;
} allocator_call;

/* Takes a block out of the live counts, unless it has left them already. */
static void count_block_out(vf_fake_allocator *fake, fake_block block) {
    if (block.record->state != BLOCK_LIVE) return;
    fake->counts.live_blocks--;
    fake->counts.live_bytes -= block.record->size;
}

static void count_block_in(vf_fake_allocator *fake, fake_block block) {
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
        count_block_out(fake, block);
        block.record->state = BLOCK_FREED_IN_CHILD;
    }
    vf_fakes_unlock();
}

/* Tells a death test's parent of a call, and of the block that it gave up, if any. */
static inline void log_allocator_call(vf_fake_allocator *fake, fake_block given_up) {
    if (vf_death_depth() <= fake->born) return;
    const allocator_call call = {fake->counts, fake->budget, given_up.bytes,
                                 given_up.bytes ? given_up.record->number : 0};
    vf_death_log(fake->born, replay_allocator_call, fake, &call, sizeof call);
}

void vf_fake_allocator_set_budget(vf_fake_allocator *fake, size_t budget) {
    vf_fakes_lock();
    fake->budget = budget;
    log_allocator_call(fake, (fake_block){0});
    vf_fakes_unlock();
}

vf_allocator_counts vf_fake_allocator_counts(vf_fake_allocator *fake) {
    vf_fakes_lock();
    const vf_allocator_counts counts = fake->counts;
    vf_fakes_unlock();
    return counts;
}

/* ---- The methods ---- */

enum { ALLOCATOR_ALLOCATE, ALLOCATOR_RESIZE };
static const vf_operation allocator_operations[] = {{"allocator.allocate", ENOMEM, false},
                                                    {"allocator.resize", ENOMEM, false}};

static bool is_within_budget(const vf_fake_allocator *fake, fake_block old, size_t size) {
    const size_t live = fake->counts.live_bytes, old_size = old.bytes ? old.record->size : 0;
    return size <= old_size || (live <= fake->budget && size - old_size <= fake->budget - live);
}

/* Only a call that would have succeeded gets the number, so the block is made first. */
static _Noreturn void undo_block_and_panic(vf_fake_allocator *fake, fake_block block) {
    vf_blocks_release(&fake->blocks, block);
    vf_fakes_unlock();
    vf_panic(VF_ERR_INVALID, "block %llu, the fake allocator's .panic_at, is being allocated",
             (unsigned long long)fake->panic_at);
}

static bool stretch_block(vf_fake_allocator *fake, fake_block block, const block_request *request) {
    block_record before = *block.record;
    if (!vf_blocks_stretch(&fake->blocks, block, request)) return false;
    count_block_out(fake, (fake_block){block.bytes, &before});
    count_block_in(fake, block);
    fake->counts.resizes++;
    return true;
}

static void *replace_block(vf_fake_allocator *fake, fake_block old, block_request *request) {
    if (!is_within_budget(fake, old, request->size)) return NULL;
    if (old.bytes && stretch_block(fake, old, request)) return old.bytes;
    request->old = old.record;
    request->number = old.bytes ? old.record->number : fake->counts.allocations + 1;
    const fake_block block = vf_blocks_make(&fake->blocks, request);
    if (!block.bytes) return NULL;
    if (old.bytes) {
        const size_t old_size = old.record->size;
        memcpy(block.bytes, old.bytes, old_size < request->size ? old_size : request->size);
        vf_blocks_check(&fake->blocks, old, "when it was resized");
        count_block_out(fake, old);
        vf_blocks_release(&fake->blocks, old);
        fake->counts.resizes++;
    } else {
        if (request->number == fake->panic_at) undo_block_and_panic(fake, block);
        fake->counts.allocations++;
    }
    count_block_in(fake, block);
    return block.bytes;
}

static void *provide_block(vf_allocator self, size_t operation, void *address, size_t size,
                           size_t alignment) {
    vf_fake_allocator *fake = VF_PROVIDER(vf_fake_allocator, self);
    const int error = vf_failures_check(&fake->failures, operation);
    block_request request = {.size = size, .alignment = alignment};
    vf_stack_capture(&request.stack);
    vf_fakes_lock();
    const fake_block old =
        address ? vf_blocks_claim(&fake->blocks, address, "resize") : (fake_block){0};
    void *bytes = error || old.bytes != address ? NULL : replace_block(fake, old, &request);
    if (!bytes) fake->counts.failures++;
    log_allocator_call(fake, bytes ? old : (fake_block){0});
    vf_fakes_unlock();
    if (!bytes) errno = error ? -error : ENOMEM;
    return bytes;
}

static void *fake_allocate(vf_allocator self, size_t size) {
    return provide_block(self, ALLOCATOR_ALLOCATE, NULL, size, 1);
}

static void *fake_resize(vf_allocator self, void *address, size_t size) {
    return provide_block(self, ALLOCATOR_RESIZE, address, size, 1);
}

static void *fake_allocate_aligned(vf_allocator self, size_t size, size_t alignment) {
    if (__builtin_popcountll(alignment) == 1)
        return provide_block(self, ALLOCATOR_ALLOCATE, NULL, size, alignment);
    errno = EINVAL;
    return NULL;
}

static void fake_free(vf_allocator self, void *address) {
    vf_fake_allocator *fake = VF_PROVIDER(vf_fake_allocator, self);
    if (!address) return;
    vf_fakes_lock();
    const fake_block block = vf_blocks_claim(&fake->blocks, address, "free");
    if (block.bytes) {
        if (block.record->state != BLOCK_FREED_IN_CHILD) fake->counts.frees++;
        vf_blocks_check(&fake->blocks, block, "when it was freed");
        count_block_out(fake, block);
        vf_blocks_release(&fake->blocks, block);
        log_allocator_call(fake, block);
    }
    vf_fakes_unlock();
}

static void fake_keep(vf_allocator self, void *address) {
    vf_fake_allocator *fake = VF_PROVIDER(vf_fake_allocator, self);
    vf_fakes_lock();
    const fake_block block = vf_blocks_find(&fake->blocks, address);
    if (block.bytes && block.record->state != BLOCK_FREED) {
        count_block_out(fake, block);
        block.record->state = BLOCK_KEPT;
        log_allocator_call(fake, block);
    }
    vf_fakes_unlock();
}

static void watch_allocator(void *context, bool has_ended) {
    vf_fake_allocator *fake = context;
    if (has_ended) vf_blocks_check_since(&fake->blocks, fake->allocations_before_test);
    fake->allocations_before_test = fake->counts.allocations;
}

static void tear_down_allocator(void *context) {
    vf_fake_allocator *fake = context;
    vf_fakes_lock();
    vf_blocks_end(&fake->blocks);
    vf_fakes_unlock();
}

vf_fake_allocator *vf_fake_allocator_new(const vf_fake_allocator_options *options) {
    vf_fake_allocator *fake =
        VF_NEW(vf_fake_allocator,
               .impl = {.allocate = fake_allocate,
                        .resize = fake_resize,
                        .free = fake_free,
                        .allocate_aligned = fake_allocate_aligned,
                        .keep = fake_keep},
               .failures = VF_FAILURES(allocator_operations), .born = vf_death_depth(),
               .panic_at = options ? options->panic_at : 0,
               .budget = options && options->budget ? options->budget : SIZE_MAX,
               .blocks = vf_blocks_new());
    vf_at_teardown(tear_down_allocator, fake);
    vf_detail_watch_tests(watch_allocator, fake);
    return fake;
}

vf_allocator vf_fake_allocator_resource(vf_fake_allocator *fake) {
    return vf_allocator_create_custom(0, &fake->impl);
}

vf_failures *vf_fake_allocator_failures(vf_fake_allocator *fake) { return &fake->failures; }
