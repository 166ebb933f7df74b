/* Memory, as a resource: give a library a vf_allocator, and a test can count, limit or fail it. */
#ifndef VFAKE_ALLOCATOR_H
#define VFAKE_ALLOCATOR_H

#include <vfake/resource.h>

VF_DETAIL_BEGIN_C

/* allocate          A new, uninitialised block, aligned as malloc's. A size of 0 gives a unique
 *                   block too.
 * resize            The block with a new size, perhaps moved, its contents kept, aligned as
 *                   malloc's. A NULL block allocates; a size of 0 does not free. On failure the old
 *                   block is untouched.
 * free              Releases a block of this allocator; NULL is ignored. Leaves errno alone.
 * allocate_aligned  As allocate, at a multiple of `alignment`. EINVAL unless that is a power of 2.
 * keep              Says that the block may never be freed, as when a global holds it. It is then
 *                   no leak, and stays valid even after its provider has gone. Anything but a live
 *                   block is ignored.
 *
 * A provider may leave the last two out. Failure is NULL with errno set to ENOMEM. Providers are
 * safe from several threads. */
#define VF_ALLOCATOR_METHODS                                                               \
    (void *, allocate, (size_t, size)), (void *, resize, (void *, block), (size_t, size)), \
        (void, free, (void *, block)),                                                     \
        (void *, allocate_aligned, (size_t, size), (size_t, alignment)),                   \
        (void, keep, (void *, block))
VF_RESOURCE(vf_allocator, VF_ALLOCATOR_METHODS);

/* malloc, realloc and free. It needs no disposing. */
vf_allocator vf_system_allocator(void);

VF_DETAIL_END_C

#endif
