#include <vfake/check/containers.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/heap.h"
#include "port/own.h"

/* port/own.h describes this. It is defined here because the heap's calls of libc raise it too. */
VF_THREAD_LOCAL unsigned vf_own_depth;

void *vf_heap_or_abort(void *block, size_t size) {
    if (block) return block;
    char message[176];
    snprintf(
        message, sizeof message,
        "vfake: out of memory: the heap has no room for %zu more bytes; enlarge it, or if mocks "
        "keep too many calls, use VF_FORGET_CALLS or vf_limit_history\n",
        size);
    fputs(message, stderr);
    abort();
}

void *vf_heap_allocate(size_t size) { return vf_heap_resize(NULL, size); }

void *vf_heap_resize(void *block, size_t size) {
    const int saved_errno = errno;
    if (size == 0) size = 1;
    block = vf_heap_or_abort(block ? realloc(block, size) : malloc(size), size);
    errno = saved_errno;
    return block;
}

void *vf_heap_zeroed(size_t size, size_t alignment) {
    void *block = NULL;
    if (alignment > _Alignof(max_align_t))
        block = memset(vf_heap_or_abort(memalign(alignment, size), size), 0, size);
    else /* calloc is slower than malloc for small blocks, and touches no page of a large one */
        block = size > 4096 ? vf_heap_or_abort(calloc(1, size), size)
                            : memset(vf_heap_allocate(size), 0, size);
    return block;
}

void vf_heap_free(void *block) { free(block); }

void *vf_grow(void *items, size_t *capacity, size_t count, size_t extra, size_t item_size) {
    if (extra > SIZE_MAX / 2 / item_size - count) vf_heap_or_abort(NULL, SIZE_MAX);
    const size_t doubled = *capacity ? *capacity * 2 : item_size < 16 ? 64 / item_size : 4;
    *capacity = doubled > count + extra ? doubled : count + extra;
    return vf_heap_resize(items, *capacity * item_size);
}

vf_table vf_table_with_room(size_t count) {
    size_t bucket_count = 8;
    while (bucket_count < count) bucket_count *= 2;
    vf_table table = {0};
    vf_table_rehash(&table, vf_heap_allocate(bucket_count * sizeof(vf_entry *)), bucket_count);
    return table;
}

void vf_table_add(vf_table *table, vf_entry *entry, size_t hash) {
    const size_t wanted = vf_table_buckets_wanted(table);
    if (wanted)
        vf_heap_free(vf_table_rehash(table, vf_heap_allocate(wanted * sizeof(vf_entry *)), wanted));
    vf_table_insert(table, entry, hash);
}

void vf_table_free(const vf_table *table) {
    for (vf_entry *entry = vf_table_next(table, NULL), *next = NULL; entry; entry = next) {
        next = vf_table_next(table, entry);
        vf_heap_free(entry);
    }
    vf_heap_free(table->buckets);
}
