/* Showing that repeated work gives its memory back. */
#ifndef VFAKE_TESTS_GROWTH_H
#define VFAKE_TESTS_GROWTH_H

#include <stdbool.h>
#include <stddef.h>

/* Whether ASan, TSan or memcheck has taken the place of malloc. */
bool is_under_a_checker(void);

/* Skips the test unless the heap is glibc's own and the kernel's figures are about this program. */
size_t bytes_in_use(void);

/* Repeats the round that often to warm up, and fails if as many more leave 8 bytes each behind. */
void assert_leaves_no_memory(void (*round)(void), size_t rounds);

#endif
