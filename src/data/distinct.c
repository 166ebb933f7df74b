#include "data/distinct.h"

#include <string.h>

enum { LEAST_PATIENCE = 1000, PATIENCE_PER_ITEM = 40, MOST_ITEMS = 100000000 };

void *vf_new_items(const char *site, size_t count, size_t size, size_t alignment) {
    if (count > MOST_ITEMS || count > SIZE_MAX / 2 / size)
        VF_REFUSE(
            site,
            "%zu items are more than the 100,000,000 that can be generated; is the count negative?",
            count);
    return vf_detail_new(NULL, (count ? count : 1) * size, alignment);
}

void vf_distinct_begin(vf_distinct *set, const char *site, size_t wanted) {
    *set = (vf_distinct){
        .site = site, .wanted = wanted, .entries = vf_new_items(site, wanted, sizeof(vf_entry), 1)};
}

void vf_distinct_try(vf_distinct *set) {
    if (set->repeats == 0) set->mark = vf_draw_attempt();
}

bool vf_distinct_accept(vf_distinct *set, uint64_t key) {
    const size_t found = set->keys.count;
    if (!vf_table_find(&set->keys, (size_t)key, NULL)) {
        vf_table_add_for_test(&set->keys, &set->entries[found], (size_t)key);
        vf_draw_keep(&set->mark);
        set->repeats = 0;
        return true;
    }
    vf_draw_reject(&set->mark);
    /* If another item existed, it would have come by now, even in a property's uneven draws. */
    if (++set->repeats > LEAST_PATIENCE + (uint64_t)PATIENCE_PER_ITEM * found)
        VF_REFUSE(set->site,
                  "%zu distinct items were asked for, but only %zu exist%s; ask for fewer, or "
                  "widen the range",
                  set->wanted, found, found == 1 ? "s" : "");
    return false;
}

vf_value vf_distinct_read(const vf_detail_type *type, const void *at) {
    vf_value value = vf_value_read(type, at);
    if (value.kind != VF_DETAIL_KIND_REAL) return value;
    if (type->size == sizeof(float) ? (float)value.real == 0 : (double)value.real == 0)
        value.real = 0;
    return value;
}

uint64_t vf_distinct_key(const vf_detail_type *type, const void *value) {
    const vf_value loaded = vf_distinct_read(type, value);
    switch (loaded.kind) {
    case VF_DETAIL_KIND_SIGNED:
    case VF_DETAIL_KIND_UNSIGNED:
    case VF_DETAIL_KIND_BOOL: return vf_hash_number(loaded.as_unsigned);
    case VF_DETAIL_KIND_REAL: {
        const double real = (double)loaded.real;
        return vf_hash_number(vf_load_bits(&real, sizeof real));
    }
    case VF_DETAIL_KIND_TEXT:
        return loaded.text ? vf_hash_bytes(loaded.text, strlen(loaded.text)) : 1;
    default: return vf_draw_digest();
    }
}
