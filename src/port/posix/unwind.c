/* Capturing a stack. glibc's backtrace takes microseconds, which is too long for each allocation,
 * and musl has none. So x86 code is unwound here, by rules that are worked out once. */
#include "port/platform.h"

#if VF_READS_CODE
#include <vfake/check/stack.h>

#include <errno.h>
#include <stdatomic.h>

#include "port/own.h"
#include "port/posix/dwarf.h"

enum { STACK_DEPTH = sizeof(vf_stack) / sizeof(uintptr_t) };

#if defined(__i386__) || (defined(__x86_64__) && !defined(__ILP32__))

/* A slot packs a rule with the upper bits of its address, so that threads need no lock. The
 * address's lower bits choose the slot. */
enum { SLOT_BITS = 12, BASE_BITS = 14, SAVED_BITS = 4, RULE_BITS = BASE_BITS + SAVED_BITS + 1 };
enum { LARGEST_FRAME_WORDS = 1 << 17 };

static _Atomic uint64_t rule_slots[1 << SLOT_BITS];

static uint64_t low_bits_of(uint64_t number, unsigned count) {
    return number & ((1U << count) - 1);
}

__attribute__((noinline)) static uint64_t learn_rule(uintptr_t return_address) {
    static atomic_ullong known_unloads;
    const int saved_errno = errno;
    const vf_module module = vf_module_at(return_address - 1);
    errno = saved_errno;
    /* Another library may now lie where an unloaded one did. */
    if (module.path && atomic_exchange(&known_unloads, module.unloads) != module.unloads)
        for (size_t i = 0; i < 1 << SLOT_BITS; i++) rule_slots[i] = 0;

    vf_unwind_rule rule = {0};
    if (module.unwind_index) rule = vf_unwind_rule_at(module.unwind_index, return_address - 1);
    if (rule.base_offset >> BASE_BITS || rule.saved_at >> SAVED_BITS) rule = (vf_unwind_rule){0};
    const uint64_t slot = (uint64_t)(return_address >> SLOT_BITS) << RULE_BITS |
                          (uint64_t)rule.uses_frame_pointer << (BASE_BITS + SAVED_BITS) |
                          rule.saved_at << BASE_BITS | rule.base_offset;
    rule_slots[low_bits_of(return_address, SLOT_BITS)] = slot;
    return slot;
}

__attribute__((noinline, no_sanitize("address", "thread"))) void vf_stack_capture(vf_stack *stack) {
    /* Asking for this frame's address gives it a frame pointer, and so a known layout. */
    const uintptr_t *frame = __builtin_frame_address(0), *base = frame + 2;
    frame = *(const uintptr_t *const *)frame;
    size_t depth = 0;
    for (uintptr_t address; (address = base[-1]);) {
        stack->return_addresses[depth++] = address;
        if (depth == STACK_DEPTH) return;
        uint64_t slot = atomic_load_explicit(&rule_slots[low_bits_of(address, SLOT_BITS)],
                                             memory_order_relaxed);
        if (slot >> RULE_BITS != address >> SLOT_BITS) slot = learn_rule(address);
        if (slot >> (BASE_BITS + SAVED_BITS) & 1) {
            if (((uintptr_t)frame - (uintptr_t)base) / sizeof *base > LARGEST_FRAME_WORDS) break;
            base = frame;
        }
        if (low_bits_of(slot, BASE_BITS) == 0) break;
        base += low_bits_of(slot, BASE_BITS);
        const uint64_t saved_at = low_bits_of(slot >> BASE_BITS, SAVED_BITS);
        if (saved_at) frame = *(const uintptr_t *const *)(base - saved_at);
    }
    while (depth < STACK_DEPTH) stack->return_addresses[depth++] = 0;
}

#elif __has_include(<execinfo.h>)
#include <execinfo.h>

void vf_stack_capture(vf_stack *stack) {
    void *addresses[STACK_DEPTH] = {0};
    const int saved_errno = errno;
    VF_OWN(backtrace, addresses, STACK_DEPTH);
    errno = saved_errno;
    for (size_t i = 0; i < STACK_DEPTH; i++) stack->return_addresses[i] = (uintptr_t)addresses[i];
}

#else
void vf_stack_capture(vf_stack *stack) {
    *stack = (vf_stack){{(uintptr_t)__builtin_return_address(0)}};
}
#endif
#endif
