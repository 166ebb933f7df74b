/* Telling the redirect's own FILE and DIR pointers from libc's. A zeroed vf_table is an empty
 * registry, and each call takes the lock. */
#ifndef VFAKE_REDIRECT_REGISTRY_H
#define VFAKE_REDIRECT_REGISTRY_H

#include <vfake/check/containers.h>

#include "scope/scope.h"

/* Rotating the address loses nothing, so equal hashes mean equal addresses. */
static inline size_t vf_registry_hash(const void *address) {
    const size_t bits = (uintptr_t)address;
    return bits >> 4 | bits << (sizeof bits * 8 - 4);
}

static inline void vf_registry_add(vf_table *registry, vf_entry *entry, const void *address) {
    vf_lock_library();
    vf_table_add(registry, entry, vf_registry_hash(address));
    vf_unlock_library();
}

static inline vf_entry *vf_registry_find(const vf_table *registry, const void *address) {
    vf_lock_library();
    vf_entry *entry = vf_table_find(registry, vf_registry_hash(address), NULL);
    vf_unlock_library();
    return entry;
}

static inline void vf_registry_remove(vf_table *registry, const vf_entry *entry) {
    vf_lock_library();
    vf_table_remove(registry, entry);
    vf_unlock_library();
}

#endif
