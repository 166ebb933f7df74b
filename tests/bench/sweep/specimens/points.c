/* A test with POINTS fault points, which stops at its first fault. */
#include <vfake/test.h>

#include <stdlib.h>

VF_TEST(sweep, .sweep = true) {
    const char *points = getenv("POINTS");
    for (long left = points ? strtol(points, NULL, 10) : 1; left > 0 && !vf_fault("disk.write");
         left--)
        continue;
    VF_ASSERT(true);
}
