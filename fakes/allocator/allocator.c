#include <vfake/check/scope.h>
#include <vfake/fakes/allocator.h>

#include "blocks.h"
#include "check/own.h"

enum { ALLOCATOR_ALLOCATE, ALLOCATOR_RESIZE };
static const vf_operation allocator_operations[] = {{"allocator.allocate", ENOMEM, false},
                                                    {"allocator.resize", ENOMEM, false}};

struct vf_fake_allocator {
    vf_allocator_impl impl;
    vf_failures failures;
    uint64_t panic_at;
    vf_lock lock;
    size_t budget;
    vf_allocator_counts counts;
    vf_blocks blocks;
};

static bool is_within_budget(const vf_fake_allocator *fake, size_t old_size, size_t size) {
    const size_t live = fake->counts.live_bytes;
    return size <= old_size || (live <= fake->budget && size - old_size <= fake->budget - live);
}

/* Only a call that would have succeeded gets the number, so the block is made first. */
static _Noreturn void undo_block_and_panic(vf_fake_allocator *fake, void *bytes) {
    vf_blocks_release(&fake->blocks, vf_blocks_claim(&fake->blocks, bytes, ".panic_at"));
    vf_own_unlock(&fake->lock);
    vf_panic(VF_ERR_INVALID, "block %llu, the fake allocator's .panic_at, is being allocated",
             (unsigned long long)fake->panic_at);
}

static void *place_block(vf_fake_allocator *fake, vf_block old, size_t size) {
    vf_allocator_counts *counts = &fake->counts;
    const size_t old_size = old.bytes ? old.record->size : 0;
    if (!is_within_budget(fake, old_size, size)) return NULL;
    const uint64_t number = old.bytes ? old.record->number : counts->allocations + 1;
    void *bytes = vf_blocks_place(&fake->blocks, old, size, number);
    if (!bytes) return NULL;
    if (old.bytes) {
        counts->resizes++;
    } else {
        if (number == fake->panic_at) undo_block_and_panic(fake, bytes);
        counts->allocations++;
        if (++counts->live_blocks > counts->peak_blocks) counts->peak_blocks++;
    }
    counts->live_bytes += size - old_size;
    if (counts->live_bytes > counts->peak_bytes) counts->peak_bytes = counts->live_bytes;
    return bytes;
}

static void *provide_block(vf_allocator self, size_t operation, void *address, size_t size) {
    vf_fake_allocator *fake = VF_PROVIDER(vf_fake_allocator, self);
    const int error = vf_failures_check(&fake->failures, operation);
    vf_own_lock(&fake->lock);
    const vf_block old =
        address ? vf_blocks_claim(&fake->blocks, address, "vf_allocator_resize") : (vf_block){0};
    void *bytes = error || old.bytes != address ? NULL : place_block(fake, old, size);
    if (!bytes) fake->counts.failures++;
    vf_own_unlock(&fake->lock);
    if (!bytes) errno = error ? -error : ENOMEM;
    return bytes;
}

static void *fake_allocate(vf_allocator self, size_t size) {
    return provide_block(self, ALLOCATOR_ALLOCATE, NULL, size);
}

static void *fake_resize(vf_allocator self, void *address, size_t size) {
    return provide_block(self, ALLOCATOR_RESIZE, address, size);
}

static void fake_free(vf_allocator self, void *address) {
    vf_fake_allocator *fake = VF_PROVIDER(vf_fake_allocator, self);
    if (!address) return;
    vf_own_lock(&fake->lock);
    const vf_block block = vf_blocks_claim(&fake->blocks, address, "vf_allocator_free");
    if (block.bytes) {
        fake->counts.frees++;
        fake->counts.live_blocks--;
        fake->counts.live_bytes -= block.record->size;
        vf_blocks_release(&fake->blocks, block);
    }
    vf_own_unlock(&fake->lock);
}

static void tear_down_allocator(void *context) {
    vf_fake_allocator *fake = context;
    vf_own_lock(&fake->lock);
    if (fake->counts.live_blocks > 0) vf_blocks_release_leaks(&fake->blocks);
    vf_blocks_free(&fake->blocks);
    vf_own_unlock(&fake->lock);
}

vf_fake_allocator *vf_fake_allocator_new(const vf_fake_allocator_options *options) {
    vf_fake_allocator *fake = VF_NEW(
        vf_fake_allocator,
        .impl = {.allocate = fake_allocate, .resize = fake_resize, .free = fake_free},
        .failures = VF_FAILURES(allocator_operations), .panic_at = options ? options->panic_at : 0,
        .lock = VF_LOCK_INIT, .budget = options && options->budget ? options->budget : SIZE_MAX,
        .blocks = vf_blocks_new());
    vf_at_teardown(tear_down_allocator, fake);
    return fake;
}

vf_allocator vf_fake_allocator_resource(vf_fake_allocator *fake) {
    return vf_allocator_create_custom(0, &fake->impl);
}

vf_failures *vf_fake_allocator_failures(vf_fake_allocator *fake) { return &fake->failures; }

void vf_fake_allocator_set_budget(vf_fake_allocator *fake, size_t budget) {
    vf_own_lock(&fake->lock);
    fake->budget = budget;
    vf_own_unlock(&fake->lock);
}

vf_allocator_counts vf_fake_allocator_counts(vf_fake_allocator *fake) {
    vf_own_lock(&fake->lock);
    const vf_allocator_counts counts = fake->counts;
    vf_own_unlock(&fake->lock);
    return counts;
}
