/* The twin types of the program, and the twins of the running test. */
#include <string.h>

#include "twin/twin.h"

typedef struct {
    vf_table by_sides, by_address;
} test_pairs;

VF_TEST_STATE(test_pairs, pairs_now);

static vf_catalog twin_types;

void vf_detail_twin_register(const vf_detail_twin_type *type) {
    vf_catalog_add(&twin_types, type->name, type->source, type);
}

const vf_detail_twin_type *vf_twin_type_named(const char *spelling, const char *source) {
    return vf_catalog_find(&twin_types, spelling, source);
}

static size_t hash_of_address(vf_handle address) { return (size_t)vf_hash_number(address); }

static bool are_one_resource(vf_resource a, vf_resource b) {
    return a.handle == b.handle && a.impl == b.impl;
}

vf_resource vf_twin_of(const vf_detail_twin_type *type, vf_resource first, vf_resource second) {
    test_pairs *pairs = pairs_now();
    const size_t hash = (size_t)vf_hash_number(
        vf_hash_number(first.handle + (uintptr_t)first.impl) + second.handle);
    const vf_twin_pair *pair = NULL;
    while ((
        pair = (const vf_twin_pair *)vf_table_find(&pairs->by_sides, hash, (const vf_entry *)pair)))
        if (pair->type == type && are_one_resource(pair->sides[0], first) &&
            are_one_resource(pair->sides[1], second))
            return (vf_resource){vf_handle_from_pointer(pair), type->thunks};

    vf_twin_pair *added = VF_NEW(vf_twin_pair, .type = type, .sides = {first, second},
                                 .number = pairs->by_sides.count + 1);
    const vf_handle handle = vf_handle_from_pointer(added);
    vf_table_add_for_test(&pairs->by_sides, &added->by_sides, hash);
    vf_table_add_for_test(&pairs->by_address, &added->by_address, hash_of_address(handle));
    return (vf_resource){handle, type->thunks};
}

const vf_twin_pair *vf_twin_pair_of(vf_resource resource, bool may_be_stale) {
    if (!may_be_stale)
        return resource.impl && resource.impl->name == vf_detail_twin_name
                   ? vf_handle_to_pointer(resource.handle)
                   : NULL;
    const size_t hash = hash_of_address(resource.handle);
    for (vf_entry *it = NULL; (it = vf_table_find(&pairs_now()->by_address, hash, it));) {
        const vf_twin_pair *pair = (void *)((char *)it - offsetof(vf_twin_pair, by_address));
        if (vf_handle_from_pointer(pair) == resource.handle && pair->type->thunks == resource.impl)
            return pair;
    }
    return NULL;
}

vf_handle vf_detail_twin_new(const vf_detail_twin_type *type, vf_resource first,
                             vf_resource second) {
    if (!first.impl || !second.impl)
        vf_panic(VF_ERR_INVALID, "%s_twin_new was given a zeroed %s", type->name, type->name);
    if (are_one_resource(first, second))
        vf_panic(VF_ERR_INVALID,
                 "%s_twin_new was given one %s twice, which would get each call twice", type->name,
                 type->name);
    vf_lock_library();
    const vf_handle handle = vf_twin_of(type, first, second).handle;
    vf_unlock_library();
    return handle;
}

static vf_resource first_side_of(vf_resource twin) {
    return ((const vf_twin_pair *)vf_handle_to_pointer(twin.handle))->sides[VF_FIRST_SIDE];
}

bool vf_detail_twin_is_disposed(vf_resource self) {
    const vf_resource first = first_side_of(self);
    return first.impl->is_disposed && first.impl->is_disposed(first);
}

const char *vf_detail_twin_name(vf_resource self) { return vf_resource_name(first_side_of(self)); }
