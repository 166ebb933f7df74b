#ifndef VFAKE_BASE_HEAP_H
#define VFAKE_BASE_HEAP_H

#include <stddef.h>

/* Returns the block, which was asked for with that size. For NULL, it explains and aborts. */
void *vf_heap_or_abort(void *block, size_t size);

#endif
