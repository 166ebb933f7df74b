/* A test that makes POINTS allocations, and stops at its first fault. With FORK it may be forked.
 */
#include <vfake/fakes/allocator.h>
#include <vfake/test.h>

#include <stdio.h>
#include <stdlib.h>

static bool is_asked_for(void) { return getenv("FORK"); }

VF_TEST_WITH((sweep, .sweep = true), (vf_allocator, memory)) {
    vf_faults_allow_fork(is_asked_for);
    const char *points = getenv("POINTS");
    for (long left = points ? strtol(points, NULL, 10) : 1; left > 0; left--) {
        char *text = vf_allocator_allocate(memory, 32);
        if (!text) return;
        for (int i = 0; i < 10; i++) snprintf(text, 32, "%g", (double)left / 7);
        VF_ASSERT(*text);
        vf_allocator_free(memory, text);
    }
}
