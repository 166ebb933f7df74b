#include "support/growth.h"

#include <vfake/check/containers.h>
#include <vfake/test.h>

#include <stdio.h>
#include <stdlib.h>

#include "support/machine.h"

#ifdef __GLIBC__
#include <malloc.h>
#include <unistd.h>

__attribute__((weak)) void __tsan_init(void);

bool is_under_a_checker(void) { return vf_heap_is_checked() || __tsan_init; }

/* The pages of malloc are counted by what is in use, and all others as a whole. */
size_t bytes_in_use(void) {
    if (is_under_a_checker() || TEST_UNDER_QEMU) vf_skip("memory can't be measured here");
    char figures[100] = "";
    FILE *stream = fopen("/proc/self/statm", "r");
    VF_ASSERT(stream && fgets(figures, sizeof figures, stream) && fclose(stream) == 0);
    const struct mallinfo2 heap = mallinfo2();
    return strtoul(figures, NULL, 10) * (size_t)getpagesize() - heap.fordblks;
}
#else
bool is_under_a_checker(void) { return vf_heap_is_checked(); }

size_t bytes_in_use(void) {
    vf_skip("memory can't be measured here");
    return 0;
}
#endif

void assert_leaves_no_memory(void (*round)(void), size_t rounds) {
    bytes_in_use();
    for (size_t i = 0; i < rounds; i++) round();
    const size_t before = bytes_in_use();
    for (size_t i = 0; i < rounds; i++) round();
    VF_ASSERT_LT(bytes_in_use(), before + 8 * rounds);
}
