/* Serving malloc and its family from providers. */
#include <limits.h>
#include <string.h>

#include <vfake/check/containers.h>

#include "redirect/entry/ledger.h"

/* glibc's realloc frees a block that is given a size of 0. musl's does not. */
#ifdef __GLIBC__
enum { RESIZING_TO_ZERO_FREES = true };
#else
enum { RESIZING_TO_ZERO_FREES = false };
#endif

static vf_allocator owners[UCHAR_MAX + 1];
static unsigned next_owner = VF_FIRST_OWNER;

/* A block counts from before its provider makes it until its provider has freed it, so that the
 * test's end does not overlook a thread that is in the middle of either. */
static atomic_size_t provided_count;

/* No address lies further than this inside one of the test's blocks. */
static atomic_size_t largest_provided;

unsigned char vf_memory_owner(vf_allocator allocator) {
    if (!allocator.impl) return 0;
    for (unsigned owner = VF_FIRST_OWNER; owner < next_owner; owner++)
        if (vf_allocator_equal(owners[owner], allocator)) return (unsigned char)owner;
    if (next_owner > UCHAR_MAX)
        vf_panic(VF_ERR_INVALID, "one test can redirect memory to at most %d different allocators",
                 UCHAR_MAX + 1 - VF_FIRST_OWNER);
    owners[next_owner] = allocator;
    return (unsigned char)next_owner++;
}

static void *note_provided(void *block, size_t size, unsigned char owner) {
    if (!block) return NULL;
    *vf_ledger_state(block) = owner;
    *vf_ledger_size(block) = size;
    size_t largest = atomic_load_explicit(&largest_provided, memory_order_relaxed);
    while (size > largest && !atomic_compare_exchange_weak(&largest_provided, &largest, size))
        continue;
    return block;
}

/* This comes before the provider's call, which may hand the same address to the real free. */
static unsigned char withdraw(void *block) {
    unsigned char *state = vf_ledger_state(block);
    const unsigned char owner = *state;
    *state = VF_BLOCK_FREED;
    return owner;
}

/* A fresh page costs no memory until it is written. A checker would object to the reading. */
static void fill_with_zeroes(char *block, size_t size) {
    enum { LARGE_BLOCK = 1 << 24 };
    static const char zeroes[4096];
    if (size >= LARGE_BLOCK && !vf_heap_is_checked())
        for (; size >= sizeof zeroes; block += sizeof zeroes, size -= sizeof zeroes)
            if (memcmp(block, zeroes, sizeof zeroes) != 0) memset(block, 0, sizeof zeroes);
    memset(block, 0, size);
}

static vf_reply ask_provider(size_t size, size_t alignment, bool is_zeroed) {
    const unsigned char owner = vf_redirected()->owner;
    if (!owner) return VF_PASS;
    void *block = alignment <= _Alignof(max_align_t)
                      ? vf_allocator_allocate(owners[owner], size)
                      : vf_allocator_allocate_aligned(owners[owner], size, alignment);
    if (block && is_zeroed) fill_with_zeroes(block, size);
    return note_provided(block, size, owner) ? vf_reply_pointer(block) : -ENOMEM;
}

static vf_reply provide(size_t size, size_t alignment, bool is_zeroed) {
    if (!vf_redirected()->owner) return VF_PASS;
    vf_ledger_changes++;
    provided_count++;
    const vf_reply block = ask_provider(size, alignment, is_zeroed);
    if (block < 0) provided_count--;
    vf_ledger_changes--;
    return block;
}

vf_reply vf_serve_malloc(size_t size) { return provide(size, 1, false); }

vf_reply vf_serve_calloc(size_t count, size_t size) {
    size_t total = 0;
    return __builtin_mul_overflow(count, size, &total) ? VF_PASS : provide(total, 1, true);
}

vf_reply vf_serve_aligned_alloc(size_t alignment, size_t size) {
    const bool is_power_of_two = alignment > 0 && (alignment & (alignment - 1)) == 0;
    return is_power_of_two ? provide(size, alignment, false) : VF_PASS;
}

vf_reply vf_serve_posix_memalign(void **out, size_t alignment, size_t size) {
    const vf_reply block =
        alignment < sizeof *out ? VF_PASS : vf_serve_aligned_alloc(alignment, size);
    if (block < 0) return vf_reply_as_number(block);
    *out = vf_handle_to_pointer((vf_handle)block);
    return 0;
}

/* Other threads may be changing the blocks that come before the address. */
__attribute__((no_sanitize("thread"), noinline)) static unsigned char
owner_around(uintptr_t address) {
    enum { GRAIN = 1 << VF_GRAIN_BITS };
    const size_t largest = atomic_load_explicit(&largest_provided, memory_order_relaxed);
    for (size_t offset = address % GRAIN; offset < largest && offset < address; offset += GRAIN) {
        const void *start = vf_handle_to_pointer(address - offset);
        const unsigned char state = *vf_ledger_state(start);
        if (state == VF_BLOCK_NONE || state == VF_BLOCK_FREED) continue;
        return state >= VF_FIRST_OWNER && offset < *vf_ledger_size(start) ? state : 0;
    }
    return 0;
}

/* A freed block, or an address inside a block, goes to the provider, which can report it. */
static unsigned char owner_if_misused(const void *block) {
    if (!block) return 0;
    const unsigned char state = *vf_ledger_state(block);
    if (state == VF_BLOCK_NONE) return owner_around((uintptr_t)block);
    return state == VF_BLOCK_FREED ? vf_redirection_chosen()->owner : 0;
}

vf_reply vf_serve_free(void *block) {
    const unsigned char owner = owner_if_misused(block);
    if (!owner) return VF_PASS;
    vf_allocator_free(owners[owner], block);
    return 0;
}

/* The result of realloc is a new block, which the provider must know of to check it. */
static vf_reply move_to_provider(void *block, size_t size) {
    const vf_reply moved = vf_serve_malloc(size);
    if (moved < 0) return moved;
    const size_t old_size = vf_usable_size(block);
    memcpy(vf_handle_to_pointer((vf_handle)moved), block, size < old_size ? size : old_size);
    vf_pass_free(block);
    return moved;
}

vf_reply vf_serve_realloc(void *block, size_t size) {
    if (!block) return vf_serve_malloc(size);
    if (size > 0 && *vf_ledger_state(block) == VF_BLOCK_REAL) return move_to_provider(block, size);
    const unsigned char owner = owner_if_misused(block);
    if (!owner) return VF_PASS;
    void *moved = note_provided(vf_allocator_resize(owners[owner], block, size), size, owner);
    if (moved) provided_count++;
    return moved ? vf_reply_pointer(moved) : -ENOMEM;
}

/* The provider of a block from an earlier test is gone, and such a block is never released. The one
 * exception is the fake's own teardown, which releases the leaks. */
void vf_provided_free(void *block) {
    vf_ledger_changes++;
    const unsigned char owner = withdraw(block);
    if (owner == VF_BLOCK_LOST && vf_call_is_own()) vf_pass_free(block);
    if (owner >= VF_FIRST_OWNER) {
        vf_own_enter();
        vf_allocator_free(owners[owner], block);
        vf_own_leave();
        provided_count--;
    }
    vf_ledger_changes--;
}

VF_REROUTE(void *, malloc, (size_t size), (size), VF_PASS_OF) // NOLINT(*-no-int-to-ptr)

static void *resize_for_owner(void *block, size_t size) {
    const size_t old_size = *vf_ledger_size(block);
    if (*vf_ledger_state(block) < VF_FIRST_OWNER) {
        void *copy = vf_reroute_malloc(size);
        if (!copy) return NULL;
        memcpy(copy, block, size < old_size ? size : old_size);
        withdraw(block);
        return copy;
    }
    const unsigned char owner = withdraw(block);
    vf_own_enter();
    void *moved = vf_allocator_resize(owners[owner], block, size);
    vf_own_leave();
    note_provided(moved ? moved : block, moved ? size : old_size, owner);
    return moved;
}

void *vf_provided_resize(void *block, size_t size) {
    if (size == 0 && RESIZING_TO_ZERO_FREES) {
        vf_provided_free(block);
        return NULL;
    }
    vf_ledger_changes++;
    void *moved = resize_for_owner(block, size);
    vf_ledger_changes--;
    return moved;
}

static void tell_owner(vf_settled_block block) {
    const vf_allocator owner = owners[block.state];
    provided_count--;
    if (!block.is_reached || !owner.impl->keep) return;
    vf_allocator_keep(owner, block.start);
    if (__lsan_ignore_object) __lsan_ignore_object(block.start);
}

void vf_memory_end(void) {
    if (provided_count > 0) vf_settle_blocks(tell_owner);
    next_owner = VF_FIRST_OWNER;
    largest_provided = 0;
}
