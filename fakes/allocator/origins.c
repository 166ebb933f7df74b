#include "origins.h"

#include <string.h>

block_origin *vf_origin_of(vf_table *origins, const vf_stack *stack) {
    uint64_t sum = 0;
    const size_t most = sizeof stack->return_addresses / sizeof *stack->return_addresses;
    for (size_t i = 0; i < most && stack->return_addresses[i]; i++)
        sum = sum * 3 + stack->return_addresses[i];
    const size_t hash = (size_t)vf_hash_number(sum);
    for (vf_entry *entry = NULL; (entry = vf_table_find(origins, hash, entry));) {
        block_origin *known = VF_CONTAINER(block_origin, entry, entry);
        if (memcmp(&known->stack, stack, sizeof *stack) == 0) return known;
    }
    block_origin *origin = vf_heap_allocate(sizeof *origin);
    *origin = (block_origin){.stack = *stack};
    vf_table_add(origins, &origin->entry, hash);
    return origin;
}
