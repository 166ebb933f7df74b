#include <vfake/containers/table.h>

static uint64_t little_endian(const unsigned char *at) {
    return (uint64_t)at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 | (uint64_t)at[3] << 24 |
           (uint64_t)at[4] << 32 | (uint64_t)at[5] << 40 | (uint64_t)at[6] << 48 |
           (uint64_t)at[7] << 56;
}

uint64_t vf_hash_bytes(const void *bytes, size_t size) {
    const unsigned char *at = bytes;
    uint64_t hash = size * 0x9e3779b97f4a7c15U;
    for (; size >= 8; size -= 8, at += 8) hash = vf_hash_number(hash ^ little_endian(at));
    uint64_t tail = 0;
    while (size > 0) tail = tail << 8 | at[--size];
    return vf_hash_number(hash ^ tail);
}

vf_entry **vf_table_rehash(vf_table *table, vf_entry **buckets, size_t bucket_count) {
    const vf_table old = *table;
    for (size_t i = 0; i < bucket_count; i++) buckets[i] = NULL;
    *table = (vf_table){.buckets = buckets, .bucket_count = bucket_count};
    for (vf_entry *entry = vf_table_next(&old, NULL), *next = NULL; entry; entry = next) {
        next = vf_table_next(&old, entry);
        vf_table_insert(table, entry, entry->hash);
    }
    return old.buckets;
}

vf_entry *vf_table_next(const vf_table *table, const vf_entry *after) {
    if (after && after->next) return after->next;
    size_t bucket = after ? (after->hash & (table->bucket_count - 1)) + 1 : 0;
    for (; bucket < table->bucket_count; bucket++)
        if (table->buckets[bucket]) return table->buckets[bucket];
    return NULL;
}
