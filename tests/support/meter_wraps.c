/* The linker takes this file only into a program that is linked with $(METERED). */
#include <errno.h>
#include <string.h>

#include "port/own.h"
#include "support/meter.h"

enum { DIRT = 0xA5, MOST_DIRT = 1 << 16 };

static bool may_allocate(void) {
    meter.unmarked_calls += !vf_call_is_own();
    if (meter.is_full) errno = ENOMEM;
    return !meter.is_full;
}

static void *counted(void *block, size_t size, bool is_fresh) {
    if (!block) return NULL;
    meter.blocks++;
    meter.allocations++;
    meter.bytes += size;
    if (size > meter.largest) meter.largest = size;
    return is_fresh ? memset(block, DIRT, size < MOST_DIRT ? size : MOST_DIRT) : block;
}

#define WRAP(type, name, ...)        \
    type __real_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__); \
    __attribute__((used)) type __wrap_##name(__VA_ARGS__)

WRAP(void *, malloc, size_t size) {
    return may_allocate() ? counted(__real_malloc(size), size, true) : NULL;
}

WRAP(void *, calloc, size_t count, size_t size) {
    return may_allocate() ? counted(__real_calloc(count, size), count * size, false) : NULL;
}

WRAP(void *, realloc, void *block, size_t size) {
    if (!may_allocate()) return NULL;
    meter.blocks -= block != NULL;
    return counted(__real_realloc(block, size), size, false);
}

WRAP(int, posix_memalign, void **block, size_t alignment, size_t size) {
    const int error = may_allocate() ? __real_posix_memalign(block, alignment, size) : ENOMEM;
    if (!error) counted(*block, size, true);
    return error;
}

WRAP(void, free, void *block) {
    meter.unmarked_calls += !vf_call_is_own();
    meter.blocks -= block != NULL;
    __real_free(block);
}
