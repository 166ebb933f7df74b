/* Showing that repeated work gives its memory back. */
#ifndef VFAKE_TESTS_GROWTH_H
#define VFAKE_TESTS_GROWTH_H

#include <stddef.h>

/* Skips the test unless the heap is glibc's own and the kernel's figures are about this program. */
size_t bytes_in_use(void);

/* Repeats the round that often to warm up, and fails if as many more leave 8 bytes each behind. */
void assert_leaves_no_memory(void (*round)(void), size_t rounds);

#endif
