/* An intrusive hash table with chaining. It never allocates: its owner supplies the buckets, and so
 * chooses the allocator and may allocate outside a lock. A zeroed table is empty and has no
 * buckets. Its user locks. C only. */
#ifndef VFAKE_CONTAINERS_TABLE_H
#define VFAKE_CONTAINERS_TABLE_H

#include <stddef.h>
#include <stdint.h>

#include <vfake/detail/macros.h>

VF_DETAIL_INSIST_ON_PADDING

typedef struct vf_entry {
    struct vf_entry *next;
    size_t hash;
} vf_entry;

typedef struct vf_table {
    vf_entry **buckets;
    size_t bucket_count; /* a power of two, or 0 */
    size_t count;
} vf_table;

/* The hash is the same on every platform. */
uint64_t vf_hash_bytes(const void *bytes, size_t size);

/* This is a bijection: equal hashes mean equal numbers. */
static inline uint64_t vf_hash_number(uint64_t number) {
    number = (number ^ (number >> 30)) * 0xbf58476d1ce4e5b9U;
    number = (number ^ (number >> 27)) * 0x94d049bb133111ebU;
    return number ^ (number >> 31);
}

/* The next 64 bits of a seeded sequence (SplitMix64). Any state will do as a seed. */
static inline uint64_t vf_next_bits(uint64_t *state) {
    return vf_hash_number(*state += 0x9e3779b97f4a7c15U);
}

/* How many buckets the table needs before its next insertion; 0 if it has enough. */
static inline size_t vf_table_buckets_wanted(const vf_table *table) {
    if (table->count < table->bucket_count) return 0;
    return table->bucket_count ? table->bucket_count * 2 : 8;
}

/* Moves the entries to `buckets`, which need not be initialised, and returns the old ones. */
vf_entry **vf_table_rehash(vf_table *table, vf_entry **buckets, size_t bucket_count);

static inline void vf_table_insert(vf_table *table, vf_entry *entry, size_t hash) {
    vf_entry **bucket = &table->buckets[hash & (table->bucket_count - 1)];
    *entry = (vf_entry){.next = *bucket, .hash = hash};
    *bucket = entry;
    table->count++;
}

static inline void vf_table_remove(vf_table *table, const vf_entry *entry) {
    vf_entry **at = &table->buckets[entry->hash & (table->bucket_count - 1)];
    while (*at != entry) at = &(*at)->next;
    *at = entry->next;
    table->count--;
}

/* The next entry with this hash: the first if `after` is NULL. The caller compares keys. */
static inline vf_entry *vf_table_find(const vf_table *table, size_t hash, const vf_entry *after) {
    if (table->count == 0) return NULL;
    vf_entry *entry = after ? after->next : table->buckets[hash & (table->bucket_count - 1)];
    while (entry && entry->hash != hash) entry = entry->next;
    return entry;
}

/* Walks all entries in no set order, from NULL to NULL. Fetch the next before freeing one. */
vf_entry *vf_table_next(const vf_table *table, const vf_entry *after);

#endif
