#include "mock/keys.h"

size_t vf_key_of_conditions(const vf_method *method, const vf_condition *conditions,
                            vf_key_shape *shape) {
    uint64_t key = 0;
    *shape = (vf_key_shape){0};
    for (const vf_condition *it = conditions; it; it = it->next) {
        const int i = (int)(it->subject - method->signature->parameters);
        const vf_matcher *matcher = &it->matcher;
        if ((it->mask && it->span == 0) || matcher->ops == &vf_detail_same_resource) {
            shape->words |= UINT32_C(1) << i;
            key += vf_key_part(i, it->mask ? it->low & it->mask : matcher->as.resource.handle);
        } else if (it->subject->pointee &&
                   (matcher->ops == &vf_equal_bytes || (matcher->ops == &vf_related_text &&
                                                        matcher->relation == VF_DETAIL_IS_EQUAL))) {
            shape->copies |= UINT32_C(1) << i;
            key += vf_key_part(i, vf_hash_bytes(matcher->as.bytes.data, matcher->as.bytes.size));
        }
    }
    return (size_t)key;
}

void *vf_entry_for_key(vf_table *table, size_t key, size_t size, vf_arena *memory) {
    vf_entry *entry = vf_table_find(table, key, NULL);
    if (entry) return entry;
    const size_t buckets = vf_table_buckets_wanted(table);
    if (buckets)
        vf_table_rehash(table, vf_arena_take_zeroed(memory, buckets * sizeof(vf_entry *)), buckets);
    entry = vf_arena_take_zeroed(memory, size);
    vf_table_insert(table, entry, key);
    return entry;
}
