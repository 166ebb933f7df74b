/* Heap memory, growing arrays and hash tables for fakes. They abort if memory runs out and leave
 * errno alone, and no mock of malloc sees them. Their user locks. C only. */
#ifndef VFAKE_CHECK_CONTAINERS_H
#define VFAKE_CHECK_CONTAINERS_H

#include <stddef.h>

#include <vfake/containers/list.h>
#include <vfake/containers/table.h>

/* Never NULL, even for a size of 0. */
void *vf_heap_allocate(size_t size);
void *vf_heap_zeroed(size_t size, size_t alignment);
void *vf_heap_resize(void *block, size_t size);
void vf_heap_free(void *block);

/* Whether ASan or valgrind's memcheck watches the heap, so that a fake need not guard its blocks.
 */
bool vf_heap_is_checked(void);

/* A zeroed array is empty. Free its `items` with vf_heap_free. */
#define VF_ARRAY(type)           \
    struct {                     \
        __typeof__(type) *items; \
        size_t count, capacity;  \
    }

/* Makes room for `extra` more items, which may move them all. */
#define VF_RESERVE(array, extra)                                                                  \
    ((array).capacity - (array).count >= (extra)                                                  \
         ? (void)0                                                                                \
         : (void)((array).items = vf_grow((array).items, &(array).capacity, (array).count, extra, \
                                          sizeof(__typeof__(*(array).items)))))

#define VF_PUSH(array, ...) \
    (VF_RESERVE(array, 1), (void)((array).items[(array).count++] = (__VA_ARGS__)))

void *vf_grow(void *items, size_t *capacity, size_t count, size_t extra, size_t item_size);

/* An empty table that takes `count` entries by vf_table_insert. Free `buckets` with vf_heap_free.
 */
vf_table vf_table_with_room(size_t count);

/* vf_table_insert, growing the buckets as needed. Free `buckets` with vf_heap_free. */
void vf_table_add(vf_table *table, vf_entry *entry, size_t hash);

/* For a table whose entries are each the start of a heap block: frees them, and the buckets. */
void vf_table_free(const vf_table *table);

#endif
